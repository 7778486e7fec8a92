#include "phases/mg-model-file.h"

#include "base/mg-json-file.h"
#include "base/mg-text.h"

static JsonArray *reals_new(const double *values, size_t count)
{
    JsonArray *array = json_array_sized_new((guint)count);
    for (size_t i = 0; i < count; i++)
        json_array_add_double_element(array, values[i]);
    return array;
}

/* MG_NONE is -1. */
static JsonArray *ids_new(const uint32_t *values, size_t count)
{
    JsonArray *array = json_array_sized_new((guint)count);
    for (size_t i = 0; i < count; i++)
        json_array_add_int_element(array, values[i] != MG_NONE ? (int64_t)values[i] : -1);
    return array;
}

static JsonArray *names_new(const GQuark *names)
{
    JsonArray *array = json_array_new();
    for (; *names != 0; names++)
        json_array_add_string_element(array, g_quark_to_string(*names));
    return array;
}

static JsonObject *map_new(const MgSom *map)
{
    const size_t n_units = mg_som_count_units(map);
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "side", map->side);
    json_object_set_double_member(object, "limit", map->limit);
    json_object_set_array_member(object, "counts", ids_new(map->counts, n_units));
    json_object_set_array_member(object, "labels", ids_new(map->labels, n_units));
    json_object_set_array_member(object, "weights", reals_new(map->weights, n_units * map->n_axes));
    return object;
}

static void set_maps(JsonObject *root, const MgPhaseMaps *maps)
{
    const MgSpace *space = &maps->space;
    const size_t n_axes = space->n_axes;
    json_object_set_array_member(root, "behaviour_names", names_new(space->names));
    json_object_set_array_member(root, "resource_names",
                                 names_new(space->names + space->first_resource));
    json_object_set_array_member(root, "axis_weights", reals_new(space->weights, n_axes));
    json_object_set_int_member(root, "phases", maps->n_phases);
    json_object_set_int_member(root, "outlier_kinds", maps->n_kinds);
    json_object_set_array_member(root, "centres",
                                 reals_new(maps->centres, maps->n_phases * n_axes));
    json_object_set_array_member(root, "directions",
                                 reals_new(maps->directions, maps->n_kinds * n_axes));
    json_object_set_object_member(root, "first_map", map_new(&maps->first));
    JsonArray *seconds = json_array_new();
    for (uint32_t i = 0; i < maps->n_seconds; i++)
        json_array_add_object_element(seconds, map_new(&maps->seconds[i]));
    json_object_set_array_member(root, "second_maps", seconds);
}

/* A window is a list of numbers: whether it dies down, and then for each amount its signature, its
 * name and itself. */
static void set_history(JsonObject *root, const MgTimeWindows *history)
{
    JsonArray *names = json_array_new();
    JsonArray *windows = json_array_new();
    g_auto(MgIntMap) places = {0};
    for (size_t i = 0; i < history->len; i++) {
        const MgTimeWindow *window = mg_time_windows_get(history, i);
        JsonArray *numbers = json_array_new();
        json_array_add_int_element(numbers, window->dies_down);
        for (const MgNamedAmount *each = window->amounts;
             each < window->amounts + window->n_amounts; each++) {
            if (mg_int_map_get(&places, each->name) == MG_NONE) {
                mg_int_map_set(&places, each->name, json_array_get_length(names));
                json_array_add_string_element(names, g_quark_to_string(each->name));
            }
            json_array_add_int_element(numbers, each->signature);
            json_array_add_int_element(numbers, mg_int_map_get(&places, each->name));
            json_array_add_int_element(numbers, each->amount);
        }
        json_array_add_array_element(windows, numbers);
    }
    json_object_set_array_member(root, "history_names", names);
    json_object_set_array_member(root, "history", windows);
}

bool mg_phase_model_save(const MgPhaseModel *model, const char *path, GError **error)
{
    const MgWindowing *windowing = &model->windowing;
    g_autoptr(JsonObject) root = json_object_new();
    json_object_set_string_member(root, "format", MG_MODEL_FORMAT);
    json_object_set_int_member(root, "version", MG_MODEL_VERSION);
    json_object_set_int_member(root, "window_ns", windowing->length);
    json_object_set_string_member(root, "signature", mg_basis_names[windowing->basis]);
    json_object_set_array_member(root, "details", mg_json_texts_new(windowing->details));
    json_object_set_array_member(root, "resources", mg_json_texts_new(windowing->resources));
    json_object_set_array_member(root, "hidden_resources",
                                 mg_json_texts_new(windowing->hidden_resources));
    json_object_set_double_member(root, "least_share", model->options.least_share);
    json_object_set_double_member(root, "far_share", model->options.far_share);
    json_object_set_int_member(root, "seed", model->options.seed);
    set_maps(root, model->maps);
    json_object_set_double_member(root, "outlier_weight", model->lstm.outlier_weight);
    json_object_set_array_member(root, "network",
                                 reals_new(model->lstm.weights, model->lstm.n_weights));
    set_history(root, model->history);
    return mg_json_file_write(path, root, false, error);
}

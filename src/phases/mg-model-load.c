#include "phases/mg-model-file.h"

#include "base/mg-i18n.h"
#include "base/mg-json-file.h"

#include <math.h>

#define MAX_BYTES ((size_t)64 << 20)
/* Far above any weight that training gives, and far below what could overflow. */
#define MAX_REAL 1e6

/* Reading goes on past a fault, with harmless values, and the first fault is reported. */
typedef struct {
    const char *fault; /* a member's name, or NULL */
} ModelReader;

static bool require(ModelReader *reader, const char *member, bool holds)
{
    reader->fault = reader->fault == NULL && !holds ? member : reader->fault;
    return holds;
}

static JsonNode *get_member(JsonNode *object, const char *member)
{
    return object != NULL && JSON_NODE_HOLDS_OBJECT(object)
               ? json_object_get_member(json_node_get_object(object), member)
               : NULL;
}

static bool has_type(JsonNode *node, GType type)
{
    return node != NULL && JSON_NODE_HOLDS_VALUE(node) && json_node_get_value_type(node) == type;
}

static const char *get_text(JsonNode *node)
{
    return has_type(node, G_TYPE_STRING) ? json_node_get_string(node) : NULL;
}

static int64_t to_integer(ModelReader *reader, JsonNode *node, const char *member, int64_t least,
                          int64_t most)
{
    const bool is_valid = has_type(node, G_TYPE_INT64) && json_node_get_int(node) >= least &&
                          json_node_get_int(node) <= most;
    return require(reader, member, is_valid) ? json_node_get_int(node) : least;
}

static double to_real(ModelReader *reader, JsonNode *node, const char *member, double least,
                      double most)
{
    const bool is_valid = (has_type(node, G_TYPE_DOUBLE) || has_type(node, G_TYPE_INT64)) &&
                          json_node_get_double(node) >= least && json_node_get_double(node) <= most;
    return require(reader, member, is_valid) ? json_node_get_double(node) : least;
}

static uint32_t read_count(ModelReader *reader, JsonNode *object, const char *member,
                           uint32_t least, uint32_t most)
{
    return (uint32_t)to_integer(reader, get_member(object, member), member, least, most);
}

static double read_real(ModelReader *reader, JsonNode *object, const char *member, double least,
                        double most)
{
    return to_real(reader, get_member(object, member), member, least, most);
}

/* The length of a list, or 0 at a fault. */
static uint32_t measure(ModelReader *reader, JsonNode *list, const char *member, size_t least,
                        size_t most)
{
    const bool is_list = list != NULL && JSON_NODE_HOLDS_ARRAY(list);
    const uint32_t length = is_list ? json_array_get_length(json_node_get_array(list)) : 0;
    return require(reader, member, is_list && length >= least && length <= most) ? length : 0;
}

static JsonNode *get_item(JsonNode *list, uint32_t index)
{
    return json_array_get_element(json_node_get_array(list), index);
}

static void read_reals(ModelReader *reader, JsonNode *object, const char *member, double *values,
                       size_t count)
{
    JsonNode *list = get_member(object, member);
    const uint32_t length = measure(reader, list, member, count, count);
    for (uint32_t i = 0; i < length; i++)
        values[i] = to_real(reader, get_item(list, i), member, -MAX_REAL, MAX_REAL);
}

static void read_ids(ModelReader *reader, JsonNode *object, const char *member, uint32_t *values,
                     size_t count, int64_t least, int64_t most)
{
    JsonNode *list = get_member(object, member);
    const uint32_t length = measure(reader, list, member, count, count);
    for (uint32_t i = 0; i < length; i++)
        values[i] = (uint32_t)to_integer(reader, get_item(list, i), member, least, most);
}

/* NULL for an empty list. */
static GStrv read_texts(ModelReader *reader, JsonNode *object, const char *member, size_t most)
{
    JsonNode *list = get_member(object, member);
    const uint32_t length = measure(reader, list, member, 0, most);
    GStrv texts = length > 0 ? g_new0(char *, length + 1) : NULL;
    for (uint32_t i = 0; i < length; i++) {
        const char *text = get_text(get_item(list, i));
        texts[i] = g_strdup(require(reader, member, text != NULL) ? text : "");
    }
    return texts;
}

static GQuark *read_names(ModelReader *reader, JsonNode *object, const char *member, size_t most,
                          uint32_t *count)
{
    g_auto(GStrv) texts = read_texts(reader, object, member, most);
    *count = texts != NULL ? g_strv_length(texts) : 0;
    GQuark *names = g_new0(GQuark, *count + 1);
    for (uint32_t i = 0; i < *count; i++)
        names[i] = g_quark_from_string(texts[i]);
    return names;
}

static void read_map(ModelReader *reader, JsonNode *object, MgSom *map, uint32_t n_axes,
                     uint32_t n_labels)
{
    mg_som_init(map, read_count(reader, object, "side", 1, MG_MAX_MAP_SIDE), n_axes);
    const size_t n_units = mg_som_count_units(map);
    map->limit = read_real(reader, object, "limit", 0, MAX_REAL);
    read_ids(reader, object, "counts", map->counts, n_units, 0, INT32_MAX);
    read_ids(reader, object, "labels", map->labels, n_units, -1, (int64_t)n_labels - 1);
    read_reals(reader, object, "weights", map->weights, n_units * n_axes);
    bool has_label = false;
    for (size_t unit = 0; unit < n_units; unit++)
        has_label |= map->counts[unit] > 0 && map->labels[unit] != MG_NONE;
    require(reader, "labels", has_label);
}

static MgPhaseMaps *read_maps(ModelReader *reader, JsonNode *root, MgTime length)
{
    MgPhaseMaps *maps = mg_phase_maps_new();
    uint32_t counts[MG_N_SIGNATURES];
    g_autofree GQuark *behaviour =
        read_names(reader, root, "behaviour_names", MG_MAX_NAMES, &counts[MG_BEHAVIOUR]);
    g_autofree GQuark *resources =
        read_names(reader, root, "resource_names", MG_MAX_NAMES, &counts[MG_RESOURCES]);
    mg_space_init(&maps->space, (const GQuark *[]){behaviour, resources}, counts, length);
    const uint32_t n_axes = maps->space.n_axes;
    read_reals(reader, root, "axis_weights", maps->space.weights, n_axes);
    maps->n_phases = read_count(reader, root, "phases", 1, MG_MAX_PHASES);
    maps->n_kinds = read_count(reader, root, "outlier_kinds", 0, MG_MAX_OUTLIER_KINDS);
    maps->centres = g_new0(double, (size_t)maps->n_phases *n_axes);
    maps->directions = g_new0(double, (size_t)MG_MAX_OUTLIER_KINDS *n_axes);
    read_reals(reader, root, "centres", maps->centres, (size_t)maps->n_phases * n_axes);
    read_reals(reader, root, "directions", maps->directions, (size_t)maps->n_kinds * n_axes);

    JsonNode *seconds = get_member(root, "second_maps");
    maps->n_seconds = measure(reader, seconds, "second_maps", 1, MG_MAX_PHASES);
    maps->seconds = g_new0(MgSom, maps->n_seconds + 1);
    read_map(reader, get_member(root, "first_map"), &maps->first, maps->space.first_resource,
             maps->n_seconds);
    for (uint32_t i = 0; i < maps->n_seconds; i++)
        read_map(reader, get_item(seconds, i), &maps->seconds[i],
                 n_axes - maps->space.first_resource, maps->n_phases);
    return maps;
}

static MgTimeWindows *read_history(ModelReader *reader, JsonNode *root)
{
    uint32_t n_names = 0;
    g_autofree GQuark *names = read_names(reader, root, "history_names", SIZE_MAX, &n_names);
    JsonNode *list = get_member(root, "history");
    const uint32_t count = measure(reader, list, "history", 0, MG_KEPT_WINDOWS);
    MgTimeWindows *history = mg_time_windows_new();
    for (uint32_t i = 0; i < count; i++) {
        JsonNode *numbers = get_item(list, i);
        const uint32_t length = measure(reader, numbers, "history", 0, SIZE_MAX);
        if (!require(reader, "history", length % 3 == 1))
            break;
        g_autofree MgNamedAmount *amounts = g_new0(MgNamedAmount, length / 3 + 1);
        for (uint32_t at = 1; at < length; at += 3)
            amounts[at / 3] = (MgNamedAmount){
                (MgSignature)to_integer(reader, get_item(numbers, at), "history", 0, MG_RESOURCES),
                names[to_integer(reader, get_item(numbers, at + 1), "history", 0,
                                 (int64_t)n_names - 1)],
                to_integer(reader, get_item(numbers, at + 2), "history", 0, INT64_MAX)};
        MgTimeWindow *window = mg_time_window_new(0, amounts, length / 3);
        window->dies_down = to_integer(reader, get_item(numbers, 0), "history", 0, 1) == 1;
        g_ptr_array_add(history, window);
    }
    return history;
}

static MgPhaseModel *read_model(ModelReader *reader, JsonNode *root)
{
    g_auto(MgWindowing) windowing = {
        to_integer(reader, get_member(root, "window_ns"), "window_ns", 1, MG_TIME_MAX / 2),
        .details = read_texts(reader, root, "details", SIZE_MAX),
        read_texts(reader, root, "resources", SIZE_MAX),
        read_texts(reader, root, "hidden_resources", SIZE_MAX)};
    require(reader, "signature",
            mg_basis_parse(get_text(get_member(root, "signature")), &windowing.basis));
    const MgPhaseOptions options = {read_real(reader, root, "least_share", 0, 1),
                                    read_real(reader, root, "far_share", 0, 1),
                                    read_count(reader, root, "seed", 0, UINT32_MAX)};
    g_autoptr(MgTimeWindows) history = read_history(reader, root);
    MgPhaseModel *model = mg_phase_model_new(&windowing, options, history);
    model->maps = read_maps(reader, root, windowing.length);
    mg_lstm_init(&model->lstm, mg_phase_maps_count_labels(model->maps), model->maps->n_phases);
    model->lstm.outlier_weight = read_real(reader, root, "outlier_weight", 1, MAX_REAL);
    read_reals(reader, root, "network", model->lstm.weights, model->lstm.n_weights);
    return model;
}

static bool check_format(JsonNode *root, const char *name, GError **error)
{
    ModelReader reader = {0};
    const int64_t version = to_integer(&reader, get_member(root, "version"), "", 1, INT64_MAX);
    if (g_strcmp0(get_text(get_member(root, "format")), MG_MODEL_FORMAT) != 0 ||
        reader.fault != NULL)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s is not a trained model. Make one with “margay-cli train”."), name);
    return version <= MG_MODEL_VERSION ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s was trained by a newer Margay. Update Margay, or train it again."), name);
}

MgPhaseModel *mg_phase_model_load(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autoptr(JsonNode) root =
        mg_json_file_read(path, MAX_BYTES, _("Make a model with “margay-cli train”."), error);
    if (root == NULL || !check_format(root, name, error))
        return NULL;
    ModelReader reader = {0};
    g_autoptr(MgPhaseModel) model = read_model(&reader, root);
    if (reader.fault != NULL)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s: the model’s “%s” is missing or damaged. Copy the file again, or train a "
                      "new model."),
                    name, reader.fault);
    return reader.fault == NULL ? g_steal_pointer(&model) : NULL;
}

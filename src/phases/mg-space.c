#include "phases/mg-space.h"

#include <math.h>

/* A name that shows in fewer windows than this share weighs more, up to the limit: a handful of
 * calls that are seen nowhere else must stand out among hundreds of common ones. */
#define COMMON_SHARE 0.25
#define MAX_WEIGHT 10.0
/* A factor of e in the number of calls, or in a time, is a step of this size. */
#define LOG_SCALE 0.25
/* Times below this share of a window hardly count. */
#define SLIGHT_TIME 0.005

typedef struct {
    GQuark name;
    double sum;
} Usage;

static int compare_usages(const void *first, const void *second)
{
    const Usage *a = first;
    const Usage *b = second;
    return a->sum != b->sum ? (a->sum > b->sum ? -1 : 1)
                            : strcmp(g_quark_to_string(a->name), g_quark_to_string(b->name));
}

static GQuark *choose_names(const MgTimeWindows *windows, MgSignature signature, uint32_t *count)
{
    g_autoptr(GArray) usages = g_array_new(FALSE, FALSE, sizeof(Usage));
    g_auto(MgIntMap) places = {0};
    for (size_t i = 0; i < windows->len; i++) {
        const MgTimeWindow *window = mg_time_windows_get(windows, i);
        for (const MgNamedAmount *each = window->amounts;
             each < window->amounts + window->n_amounts; each++) {
            if (each->signature != signature)
                continue;
            if (mg_int_map_get(&places, each->name) == MG_NONE) {
                mg_int_map_set(&places, each->name, usages->len);
                g_array_append_vals(usages, &(Usage){each->name}, 1);
            }
            g_array_index(usages, Usage, mg_int_map_get(&places, each->name)).sum +=
                (double)each->amount;
        }
    }
    g_array_sort(usages, compare_usages);
    *count = MIN(usages->len, MG_MAX_NAMES);
    GQuark *names = g_new0(GQuark, *count + 1);
    for (uint32_t i = 0; i < *count; i++)
        names[i] = g_array_index(usages, Usage, i).name;
    return names;
}

void mg_space_init(MgSpace *space, const GQuark *const *names, const uint32_t *counts,
                   MgTime length)
{
    const uint32_t first_resource = counts[MG_BEHAVIOUR] + 2;
    const uint32_t n_axes = first_resource + counts[MG_RESOURCES] + 1;
    *space =
        (MgSpace){length, n_axes, first_resource, g_new0(GQuark, n_axes), g_new(double, n_axes)};
    for (uint32_t axis = 0; axis < n_axes; axis++)
        space->weights[axis] = 1;
    for (MgSignature signature = 0; signature < MG_N_SIGNATURES; signature++) {
        for (uint32_t i = 0; i < counts[signature]; i++) {
            const uint32_t axis = i + (signature == MG_RESOURCES ? first_resource : 0);
            space->names[axis] = names[signature][i];
            mg_int_map_set(&space->axes, mg_pair_key(signature, space->names[axis]), axis);
        }
    }
}

void mg_space_fit(MgSpace *space, const MgTimeWindows *windows, MgTime length)
{
    uint32_t counts[MG_N_SIGNATURES];
    g_autofree GQuark *behaviour = choose_names(windows, MG_BEHAVIOUR, &counts[MG_BEHAVIOUR]);
    g_autofree GQuark *resources = choose_names(windows, MG_RESOURCES, &counts[MG_RESOURCES]);
    mg_space_init(space, (const GQuark *[]){behaviour, resources}, counts, length);

    g_autofree double *amounts = g_new0(double, space->n_axes);
    g_autofree double *n_windows = g_new0(double, space->n_axes);
    for (size_t i = 0; i < windows->len; i++) {
        mg_space_measure(space, mg_time_windows_get(windows, i), amounts);
        for (uint32_t axis = 0; axis < space->n_axes; axis++)
            n_windows[axis] += amounts[axis] > 0;
    }
    for (uint32_t axis = 0; axis < mg_space_get_total_axis(space); axis++) {
        const double rarity = COMMON_SHARE * windows->len / MAX(n_windows[axis], 1);
        space->weights[axis] = CLAMP(sqrt(rarity), 1, MAX_WEIGHT);
    }
}

void mg_space_clear(MgSpace *space)
{
    g_free(space->names);
    g_free(space->weights);
    mg_int_map_clear(&space->axes);
}

void mg_space_measure(const MgSpace *space, const MgTimeWindow *window, double *amounts)
{
    const uint32_t total = mg_space_get_total_axis(space);
    const uint32_t others[MG_N_SIGNATURES] = {total - 1, space->n_axes - 1};
    memset(amounts, 0, space->n_axes * sizeof *amounts);
    for (const MgNamedAmount *each = window->amounts; each < window->amounts + window->n_amounts;
         each++) {
        const uint32_t axis =
            mg_int_map_get(&space->axes, mg_pair_key(each->signature, each->name));
        amounts[axis != MG_NONE ? axis : others[each->signature]] += (double)each->amount;
        amounts[total] += each->signature == MG_BEHAVIOUR ? (double)each->amount : 0;
    }
}

/* Roots of shares give the Hellinger distance, under which counts are about equally noisy. */
void mg_space_place(const MgSpace *space, const double *amounts, double *point)
{
    const uint32_t total = mg_space_get_total_axis(space);
    for (uint32_t axis = 0; axis < total; axis++)
        point[axis] = space->weights[axis] * sqrt(amounts[axis] / MAX(amounts[total], 1));
    point[total] = LOG_SCALE * log1p(amounts[total]);
    for (uint32_t axis = space->first_resource; axis < space->n_axes; axis++)
        point[axis] = LOG_SCALE * log1p(amounts[axis] / (SLIGHT_TIME * (double)space->length));
}

#include "phases/mg-phase-maps.h"

#include <math.h>

/* Outliers are of one kind if the cosine between their directions is at least this. */
#define LIKENESS 0.6
/* A phase shows in what an outlier lacks, and its cause in what it has too much of. */
#define LACK_WEIGHT 0.2

MgPhaseMaps *mg_phase_maps_new(void)
{
    return g_atomic_rc_box_new0(MgPhaseMaps);
}

MgPhaseMaps *mg_phase_maps_ref(MgPhaseMaps *maps)
{
    return g_atomic_rc_box_acquire(maps);
}

static void clear_maps(void *data)
{
    MgPhaseMaps *maps = data;
    mg_space_clear(&maps->space);
    mg_som_clear(&maps->first);
    for (uint32_t i = 0; i < maps->n_seconds; i++)
        mg_som_clear(&maps->seconds[i]);
    g_free(maps->seconds);
    g_free(maps->centres);
    g_free(maps->directions);
}

void mg_phase_maps_unref(MgPhaseMaps *maps)
{
    g_atomic_rc_box_release_full(maps, clear_maps);
}

void mg_phase_maps_find_direction(const MgPhaseMaps *maps, const double *point, uint32_t phase,
                                  double *direction)
{
    const uint32_t n_axes = maps->space.n_axes;
    double square = 0;
    for (uint32_t axis = 0; axis < n_axes; axis++) {
        const double excess = point[axis] - maps->centres[(size_t)phase * n_axes + axis];
        direction[axis] = excess > 0 ? excess : excess * LACK_WEIGHT;
        square += direction[axis] * direction[axis];
    }
    for (uint32_t axis = 0; axis < n_axes && square > 0; axis++)
        direction[axis] /= sqrt(square);
}

/* The kind whose direction is most like it, or the last. */
static uint32_t find_kind(const MgPhaseMaps *maps, const double *direction)
{
    const uint32_t n_axes = maps->space.n_axes;
    uint32_t best = maps->n_kinds;
    double least = 2 - 2 * LIKENESS; /* the square distance between such unit vectors */
    for (uint32_t kind = 0; kind < maps->n_kinds; kind++) {
        const double distance =
            mg_square_distance(direction, maps->directions + (size_t)kind * n_axes, n_axes);
        if (distance < least) {
            best = kind;
            least = distance;
        }
    }
    return best;
}

double mg_phase_maps_get_distance(const MgPhaseMaps *maps, const double *point, uint32_t phase)
{
    const MgSpace *space = &maps->space;
    const double *centre = maps->centres + (size_t)phase * space->n_axes;
    return sqrt(mg_square_distance(point + space->first_resource, centre + space->first_resource,
                                   space->n_axes - space->first_resource));
}

static uint32_t find_label(const MgSom *map, const double *point, uint32_t nearest)
{
    return map
        ->labels[map->labels[nearest] != MG_NONE ? nearest
                                                 : mg_som_find_nearest(map, point, true, NULL)];
}

MgVerdict mg_phase_maps_judge_point(const MgPhaseMaps *maps, const double *point)
{
    double square = 0;
    const uint32_t unit = mg_som_find_nearest(&maps->first, point, false, &square);
    const MgSom *second = &maps->seconds[find_label(&maps->first, point, unit)];
    const double *resources = point + maps->space.first_resource;
    const uint32_t second_unit = mg_som_find_nearest(second, resources, false, NULL);
    const uint32_t phase = find_label(second, resources, second_unit);
    MgVerdict verdict = {phase, phase, unit};
    if (maps->first.labels[unit] == MG_NONE || sqrt(square) > maps->first.limit)
        verdict.oddity = MG_RARE_BEHAVIOUR;
    else if (second->labels[second_unit] == MG_NONE)
        verdict.oddity = MG_RARE_RESOURCES;
    else if (mg_phase_maps_get_distance(maps, point, phase) > second->limit)
        verdict.oddity = MG_FAR_FROM_PHASE;
    if (verdict.oddity != MG_ORDINARY) {
        double direction[MG_MAX_AXES];
        mg_phase_maps_find_direction(maps, point, phase, direction);
        verdict.label = maps->n_phases + find_kind(maps, direction);
    }
    return verdict;
}

MgVerdict mg_phase_maps_judge(const MgPhaseMaps *maps, const MgTimeWindow *window)
{
    double amounts[MG_MAX_AXES];
    double point[MG_MAX_AXES];
    mg_space_measure(&maps->space, window, amounts);
    mg_space_place(&maps->space, amounts, point);
    return mg_phase_maps_judge_point(maps, point);
}

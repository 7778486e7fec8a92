/* Learns the maps, their phases and the kinds of outliers from a sequence of windows. */
#include "phases/mg-phase-maps.h"

#include "base/mg-i18n.h"

#include <math.h>
#include <stdlib.h>

/* A longer sequence is sampled, in runs so that neighbours stay together. */
#define MAX_SAMPLE 6000
#define RUN_LENGTH 10
/* Clusters merge within a multiple of the usual step from one window to the next, which is noise.
 */
#define REACH_IN_STEPS 2.0
#define LEAST_REACH 0.15
#define MOST_REACH 0.5
/* A small cluster joins a large one whose mean is within this many reaches: it is its fringe. */
#define FRINGE_IN_REACHES 2.3
#define STRAY_IN_REACHES 2.3
/* Where small clusters would hold more than this share, they are the rule, and the reach grows. */
#define MAX_RARE_SHARE 0.2
#define REACH_GROWTH 1.25
#define LEAST_KIND_SIZE 3
#define MAX_DRAFT_KINDS 200

typedef struct {
    MgPhaseMaps *maps;
    MgPhaseOptions options;
    MgProgress *progress;
    GRand *random;
    MgPoints points;
    uint32_t least_size; /* of a phase */
} Learner;

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double find_quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_reals);
    return count > 0 ? values[MIN((size_t)(share * (double)count), count - 1)] : 0;
}

static double choose_reach(MgPoints points)
{
    g_autofree double *steps = g_new0(double, points.count);
    for (size_t i = 1; i < points.count; i++)
        steps[i - 1] = sqrt(mg_square_distance(points.rows[i - 1], points.rows[i], points.n_axes));
    const double reach = REACH_IN_STEPS * find_quantile(steps, points.count - 1, 0.4);
    return CLAMP(reach, LEAST_REACH, MOST_REACH);
}

/* Leaves labels only on the largest cluster, on those of `least_size`, and on their fringes.
 * Returns how many labels there are. */
static uint32_t drop_small_clusters(MgSom *map, uint32_t n_clusters, uint32_t least_size,
                                    double fringe)
{
    const size_t n_axes = map->n_axes;
    g_autofree double *means = g_new0(double, n_clusters *n_axes);
    g_autofree uint32_t *sizes = g_new0(uint32_t, n_clusters);
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++) {
        const uint32_t cluster = map->labels[unit];
        if (cluster == MG_NONE)
            continue;
        sizes[cluster] += map->counts[unit];
        for (size_t axis = 0; axis < n_axes; axis++) {
            double *mean = &means[cluster * n_axes + axis];
            *mean +=
                (mg_som_get_unit(map, unit)[axis] - *mean) * map->counts[unit] / sizes[cluster];
        }
    }
    uint32_t n_large = 1;
    while (n_large < n_clusters && sizes[n_large] >= least_size)
        n_large++;
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++) {
        const uint32_t cluster = map->labels[unit];
        if (cluster == MG_NONE || cluster < n_large)
            continue;
        map->labels[unit] = MG_NONE;
        double least = fringe * fringe;
        for (uint32_t large = 0; large < n_large; large++) {
            const double distance =
                mg_square_distance(means + cluster * n_axes, means + large * n_axes, map->n_axes);
            map->labels[unit] = distance < least ? large : map->labels[unit];
            least = MIN(least, distance);
        }
    }
    return n_large;
}

static uint32_t learn_map(const Learner *learner, MgSom *map, MgPoints points)
{
    mg_som_train(map, points, learner->random, learner->progress);
    double reach = choose_reach(points);
    for (;;) {
        const uint32_t n_labels = drop_small_clusters(
            map, mg_som_merge(map, reach), learner->least_size, FRINGE_IN_REACHES * reach);
        size_t n_rare = 0;
        for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++)
            n_rare += map->labels[unit] == MG_NONE ? map->counts[unit] : 0;
        map->limit = STRAY_IN_REACHES * reach;
        if ((double)n_rare <= MAX_RARE_SHARE * (double)points.count)
            return n_labels;
        reach *= REACH_GROWTH;
    }
}

static void learn_first_stage(const Learner *learner, uint32_t *stages)
{
    MgPhaseMaps *maps = learner->maps;
    MgSom *first = &maps->first;
    const MgPoints points = {learner->points.rows, learner->points.count,
                             maps->space.first_resource};
    maps->n_seconds = learn_map(learner, first, points);
    maps->seconds = g_new0(MgSom, maps->n_seconds);
    g_autofree double *errors = g_new0(double, points.count);
    for (size_t i = 0; i < points.count; i++)
        stages[i] = first->labels[mg_som_find_nearest(first, points.rows[i], false, &errors[i])];
    /* In a trace that is noisy throughout, straying is no oddity. */
    first->limit = fmax(
        first->limit, sqrt(find_quantile(errors, points.count, 1 - learner->options.least_share)));
}

/* Gives each of the stage's points its phase, if it has one. */
static void learn_second_stage(const Learner *learner, uint32_t stage, const uint32_t *stages,
                               uint32_t *phases)
{
    MgPhaseMaps *maps = learner->maps;
    MgSom *map = &maps->seconds[stage];
    const uint32_t offset = maps->space.first_resource;
    g_autofree const double **rows = g_new0(const double *, learner->points.count);
    size_t count = 0;
    for (size_t i = 0; i < learner->points.count; i++) {
        if (stages[i] == stage)
            rows[count++] = learner->points.rows[i] + offset;
    }
    if (count == 0)
        rows[count++] = learner->points.rows[0] + offset;
    const uint32_t n_labels =
        learn_map(learner, map, (MgPoints){rows, count, maps->space.n_axes - offset});
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++)
        map->labels[unit] += map->labels[unit] != MG_NONE ? maps->n_phases : 0;
    maps->n_phases += n_labels;
    for (size_t i = 0; i < learner->points.count; i++) {
        if (stages[i] == stage)
            phases[i] = map->labels[mg_som_find_nearest(map, learner->points.rows[i] + offset,
                                                        false, NULL)];
    }
}

static void number_phases(const Learner *learner, uint32_t *phases)
{
    MgPhaseMaps *maps = learner->maps;
    g_autofree uint32_t *sizes = g_new0(uint32_t, maps->n_phases);
    g_autofree uint32_t *numbers = g_new0(uint32_t, maps->n_phases);
    for (size_t i = 0; i < learner->points.count; i++) {
        if (phases[i] != MG_NONE)
            sizes[phases[i]]++;
    }
    for (uint32_t a = 0; a < maps->n_phases; a++) {
        for (uint32_t b = 0; b < maps->n_phases; b++)
            numbers[a] += sizes[b] > sizes[a] || (sizes[b] == sizes[a] && b < a);
    }
    for (MgSom *map = maps->seconds; map < maps->seconds + maps->n_seconds; map++) {
        for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++)
            map->labels[unit] = map->labels[unit] != MG_NONE ? numbers[map->labels[unit]] : MG_NONE;
    }
    const size_t n_axes = maps->space.n_axes;
    maps->centres = g_new0(double, maps->n_phases *n_axes);
    for (size_t i = 0; i < learner->points.count; i++) {
        if (phases[i] == MG_NONE)
            continue;
        const uint32_t size = sizes[phases[i]];
        phases[i] = numbers[phases[i]];
        for (size_t axis = 0; axis < n_axes; axis++)
            maps->centres[phases[i] * n_axes + axis] += learner->points.rows[i][axis] / size;
    }
}

static void set_limits(const Learner *learner, const uint32_t *stages, const uint32_t *phases)
{
    const MgPhaseMaps *maps = learner->maps;
    g_autofree double *distances = g_new0(double, learner->points.count);
    for (uint32_t stage = 0; stage < maps->n_seconds; stage++) {
        size_t count = 0;
        for (size_t i = 0; i < learner->points.count; i++) {
            if (stages[i] == stage && phases[i] != MG_NONE)
                distances[count++] =
                    mg_phase_maps_get_distance(maps, learner->points.rows[i], phases[i]);
        }
        /* Where all are alike, the farthest is still no outlier. */
        maps->seconds[stage].limit =
            fmax(find_quantile(distances, count, 1 - learner->options.far_share), LEAST_REACH);
    }
}

/* Each outlier joins the kind that it is most like, or founds one. The largest kinds are kept. */
static void learn_kinds(const Learner *learner)
{
    MgPhaseMaps *maps = learner->maps;
    const size_t n_axes = maps->space.n_axes;
    g_autofree double *sums = g_new0(double, MAX_DRAFT_KINDS *n_axes);
    g_autofree double *drafts = maps->directions = g_new0(double, MAX_DRAFT_KINDS *n_axes);
    uint32_t sizes[MAX_DRAFT_KINDS] = {0};
    for (size_t i = 0; i < learner->points.count; i++) {
        const MgVerdict verdict = mg_phase_maps_judge_point(maps, learner->points.rows[i]);
        const size_t kind = verdict.label - maps->n_phases;
        if (verdict.oddity == MG_ORDINARY || kind == MAX_DRAFT_KINDS)
            continue;
        maps->n_kinds += kind == maps->n_kinds;
        sizes[kind]++;
        double *draft = drafts + kind * n_axes;
        double *sum = sums + kind * n_axes;
        mg_phase_maps_find_direction(maps, learner->points.rows[i], verdict.phase, draft);
        double square = 0;
        for (size_t axis = 0; axis < n_axes; axis++) {
            sum[axis] += draft[axis];
            square += sum[axis] * sum[axis];
        }
        for (size_t axis = 0; axis < n_axes && square > 0; axis++)
            draft[axis] = sum[axis] / sqrt(square);
    }
    maps->directions = g_new0(double, MG_MAX_OUTLIER_KINDS *n_axes);
    for (maps->n_kinds = 0; maps->n_kinds < MG_MAX_OUTLIER_KINDS; maps->n_kinds++) {
        size_t largest = 0;
        for (size_t kind = 0; kind < MAX_DRAFT_KINDS; kind++)
            largest = sizes[kind] > sizes[largest] ? kind : largest;
        if (sizes[largest] < LEAST_KIND_SIZE)
            break;
        sizes[largest] = 0;
        memcpy(maps->directions + maps->n_kinds * n_axes, drafts + largest * n_axes,
               n_axes * sizeof *drafts);
    }
}

static void learn(const Learner *learner)
{
    const size_t count = learner->points.count;
    g_autofree uint32_t *stages = g_new0(uint32_t, count);
    g_autofree uint32_t *phases = g_new(uint32_t, count);
    memset(phases, 0xFF, count * sizeof *phases);
    learn_first_stage(learner, stages);
    for (uint32_t stage = 0; stage < learner->maps->n_seconds; stage++) {
        mg_progress_set(learner->progress, 0.7 + 0.3 * stage / learner->maps->n_seconds);
        learn_second_stage(learner, stage, stages, phases);
    }
    number_phases(learner, phases);
    set_limits(learner, stages, phases);
    learn_kinds(learner);
}

MgPhaseMaps *mg_phase_maps_learn(const MgTimeWindows *windows, MgTime length,
                                 MgPhaseOptions options, MgProgress *progress, GError **error)
{
    mg_progress_begin(progress, _("Finding the phases"));
    g_autoptr(MgPhaseMaps) maps = mg_phase_maps_new();
    mg_space_fit(&maps->space, windows, length);
    const size_t count = MIN(windows->len, MAX_SAMPLE);
    const uint32_t n_axes = maps->space.n_axes;
    g_autofree double *coordinates = g_new0(double, count *n_axes);
    g_autofree const double **rows = g_new0(const double *, count);
    g_autoptr(GRand) random = g_rand_new_with_seed(options.seed);
    for (size_t i = 0, start = 0; i < count; i++) {
        /* A run starts anywhere in its stretch, so that no period of the program can hide. */
        const size_t slack = RUN_LENGTH * (windows->len - count) / count;
        if (i % RUN_LENGTH == 0)
            start = i * windows->len / count + g_rand_int(random) % (slack + 1);
        double amounts[MG_MAX_AXES];
        mg_space_measure(&maps->space, mg_time_windows_get(windows, start + i % RUN_LENGTH),
                         amounts);
        mg_space_place(&maps->space, amounts, coordinates + i * n_axes);
        rows[i] = coordinates + i * n_axes;
    }
    const double least_share = MAX(options.least_share, 1.0 / MG_MAX_PHASES);
    learn(&(Learner){maps,
                     options,
                     progress,
                     random,
                     {rows, count, n_axes},
                     (uint32_t)MAX(ceil(least_share * (double)count), 2)});
    return mg_progress_check(progress, error) ? g_steal_pointer(&maps) : NULL;
}

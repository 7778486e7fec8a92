#include "phases/mg-phases.h"

#include "phases/mg-signatures.h"

#include <math.h>

/* In the units of the space: a smaller difference is no trait. */
#define LEAST_DIFFERENCE 0.04
/* What is there tells more than what is missing. */
#define LACK_WEIGHT 0.4

static MgTraits compare_amounts(const MgSpace *space, const double *amounts, const double *usual)
{
    double scores[MG_MAX_AXES];
    double reference[MG_MAX_AXES];
    mg_space_place(space, amounts, scores);
    mg_space_place(space, usual, reference);
    for (uint32_t axis = 0; axis < space->n_axes; axis++) {
        const double difference = scores[axis] - reference[axis];
        /* A share may fall while its count rises, which would read as nonsense. */
        const bool agrees = difference * (amounts[axis] - usual[axis]) > 0;
        scores[axis] = !agrees ? 0 : difference > 0 ? difference : -difference * LACK_WEIGHT;
    }
    MgTraits traits = {0};
    for (; traits.count < MG_MAX_TRAITS; traits.count++) {
        uint32_t best = 0;
        for (uint32_t axis = 1; axis < space->n_axes; axis++)
            best = scores[axis] > scores[best] ? axis : best;
        if (space->n_axes == 0 || scores[best] < LEAST_DIFFERENCE)
            break;
        scores[best] = 0;
        traits.items[traits.count] = (MgTrait){
            best < space->first_resource ? MG_BEHAVIOUR : MG_RESOURCES, space->names[best],
            best == mg_space_get_total_axis(space), amounts[best], usual[best]};
    }
    return traits;
}

static const double *get_means(const MgPhases *phases, uint32_t phase)
{
    return phases->means + (size_t)phase * phases->maps->space.n_axes;
}

static void note_outlier(MgPhases *phases, uint32_t window, const double *point)
{
    const MgVerdict *verdict = &phases->verdicts[window];
    const uint32_t n_axes = phases->maps->space.n_axes;
    const double distance = sqrt(
        mg_square_distance(point, phases->maps->centres + (size_t)verdict->phase * n_axes, n_axes));
    if (window == 0 || verdict[-1].label != verdict->label)
        mg_vector_push(&phases->runs, (MgOutlierRun){window, window, window, distance});
    MgOutlierRun *run = &mg_vector_last(&phases->runs);
    run->end = window + 1;
    run->oddest = distance > run->distance ? window : run->oddest;
    run->distance = MAX(run->distance, distance);
    phases->n_outliers++;
}

static void judge_windows(MgPhases *phases, MgProgress *progress)
{
    const MgSpace *space = &phases->maps->space;
    uint32_t last_phase = MG_NONE;
    for (uint32_t i = 0; i < phases->windows->len && !mg_progress_is_cancelled(progress); i++) {
        double amounts[MG_MAX_AXES];
        double point[MG_MAX_AXES];
        mg_space_measure(space, mg_time_windows_get(phases->windows, i), amounts);
        mg_space_place(space, amounts, point);
        const MgVerdict verdict = phases->verdicts[i] =
            mg_phase_maps_judge_point(phases->maps, point);
        if (verdict.oddity != MG_ORDINARY) {
            note_outlier(phases, i, point);
            continue;
        }
        MgPhase *phase = &phases->list[verdict.phase];
        phase->n_windows++;
        phase->n_stretches += verdict.phase != last_phase;
        last_phase = verdict.phase;
        double *means = phases->means + (size_t)verdict.phase * space->n_axes;
        for (uint32_t axis = 0; axis < space->n_axes; axis++)
            means[axis] += (amounts[axis] - means[axis]) / (double)phase->n_windows;
    }
}

static void find_phase_traits(const MgPhases *phases, uint32_t phase)
{
    const MgSpace *space = &phases->maps->space;
    const size_t n_others =
        phases->windows->len - phases->n_outliers - phases->list[phase].n_windows;
    double usual[MG_MAX_AXES] = {0};
    for (uint32_t other = 0; other < phases->maps->n_phases && n_others > 0; other++) {
        const double share = (double)phases->list[other].n_windows / (double)n_others;
        for (uint32_t axis = 0; axis < space->n_axes && other != phase; axis++)
            usual[axis] += share * get_means(phases, other)[axis];
    }
    phases->list[phase].traits = compare_amounts(space, get_means(phases, phase), usual);
}

MgPhases *mg_phases_new(MgTrace *trace, MgTime from, MgTime to, const MgWindowing *windowing,
                        MgPhaseOptions options, MgProgress *progress, GError **error)
{
    g_autoptr(MgPhases) phases = g_new0(MgPhases, 1);
    *phases = (MgPhases){mg_trace_ref(trace), mg_windowing_copy(windowing), options};
    phases->windows =
        mg_trace_cut_windows(trace, from, to, MG_MIN_WINDOWS, &phases->windowing, progress, error);
    if (phases->windows == NULL)
        return NULL;
    phases->maps =
        mg_phase_maps_learn(phases->windows, phases->windowing.length, options, progress, error);
    if (phases->maps == NULL)
        return NULL;
    const size_t n_phases = phases->maps->n_phases;
    phases->verdicts = g_new0(MgVerdict, phases->windows->len);
    phases->list = g_new0(MgPhase, n_phases);
    phases->means = g_new0(double, n_phases * phases->maps->space.n_axes);
    judge_windows(phases, progress);
    for (uint32_t phase = 0; phase < n_phases; phase++)
        find_phase_traits(phases, phase);
    return mg_progress_check(progress, error) ? g_steal_pointer(&phases) : NULL;
}

void mg_phases_free(MgPhases *phases)
{
    mg_trace_unref(phases->trace);
    mg_windowing_clear(&phases->windowing);
    g_clear_pointer(&phases->windows, g_ptr_array_unref);
    g_clear_pointer(&phases->maps, mg_phase_maps_unref);
    g_free(phases->verdicts);
    g_free(phases->list);
    g_free(phases->means);
    g_free(phases->runs.items);
    g_free(phases);
}

MgUnitUse *mg_phases_dup_unit_uses(const MgPhases *phases)
{
    const size_t n_units = mg_som_count_units(&phases->maps->first);
    const size_t n_phases = phases->maps->n_phases;
    g_autofree uint32_t *votes = g_new0(uint32_t, n_units * n_phases);
    MgUnitUse *uses = g_new0(MgUnitUse, n_units);
    for (size_t unit = 0; unit < n_units; unit++)
        uses[unit].phase = MG_NONE;
    for (size_t i = 0; i < phases->windows->len; i++) {
        const MgVerdict *verdict = &phases->verdicts[i];
        MgUnitUse *use = &uses[verdict->unit];
        uint32_t *row = votes + verdict->unit * n_phases;
        use->n_windows++;
        use->n_outliers += verdict->oddity != MG_ORDINARY;
        if (verdict->oddity == MG_ORDINARY &&
            ++row[verdict->phase] > (use->phase != MG_NONE ? row[use->phase] : 0))
            use->phase = verdict->phase;
    }
    return uses;
}

MgTraits mg_phases_find_traits(const MgPhases *phases, uint32_t window)
{
    double amounts[MG_MAX_AXES];
    mg_space_measure(&phases->maps->space, mg_time_windows_get(phases->windows, window), amounts);
    return compare_amounts(&phases->maps->space, amounts,
                           get_means(phases, phases->verdicts[window].phase));
}

uint32_t mg_phases_find_window(const MgPhases *phases, MgTime time)
{
    const MgTime from = mg_phases_get_start(phases, 0);
    return time >= from && time < mg_phases_get_start(phases, phases->windows->len)
               ? (uint32_t)((time - from) / phases->windowing.length)
               : MG_NONE;
}

static uint32_t find_edge(const MgPhases *phases, uint32_t window, int step)
{
    const MgVerdict *own = &phases->verdicts[window];
    for (uint32_t at = window + step; at < phases->windows->len; at += step) {
        if (phases->verdicts[at].label == own->label)
            window = at;
        else if (own->oddity != MG_ORDINARY || phases->verdicts[at].oddity == MG_ORDINARY)
            break;
    }
    return window;
}

void mg_phases_find_stretch(const MgPhases *phases, uint32_t window, MgTime *from, MgTime *to)
{
    *from = mg_phases_get_start(phases, find_edge(phases, window, -1));
    *to = mg_phases_get_start(phases, find_edge(phases, window, 1) + 1);
}

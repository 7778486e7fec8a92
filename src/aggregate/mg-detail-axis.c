#include "aggregate/mg-detail-axis.h"

#include <math.h>

/* These three are shares of the part of the axis that has levels in it. */
#define WIDEST_UNPROBED 0.04
#define WIDEST_EMPTY 0.02
#define NARROWEST 0.004
/* Probes delay the first picture: at most this many, in under a tenth of a second. */
#define MAX_PROBES 80
#define PROBE_STEPS 1.2e9

static double get_log_parts(const MgLevels *levels, size_t index)
{
    return log((double)levels->list.items[index].merit.n_parts);
}

static double measure_gap(const MgLevels *levels, size_t index)
{
    return (get_log_parts(levels, index + 1) - get_log_parts(levels, index)) /
           MAX(get_log_parts(levels, levels->list.length - 1), 1);
}

static double measure_live_length(const MgLevels *levels)
{
    double length = 0;
    for (size_t gap = 0; gap + 1 < levels->list.length; gap++)
        length += CLAMP(measure_gap(levels, gap), NARROWEST / 4,
                        levels->list.items[gap].touches_next ? WIDEST_EMPTY / 4 : 1);
    return length;
}

static void probe(MgLevels *levels, MgSolver *solver, const MgProgress *progress)
{
    const size_t n_probes =
        (size_t)MIN(PROBE_STEPS / mg_quality_count_steps(levels->quality), MAX_PROBES);
    for (size_t i = 0; i < n_probes; i++) {
        size_t widest = SIZE_MAX;
        double width = WIDEST_UNPROBED * measure_live_length(levels);
        for (size_t gap = 0; gap + 1 < levels->list.length; gap++) {
            if (!levels->list.items[gap].touches_next && measure_gap(levels, gap) > width) {
                width = measure_gap(levels, gap);
                widest = gap;
            }
        }
        if (widest == SIZE_MAX || !mg_levels_probe(levels, widest, solver, progress))
            return;
    }
}

void mg_detail_axis_init(MgDetailAxis *axis, MgLevels *levels, MgSolver *solver,
                         const MgProgress *progress)
{
    probe(levels, solver, progress);
    const double live = measure_live_length(levels);
    double length = 0;
    for (size_t i = 0; i < levels->list.length; i++) {
        if (i > 0)
            length += CLAMP(measure_gap(levels, i - 1), NARROWEST * live,
                            levels->list.items[i - 1].touches_next ? WIDEST_EMPTY * live : 1);
        mg_vector_push(
            axis, (MgKnot){levels->list.items[i].merit.weight, get_log_parts(levels, i), length});
    }
    for (size_t i = 1; i < axis->length; i++)
        axis->items[i].detail /= length;
}

double mg_detail_axis_locate(const MgDetailAxis *axis, const MgMerit *merit)
{
    const MgKnot *fine = axis->items;
    while (fine < &mg_vector_last(axis) && fine->weight > merit->weight)
        fine++;
    if (fine == axis->items || fine->weight >= merit->weight)
        return fine->detail;
    const MgKnot *coarse = fine - 1;
    /* A finer level can, rarely, have no more parts. */
    const double share = fine->log_parts > coarse->log_parts
                             ? (log((double)merit->n_parts) - coarse->log_parts) /
                                   (fine->log_parts - coarse->log_parts)
                             : (coarse->weight - merit->weight) / (coarse->weight - fine->weight);
    return coarse->detail + CLAMP(share, 0, 1) * (fine->detail - coarse->detail);
}

#include "aggregate/mg-iterations.h"

#include "base/mg-select.h"
#include "trace/mg-item.h"

#include <math.h>

#define MAX_LANES 9
#define MAX_ROWS 200000
#define MAX_BEATS_PER_STEP 8
#define FEWEST_STEPS 12
/* In a rhythm, half of the steps are within this share of the one before. */
#define MOST_SCATTER 0.12
/* Steps vary, so a slice that holds several is steadier; but time must keep its shape. */
#define STEPS_PER_SLICE 3
#define FEWEST_SLICES 20
#define MOST_SLICES 50

typedef MG_VECTOR(MgTime) MgBeats;

static bool is_innermost(const MgRecords *states, MgRow row, MgRow end)
{
    return row + 1 == end || states->depth[row + 1] <= states->depth[row];
}

/* The starts of a lane's long states, of the kind that takes most of its time in many of them. */
static MgBeats list_beats(const MgTrace *trace, MgRow first, MgRow end)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    g_auto(MgIntMap) counts = {0};
    for (MgRow row = first; row < end; row++)
        mg_int_map_set(&counts, states->kind[row], mg_int_map_get(&counts, states->kind[row]) + 1);
    g_autofree MgTime *totals = g_new0(MgTime, mg_strings_count(&trace->kinds) + 1);
    MgKindId main = states->kind[first];
    for (MgRow row = first; row < end; row++) {
        const MgKindId kind = states->kind[row];
        if (mg_int_map_get(&counts, kind) >= FEWEST_STEPS && is_innermost(states, row, end))
            totals[kind] = MIN(totals[kind] + (states->end[row] - states->start[row]), MG_TIME_MAX);
        main = totals[kind] > totals[main] ? kind : main;
    }
    MgBeats beats = {0};
    for (MgRow row = first; row < end; row++) {
        if (states->kind[row] == main)
            mg_vector_push(&beats, states->end[row] - states->start[row]);
    }
    /* A kind may fill the short gaps between calls too, so only its long states count. */
    const MgTime least = mg_select_quantile(beats.items, beats.length, 92) / 4;
    const bool is_bimodal = mg_select_quantile(beats.items, beats.length, 25) < least / 4;
    beats.length = 0;
    for (MgRow row = first; row < end; row++) {
        if (states->kind[row] == main &&
            (!is_bimodal || states->end[row] - states->start[row] >= least))
            mg_vector_push(&beats, states->start[row]);
    }
    return beats;
}

/* The least number of beats after which the time is nearly always the same. */
static MgTime measure_rhythm(const MgBeats *beats)
{
    g_autofree MgTime *gaps = g_new(MgTime, beats->length + 1);
    for (size_t lag = 1; lag <= MAX_BEATS_PER_STEP && lag * FEWEST_STEPS < beats->length; lag++) {
        const size_t count = beats->length - lag;
        for (size_t i = 0; i < count; i++)
            gaps[i] = beats->items[i + lag] - beats->items[i];
        const MgTime median = mg_select_quantile(gaps, count, 50);
        /* Against the step before, since steps may grow. */
        for (size_t i = 0; i + lag < count; i++)
            gaps[i] = ABS((beats->items[i + 2 * lag] - beats->items[i + lag]) -
                          (beats->items[i + lag] - beats->items[i]));
        if ((double)mg_select_quantile(gaps, count - lag, 50) <
            MOST_SCATTER * (double)median / sqrt((double)lag))
            return median;
    }
    return 0;
}

MgTime mg_find_step_length(const MgTrace *trace, const MgSources *sources, MgTime from, MgTime to)
{
    g_return_val_if_fail(trace != NULL && sources != NULL, 0);
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const size_t n_lanes = sources->starts[trace->n_resources];
    const size_t n_tried = MIN(n_lanes, MAX_LANES);
    MgTime lengths[MAX_LANES];
    size_t n_found = 0;
    for (size_t i = 0; i < n_tried; i++) {
        const MgLane *lane = &states->lanes[sources->items[(2 * i + 1) * n_lanes / (2 * n_tried)]];
        const MgRow first = mg_lane_find_row(states, lane, from);
        const MgRow end = MIN(mg_lane_find_row(states, lane, to), first + MAX_ROWS);
        if (end - first <= FEWEST_STEPS)
            continue;
        const MgBeats beats = list_beats(trace, first, end);
        lengths[n_found] = measure_rhythm(&beats);
        n_found += lengths[n_found] > 0;
        g_free(beats.items);
    }
    return 2 * n_found >= n_tried ? mg_select_quantile(lengths, n_found, 50) : 0;
}

uint32_t mg_fit_slices_to_steps(MgTime length, MgTime step_length, uint32_t most_slices)
{
    const double n_steps = step_length > 0 ? (double)length / (double)step_length : 0;
    if (n_steps < FEWEST_STEPS)
        return 0;
    const double wanted = CLAMP(floor(n_steps / FEWEST_SLICES + 0.1), 1, STEPS_PER_SLICE);
    const double per_slice = MAX(wanted, ceil(n_steps / MIN(most_slices, MOST_SLICES)));
    return (uint32_t)MAX(round(n_steps / per_slice), 1);
}

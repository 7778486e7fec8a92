#include "trace/mg-state-finder.h"

#include "base/mg-store.h"
#include "trace/mg-tracks.h"

/* How many of the states that begin at one instant are searched for a kind. */
#define MAX_TIES 64

/* One resource's main lane. A position counts its states from 1, so that 0 means none. */
typedef struct {
    MgRow first_row;
    const MgTime *starts;
    const MgTime *ends;
    const MgKindId *kinds;
    uint32_t count;
    uint32_t cursor; /* the result of the last count_begun() */
    /* By position: the last state before it that ends after it. NULL until it is needed. */
    uint32_t *outer;
} LaneSearch;

struct MgStateFinder {
    uint32_t n_resources;
    LaneSearch *lanes; /* by resource */
};

MgStateFinder *mg_state_finder_new(const MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, NULL);
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    g_autofree uint32_t *main_lanes = mg_tracks_dup_main_lanes(trace);
    MgStateFinder *finder = g_new(MgStateFinder, 1);
    *finder = (MgStateFinder){trace->n_resources, g_new0(LaneSearch, trace->n_resources)};
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        if (main_lanes[resource] == MG_NONE)
            continue;
        const MgLane *lane = &states->lanes[main_lanes[resource]];
        finder->lanes[resource] = (LaneSearch){
            lane->first_row, states->start + lane->first_row, states->end + lane->first_row,
            states->kind + lane->first_row, (uint32_t)(lane->end_row - lane->first_row)};
    }
    return finder;
}

void mg_state_finder_free(MgStateFinder *finder)
{
    g_return_if_fail(finder != NULL);
    for (MgResourceId resource = 0; resource < finder->n_resources; resource++)
        g_clear_pointer(&finder->lanes[resource].outer, mg_store_free);
    g_free(finder->lanes);
    g_free(finder);
}

/* The number of states that start at or before `time`. It widens a range around the cursor in
 * doubling steps, then bisects that range. */
static uint32_t count_begun(LaneSearch *lane, MgTime time)
{
    size_t low = lane->cursor;
    size_t high = lane->cursor;
    for (size_t step = 1; low > 0 && lane->starts[low - 1] > time; step *= 2) {
        high = low - 1;
        low -= MIN(step, low);
    }
    for (size_t step = 1; high < lane->count && lane->starts[high] <= time; step *= 2) {
        low = high + 1;
        high = MIN(high + step, lane->count);
    }
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (lane->starts[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    lane->cursor = (uint32_t)low;
    return lane->cursor;
}

/* Walks outwards from `position` to the first state that ends after `time`. */
static uint32_t climb(const LaneSearch *lane, uint32_t position, MgTime time)
{
    while (position > 0 && lane->ends[position - 1] <= time)
        position = lane->outer[position];
    return position;
}

/* Of the states that cover the nanosecond from `time`, the one that began last. */
static uint32_t find_covering(LaneSearch *lane, MgTime time)
{
    const uint32_t last = count_begun(lane, time);
    if (last > 0 && lane->ends[last - 1] <= time && lane->outer == NULL) {
        lane->outer = mg_store_alloc((size_t)lane->count + 1, sizeof *lane->outer);
        for (uint32_t i = 0; i < lane->count; i++)
            lane->outer[i + 1] = climb(lane, i, lane->ends[i]);
    }
    return climb(lane, last, time);
}

/* A state of no length at `time`, if one is the last or the first to start then. */
static uint32_t find_instant(LaneSearch *lane, MgTime time)
{
    const uint32_t last = count_begun(lane, time);
    if (last == 0 || lane->starts[last - 1] < time)
        return 0;
    if (lane->ends[last - 1] == time)
        return last;
    const uint32_t first = count_begun(lane, time - 1) + 1;
    return lane->ends[first - 1] == time ? first : 0;
}

static uint32_t find_by_time(LaneSearch *lane, MgTime time, MgLinkEnd end)
{
    const bool receives = end == MG_LINK_TARGET;
    const uint32_t covering = find_covering(lane, receives ? time - 1 : time);
    if (receives && covering > 0 && lane->ends[covering - 1] == time)
        return covering;
    const uint32_t instant = find_instant(lane, time);
    if (instant > 0 || covering > 0)
        return instant > 0 ? instant : covering;
    /* A tracer may date a send at the end of its state, or a receive at the start. */
    return find_covering(lane, receives ? time : time - 1);
}

static uint32_t find_of_kind(LaneSearch *lane, MgTime time, MgKindId kind)
{
    const uint32_t last = count_begun(lane, time);
    for (uint32_t at = last; at > 0 && last - at < MAX_TIES && lane->starts[at - 1] == time; at--) {
        if (lane->kinds[at - 1] == kind)
            return at;
    }
    return 0;
}

/* 0 if the hint names no state that fits. */
static inline uint32_t follow_hint(LaneSearch *lane, MgTime time, MgLinkEnd end, MgStateHint hint)
{
    if (hint == MG_NEXT_STATE) {
        const uint32_t next = count_begun(lane, time - 1) + 1;
        return next <= lane->count ? next : 0;
    }
    if (hint > MG_NEXT_STATE)
        return find_by_time(lane, time,
                            hint == MG_STATE_THAT_ENDS ? MG_LINK_TARGET : MG_LINK_SOURCE);
    if (hint >= MG_STATE_OF_KIND)
        return find_of_kind(lane, time, hint - MG_STATE_OF_KIND);
    const uint32_t position = hint & ~MG_OPEN_STATE;
    if (position == 0 || position > lane->count)
        return 0;
    const MgTime *edges = end == MG_LINK_SOURCE ? lane->starts : lane->ends;
    const bool fits = hint >= MG_OPEN_STATE
                          ? lane->starts[position - 1] <= time && time <= lane->ends[position - 1]
                          : edges[position - 1] == time;
    return fits ? position : 0;
}

MgRow mg_state_finder_find(MgStateFinder *finder, MgResourceId resource, MgTime time, MgLinkEnd end,
                           MgStateHint hint)
{
    LaneSearch *lane = &finder->lanes[resource];
    const uint32_t named = follow_hint(lane, time, end, hint);
    const uint32_t position = named > 0 ? named : find_by_time(lane, time, end);
    return position > 0 ? lane->first_row + position - 1 : MG_NO_STATE;
}

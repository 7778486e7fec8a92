/* Decides which states are stops. */
#include "causes/mg-graph-sources.h"

#include "base/mg-patterns.h"
#include "base/mg-store.h"

/* In `stops`, until it is filled: a state that something ends. */
#define IS_AWAITED (MG_NONE - 1)

/* At least one in this many states of a kind must end with a link, and one in this many links
 * must end a state. */
#define STATES_PER_AWAITED 4
#define LINKS_PER_AWAITED 32

static bool is_named(const MgCallStops *calls, MgKindId kind)
{
    return calls->roles[kind] != MG_MPI_NONE || calls->is_declared[kind];
}

/* A state that ends as a link arrives was waiting for it, whatever its name. A flow, on the other
 * hand, arrives as the state that it leads to begins. */
static bool is_ended_by(const MgCallStops *calls, MgRow state, MgTime arrival)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    const MgKindId kind = states->kind[state];
    const bool holds_others =
        state + 1 < states->n_rows && states->depth[state + 1] > states->depth[state];
    return is_named(calls, kind) ||
           (!holds_others && arrival - states->start[state] >= 4 * (states->end[state] - arrival));
}

/* A kind of which few states end as a link arrives is no wait: those did so by chance. */
static void unmark_chance_ends(const MgCallStops *calls)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    g_autofree int64_t *votes = g_new0(int64_t, mg_strings_count(&calls->trace->kinds) + 1);
    uint64_t n_unnamed = 0;
    for (MgRow row = 0; row < states->n_rows; row++) {
        const bool is_awaited = calls->stops[row] == IS_AWAITED;
        votes[states->kind[row]] += is_awaited ? STATES_PER_AWAITED - 1 : -1;
        n_unnamed += is_awaited && !is_named(calls, states->kind[row]);
    }
    for (MgRow row = 0; row < states->n_rows && n_unnamed > 0; row++) {
        if ((votes[states->kind[row]] < 0 ||
             n_unnamed * LINKS_PER_AWAITED < calls->trace->links.n_rows) &&
            !is_named(calls, states->kind[row]))
            calls->stops[row] = MG_NONE;
    }
}

static void mark_awaited(const MgCallStops *calls)
{
    const MgLinks *links = &calls->trace->links;
    for (MgRow link = 0; link < links->n_rows; link++) {
        const MgRow state = links->state[MG_LINK_TARGET][link];
        if (state != MG_NO_STATE && links->source[link] != links->target[link] &&
            is_ended_by(calls, state, links->end[link]))
            calls->stops[state] = IS_AWAITED;
    }
    unmark_chance_ends(calls);
    const MgCollectives *collectives = &calls->trace->collectives;
    for (uint32_t i = 0; i < collectives->n_calls; i++) {
        if (collectives->calls[i].state != MG_NO_STATE)
            calls->stops[collectives->calls[i].state] = IS_AWAITED;
    }
}

/* A simulator's Isend and Irecv take no time. Most of its calls are such, and they can share the
 * stop of the call that begins at the same instant. */
static bool can_share_next(const MgCallStops *calls, const MgLane *lane, MgRow row)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    return calls->stops[row] != IS_AWAITED && states->start[row] == states->end[row] &&
           !mg_mpi_is_collective(calls->roles[states->kind[row]]) && row + 1 < lane->end_row &&
           states->start[row + 1] == states->start[row] &&
           calls->roles[states->kind[row + 1]] != MG_MPI_NONE;
}

static void add_stops(const MgCallStops *calls, const MgLane *lane)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    MgRow first_sharing = MG_NO_STATE;
    for (MgRow row = lane->first_row; row < lane->end_row; row++) {
        const MgKindId kind = states->kind[row];
        if (!is_named(calls, kind) && calls->stops[row] != IS_AWAITED)
            continue;
        first_sharing = MIN(first_sharing, row);
        if (can_share_next(calls, lane, row))
            continue;
        const MgStopId stop = mg_weaver_add_stop(calls->weaver, lane->resource, states->start[row],
                                                 states->end[row], kind);
        if (is_named(calls, kind) || states->end[row] > states->start[row])
            mg_weaver_note_peer(calls->weaver, lane->resource);
        if (calls->is_declared[kind])
            mg_weaver_wait_outside(calls->weaver, stop);
        const uint16_t depth = states->depth[row];
        while (row + 1 < lane->end_row && states->depth[row + 1] > depth)
            row++;
        for (; first_sharing <= row; first_sharing++)
            calls->stops[first_sharing] = stop;
        first_sharing = MG_NO_STATE;
    }
}

void mg_call_stops_init(MgCallStops *calls, const MgTrace *trace, MgWeaver *weaver,
                        const char *const *wait_kinds)
{
    g_return_if_fail(calls != NULL && trace != NULL && weaver != NULL);
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    *calls = (MgCallStops){trace, weaver, mg_mpi_dup_roles(trace), g_new0(bool, n_kinds + 1)};
    g_autoptr(MgPatterns) patterns = mg_patterns_new(wait_kinds);
    bool has_calls = trace->links.n_rows > 0 || trace->collectives.count > 0;
    for (MgKindId kind = 0; kind < n_kinds; kind++) {
        calls->is_declared[kind] = mg_patterns_match(patterns, mg_strings_get(&trace->kinds, kind));
        has_calls |= is_named(calls, kind);
    }
    if (!has_calls)
        return;

    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    calls->stops = mg_store_alloc(states->n_rows + 1, sizeof(MgStopId));
    memset(calls->stops, 0xFF, states->n_rows * sizeof(MgStopId));
    mark_awaited(calls);
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        if (lane == mg_weaver_get_lane(weaver, lane->resource))
            add_stops(calls, lane);
        else
            memset(calls->stops + lane->first_row, 0xFF,
                   (lane->end_row - lane->first_row) * sizeof(MgStopId));
    }
}

void mg_call_stops_clear(MgCallStops *calls)
{
    g_free(calls->roles);
    g_free(calls->is_declared);
    mg_store_free(calls->stops);
}

/* Puts the links in columns, and finds the state at each of their ends. */
#include "trace/mg-builder-private.h"

#include "base/mg-parallel.h"
#include "base/mg-store.h"
#include "trace/mg-state-finder.h"
#include "trace/mg-tracks.h"

void mg_builder_settle_links(MgBuilder *builder)
{
    const size_t count = builder->links.length;
    MgLinks *links = &builder->trace->links;
    *links = (MgLinks){
        .n_rows = count,
        .start = mg_store_alloc(count, sizeof(MgTime)),
        .end = mg_store_alloc(count, sizeof(MgTime)),
        .source = mg_store_alloc(count, sizeof(MgResourceId)),
        .target = mg_store_alloc(count, sizeof(MgResourceId)),
        .kind = mg_store_alloc(count, sizeof(MgKindId)),
        .track = mg_store_alloc(count, sizeof(MgStringId)),
        .fields = mg_store_alloc(count, sizeof(MgFieldsId)),
        .state = {mg_store_alloc(count, sizeof(MgRow)), mg_store_alloc(count, sizeof(MgRow))},
    };
    for (size_t row = 0; row < count; row++) {
        const MgLink *link = &builder->links.items[row];
        links->start[row] = link->start - builder->trace->origin;
        links->end[row] = link->end - builder->trace->origin;
        links->source[row] = link->source;
        links->target[row] = link->target;
        links->kind[row] = link->kind;
        links->track[row] = link->track;
        links->fields[row] = link->fields;
        /* Until the states are found, their columns hold the hints for finding them. */
        links->state[MG_LINK_SOURCE][row] = link->n_states_begun[MG_LINK_SOURCE];
        links->state[MG_LINK_TARGET][row] = link->n_states_begun[MG_LINK_TARGET];
    }
    g_clear_pointer(&builder->links.items, mg_store_free);
}

static MgRow find_next_state(const MgRecords *states, uint32_t lane, MgTime time)
{
    if (lane == MG_NONE)
        return MG_NO_STATE;
    MgRow low = states->lanes[lane].first_row;
    for (MgRow high = states->lanes[lane].end_row; low < high;) {
        const MgRow middle = low + (high - low) / 2;
        if (states->start[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < states->lanes[lane].end_row ? low : MG_NO_STATE;
}

static void attach_end(size_t end, uint32_t worker, void *data)
{
    const MgTrace *trace = data;
    const MgLinks *links = &trace->links;
    const MgResourceId *resources = end == MG_LINK_SOURCE ? links->source : links->target;
    const MgTime *times = end == MG_LINK_SOURCE ? links->start : links->end;
    MgRow *states = links->state[end];
    g_autoptr(MgStateFinder) finder = mg_state_finder_new(trace);
    g_autofree uint32_t *main_lanes = mg_tracks_dup_main_lanes(trace);
    for (MgRow row = 0; row < links->n_rows; row++) {
        const uint32_t hint = (uint32_t)states[row];
        const MgLinkEnd side = hint == MG_STATE_THAT_ENDS ? MG_LINK_TARGET
                               : hint >= MG_NEXT_STATE    ? MG_LINK_SOURCE
                                                          : (MgLinkEnd)end;
        states[row] = hint == MG_NEXT_STATE
                          ? find_next_state(&trace->records[MG_RECORD_STATE],
                                            main_lanes[resources[row]], times[row])
                          : MG_NO_STATE;
        if (states[row] == MG_NO_STATE)
            states[row] = mg_state_finder_find(finder, resources[row], times[row], side,
                                               hint < MG_NEXT_STATE ? hint : 0);
    }
}

void mg_builder_attach_links(MgBuilder *builder)
{
    if (builder->trace->links.n_rows > 0)
        mg_parallel_for(MG_N_LINK_ENDS, attach_end, builder->trace);
}

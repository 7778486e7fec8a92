/* Puts the links in columns, and finds the state at each of their ends. */
#include "trace/mg-builder-private.h"

#include "base/mg-parallel.h"
#include "base/mg-store.h"
#include "trace/mg-state-finder.h"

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
        links->state[MG_LINK_SOURCE][row] = link->hints[MG_LINK_SOURCE];
        links->state[MG_LINK_TARGET][row] = link->hints[MG_LINK_TARGET];
    }
    g_clear_pointer(&builder->links.items, mg_store_free);
}

static void attach_end(size_t end, uint32_t worker, void *data)
{
    const MgTrace *trace = data;
    const MgLinks *links = &trace->links;
    const MgResourceId *resources = end == MG_LINK_SOURCE ? links->source : links->target;
    const MgTime *times = end == MG_LINK_SOURCE ? links->start : links->end;
    MgRow *states = links->state[end];
    g_autoptr(MgStateFinder) finder = mg_state_finder_new(trace);
    for (MgRow row = 0; row < links->n_rows; row++)
        states[row] = mg_state_finder_find(finder, resources[row], times[row], (MgLinkEnd)end,
                                           (MgStateHint)states[row]);
}

void mg_builder_attach_links(MgBuilder *builder)
{
    if (builder->trace->links.n_rows > 0)
        mg_parallel_for(MG_N_LINK_ENDS, attach_end, builder->trace);
}

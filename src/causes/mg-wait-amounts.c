#include "causes/mg-wait-amounts.h"

/* Data that scripts read, so not translated. The patterns are in the order of MgWaitPattern, and
 * time that waits for nobody is work. */
static const MgOwnKind waiting_kinds[] = {
    {"working", 0x56B4E9},       {"late-sender", 0xD55E00},
    {"late-receiver", 0xCC79A7}, {"collective", 0xE69F00},
    {"lock", 0x882255},          {"wake-up", 0xCC6677},
    {"child", 0x997700},         {"outside", 0x999933},
    {"transfer", 0x009E73},      {NULL},
};

G_STATIC_ASSERT(G_N_ELEMENTS(waiting_kinds) == MG_N_WAIT_PATTERNS + 2);

static void give_waiting(const void *data, MgResourceId resource, MgAmountFunc add, void *sink)
{
    const MgGraph *graph = data;
    if (graph->actor_by_resource[resource] == MG_NONE)
        return;
    const MgActor *actor = &graph->actors[graph->actor_by_resource[resource]];
    const MgKindId own = mg_strings_count(&graph->trace->kinds);
    for (MgStopId id = actor->first_stop + 1; id < actor->end_stop; id++) {
        const MgStop *stop = &graph->stops[id];
        const MgTime release = mg_stop_get_release(graph, stop);
        add(sink, own + MG_WAIT_NONE, stop[-1].end, stop->start, 1);
        add(sink, own + stop->pattern, stop->start, release, 1);
        add(sink, own + MG_N_WAIT_PATTERNS, release, stop->end, 1);
    }
}

MgAmountSource mg_graph_get_waiting_amounts(const MgGraph *graph)
{
    return (MgAmountSource){give_waiting, graph, waiting_kinds};
}

static void give_delays(const void *data, MgResourceId resource, MgAmountFunc add, void *sink)
{
    const MgWaits *waits = data;
    const MgGraph *graph = waits->graph;
    const MgActorId actor = graph->actor_by_resource[resource];
    if (actor == MG_NONE)
        return;
    const MgKindId computing = mg_strings_find(
        &graph->trace->kinds, mg_span(mg_trace_get_work_name(graph->trace, MG_NO_KIND)));
    const MgKindId no_kind =
        computing != MG_NONE ? computing : mg_strings_count(&graph->trace->kinds);
    for (size_t i = waits->first_delay[actor]; i < waits->first_delay[actor + 1]; i++) {
        const MgDelay *delay = &waits->delays.items[i];
        const MgTime end = MAX(delay->span.to, MIN(delay->span.from + 1, graph->trace->duration));
        const MgTime start = MIN(delay->span.from, end - 1);
        add(sink, delay->kind != MG_NO_KIND ? delay->kind : no_kind, start, end,
            (double)delay->cost / (double)(end - start));
    }
}

MgAmountSource mg_waits_get_delay_amounts(const MgWaits *waits)
{
    static const MgOwnKind kinds[] = {{"computing", MG_NONE}, {NULL}};
    return (MgAmountSource){give_delays, waits, kinds};
}

#include "causes/mg-graph.h"

#include "base/mg-store.h"

void mg_graph_free(MgGraph *graph)
{
    mg_trace_unref(graph->trace);
    g_clear_pointer(&graph->processes, mg_processes_free);
    g_free(graph->actors);
    g_free(graph->is_stop_kind);
    g_free(graph->actor_by_resource);
    mg_store_free(graph->stops);
    mg_store_free(graph->dependencies);
    mg_store_free(graph->order);
    g_free(graph);
}

MgStopId mg_actor_find_stop(const MgGraph *graph, const MgActor *actor, MgTime time)
{
    g_return_val_if_fail(graph != NULL && actor != NULL, MG_NONE);
    MgStopId low = actor->first_stop;
    for (MgStopId high = actor->end_stop - 1; low < high;) {
        const MgStopId middle = low + (high - low) / 2;
        if (graph->stops[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const char *mg_wait_pattern_get_name(MgWaitPattern pattern)
{
    static const char *const names[MG_N_WAIT_PATTERNS] = {
        "none", "late-sender", "late-receiver", "collective",
        "lock", "wake-up",     "child",         "outside"};
    g_return_val_if_fail(pattern < MG_N_WAIT_PATTERNS, NULL);
    return names[pattern];
}

const char *mg_trace_get_work_name(const MgTrace *trace, MgKindId kind)
{
    g_return_val_if_fail(trace != NULL, NULL);
    return kind == MG_NO_KIND ? "computing" : mg_strings_get(&trace->kinds, kind);
}

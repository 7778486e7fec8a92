#include "causes/mg-graph-sources.h"

#include "base/mg-i18n.h"
#include "causes/linux/mg-linux-sources.h"
#include "derive/mg-activity.h"

MgGraph *mg_graph_new(MgTrace *trace, const char *const *wait_kinds, MgProgress *progress,
                      GError **error)
{
    g_return_val_if_fail(trace != NULL, NULL);
    mg_progress_begin(progress, _("Finding who waits for whom"));
    g_autoptr(MgWeaver) weaver = mg_weaver_new(trace);
    g_autoptr(MgProcesses) processes = NULL;
    if (mg_kernel_was_traced(trace) && mg_kernel_saw_switches(trace)) {
        g_autoptr(MgCallFacts) facts = mg_call_facts_new(trace);
        mg_weave_wake_ups(facts, weaver);
    } else if (mg_trace_find_call_source(trace) == MG_CALLS_FROM_STRACE) {
        g_autoptr(MgCallFacts) facts = mg_call_facts_new(trace);
        processes = mg_processes_new(facts);
        mg_weave_processes(facts, processes, wait_kinds, weaver);
    } else if (!mg_kernel_was_traced(trace)) {
        g_auto(MgCallStops) calls = {0};
        mg_call_stops_init(&calls, trace, weaver, wait_kinds);
        mg_weave_links(&calls);
        mg_weave_collectives(&calls);
        mg_weave_pytorch(trace, weaver);
    }
    MgGraph *graph = mg_weaver_finish(weaver, progress, error);
    if (graph != NULL)
        graph->processes = g_steal_pointer(&processes);
    return graph;
}

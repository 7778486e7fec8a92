#include "causes/mg-graph-sources.h"

#include "base/mg-i18n.h"
#include "derive/mg-activity.h"

MgGraph *mg_graph_new(MgTrace *trace, const char *const *wait_kinds, MgProgress *progress,
                      GError **error)
{
    g_return_val_if_fail(trace != NULL, NULL);
    mg_progress_begin(progress, _("Finding who waits for whom"));
    g_autoptr(MgWeaver) weaver = mg_weaver_new(trace);
    if (!mg_kernel_was_traced(trace)) {
        g_auto(MgCallStops) calls = {0};
        mg_call_stops_init(&calls, trace, weaver, wait_kinds);
        mg_weave_links(&calls);
        mg_weave_collectives(&calls);
        mg_weave_pytorch(trace, weaver);
    }
    return mg_weaver_finish(weaver, progress, error);
}

#include "study/results/mg-latency-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "compare/mg-cutter.h"
#include "derive/mg-calls.h"
#include "derive/mg-estimates.h"
#include "study/results/mg-zoom-results.h"

static bool refuse(const MgTrace *trace, GError **error)
{
    for (size_t i = 0; i < trace->repairs.length; i++) {
        const MgRepairSort *sort = trace->repairs.items[i].sort;
        if (strcmp(sort->id, mg_repair_missing_program.id) == 0 ||
            strcmp(sort->id, mg_repair_movable_program.id) == 0)
            return mg_fail(error, MG_ERROR_INPUT, "%s: %s", trace->name, _(sort->message));
    }
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no user stacks on kernel events. Record with LTTng’s callstack-user "
                     "context, or with perf record -g on tracepoints."),
                   trace->name);
}

static void *compute_latency(const MgInputs *inputs, GError **error)
{
    MgTrace *trace = mg_get_trace(inputs);
    if (mg_strings_find(&trace->strings, mg_span(MG_CONSERVATIVE_TRACK)) == MG_NONE) {
        refuse(trace, error);
        return NULL;
    }
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &mg_get_zoom(inputs)->scope);
    mg_scope_filter(&scope, trace, mg_get_texts(inputs, &mg_resource_setting),
                    mg_get_texts(inputs, &mg_hide_resource_setting));
    const MgTracePart bounds[MG_N_GROUPS] = {{trace, scope, MG_CONSERVATIVE_TRACK},
                                             {trace, scope, MG_AGGRESSIVE_TRACK}};
    g_autoptr(MgExecutions) executions = mg_executions_new(
        bounds, MG_N_GROUPS, &(MgDefinition){MG_EXECUTION_TRACE}, inputs->progress, error);
    g_autoptr(MgGroups) groups =
        executions != NULL ? mg_groups_new(executions, (const char *[]){NULL, NULL}) : NULL;
    return groups != NULL ? mg_difference_new(groups) : NULL;
}

const MgResultType mg_latency_result = {
    "latency",
    .reads = {{&mg_trace_result, &mg_zoom_result},
              {&mg_resource_setting, &mg_hide_resource_setting}},
    .compute = compute_latency,
    .free = (GDestroyNotify)mg_difference_unref,
};

#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "derive/mg-calls.h"
#include "derive/mg-estimates.h"
#include "report/mg-compare-report.h"
#include "workspace/mg-comparison.h"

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

static bool run_latency(MgRun *run, GError **error)
{
    if (!mg_run_load(run, error))
        return false;
    if (mg_strings_find(&run->trace->strings, mg_span(MG_CONSERVATIVE_TRACK)) == MG_NONE)
        return refuse(run->trace, error);
    MgTracePart bounds[] = {
        mg_choices_make_source(run->choices, run->trace, &run->choices->model.scope), {0}};
    bounds[1] = bounds[0];
    bounds[0].track = MG_CONSERVATIVE_TRACK;
    bounds[1].track = MG_AGGRESSIVE_TRACK;
    g_autoptr(MgExecutions) executions = mg_executions_new(
        bounds, G_N_ELEMENTS(bounds), &(MgDefinition){MG_EXECUTION_TRACE}, run->progress, error);
    mg_scope_clear(&bounds->scope);
    if (executions == NULL || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    g_autoptr(MgGroups) groups = mg_groups_new(executions, (const char *[]){NULL, NULL}, true);
    g_autoptr(MgDifference) difference = mg_difference_new(groups);
    mg_report_latency(run->writer, difference);
    return true;
}

const MgCommand mg_latency_command = {
    "latency", N_("Estimate the time in each call path from the stacks on kernel events"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_CALLS, run_latency};

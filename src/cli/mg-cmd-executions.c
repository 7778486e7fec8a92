#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-compare-report.h"

static bool run_executions(MgRun *run, GError **error)
{
    const char *filter = run->arguments.filter;
    g_autoptr(MgExecutions) executions = mg_run_find_executions(run, error);
    if (executions == NULL || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    g_autoptr(MgGroups) groups =
        filter != NULL ? mg_groups_new(executions, (const char *[]){filter, "none"}, false) : NULL;
    mg_report_executions(run->writer, executions,
                         groups != NULL ? groups->members[MG_GROUP_A] : NULL);
    return true;
}

const MgCommand mg_executions_command = {
    "executions", N_("List the runs of a task, such as the calls of a function"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_CALLS | MG_TAKES_EXECUTIONS | MG_TAKES_FILTER,
    run_executions};

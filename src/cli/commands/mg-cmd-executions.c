#include "cli/mg-comparing.h"
#include "report/tables/mg-execution-tables.h"

static bool run_executions(MgInvocation *invocation, GError **error)
{
    const MgGroups *filtered =
        mg_invocation_load(invocation, error) && mg_check_track(invocation, error)
            ? mg_inputs_need(&invocation->inputs, &mg_filtered_result, error)
            : NULL;
    if (filtered == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    mg_report(invocation->writer, &mg_executions_table, filtered);
    return true;
}

const MgCommand mg_executions_command = {
    "executions",
    N_("List the runs of a task, such as the calls of a function"),
    &mg_executions_table,
    .ignores.settings = {&mg_a_setting, &mg_b_setting, &mg_invert_setting,
                         &mg_fold_recursion_setting},
    .check = mg_check_definition,
    .run = run_executions,
};

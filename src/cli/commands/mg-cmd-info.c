#include "cli/mg-invocation.h"
#include "report/tables/mg-record-tables.h"

static bool run_info(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    /* Where the repairs are printed for people, no warning need repeat them. */
    const bool shows_repairs = mg_invocation_get_format(invocation) == MG_WRITE_TEXT &&
                               !mg_was_typed(invocation, &mg_output_setting);
    if (!mg_invocation_read(invocation, !shows_repairs, error) ||
        !mg_invocation_begin_report(invocation, error))
        return false;
    mg_put_trace_facts(invocation->writer, mg_get_trace(first), &mg_get_zoom(first)->scope);
    mg_report_rows(invocation->writer, &mg_repairs_table, mg_get_trace(first));
    return true;
}

const MgCommand mg_info_command = {
    "info",
    N_("Say what a trace holds, and what had to be repaired"),
    .run = run_info,
};

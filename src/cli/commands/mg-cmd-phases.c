#include "cli/mg-invocation.h"
#include "report/tables/mg-phase-tables.h"

/* CSV holds one table, the windows; text has those only with --all. */
static bool run_phases(MgInvocation *invocation, GError **error)
{
    const MgPhases *phases = mg_invocation_need(invocation, &mg_phases_result, error);
    if (phases == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    const MgWriteFormat format = mg_invocation_get_format(invocation);
    if (format != MG_WRITE_CSV) {
        mg_report(invocation->writer, &mg_phases_table, phases);
        mg_report_rows(invocation->writer, &mg_outliers_table, phases);
    }
    if (format == MG_WRITE_JSON)
        mg_report_rows(invocation->writer, &mg_phase_map_table, phases);
    if (format != MG_WRITE_TEXT || mg_was_typed(invocation, &mg_all_setting))
        mg_report_rows(invocation->writer, &mg_phase_windows_table, phases);
    return true;
}

const MgCommand mg_phases_command = {
    "phases",
    N_("Find the phases of a program, and the windows that fit none"),
    &mg_phases_table,
    .run = run_phases,
};

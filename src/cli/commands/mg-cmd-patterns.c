#include "cli/mg-comparing.h"
#include "report/tables/mg-pattern-tables.h"
#include "study/results/mg-phase-results.h"

/* CSV holds one table, the clusters. */
static bool run_patterns(MgInvocation *invocation, GError **error)
{
    const MgCallPatterns *patterns = mg_invocation_need(invocation, &mg_patterns_result, error);
    const bool uses_track = mg_get_executions(&invocation->inputs) != NULL;
    if (patterns == NULL || (uses_track && !mg_check_track(invocation, error)) ||
        !mg_invocation_begin_report(invocation, error))
        return false;
    const MgWriteFormat format = mg_invocation_get_format(invocation);
    if (format != MG_WRITE_CSV)
        mg_report(invocation->writer, &mg_patterns_table, patterns);
    mg_report_rows(invocation->writer, &mg_pattern_clusters_table, patterns);
    if (format == MG_WRITE_JSON)
        mg_report_rows(invocation->writer, &mg_rewritten_table, patterns);
    return true;
}

const MgCommand mg_patterns_command = {
    "patterns",
    N_("Cluster requests or executions by their patterns of system calls"),
    &mg_patterns_table,
    .ignores = {{&mg_phases_result},
                {&mg_a_setting, &mg_b_setting, &mg_filter_setting, &mg_invert_setting,
                 &mg_fold_recursion_setting}},
    .check = mg_check_definition,
    .run = run_patterns,
};

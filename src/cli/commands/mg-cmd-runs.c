#include "cli/mg-comparing.h"
#include "report/tables/mg-series-tables.h"

static bool run_runs(MgInvocation *invocation, GError **error)
{
    const MgRunSeries *series = mg_inputs_need(&invocation->inputs, &mg_series_result, error);
    if (series == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    mg_warn_of_batch(invocation, &mg_batch_digests_result);
    mg_report(invocation->writer, &mg_series_table, series);
    return true;
}

const MgCommand mg_runs_command = {
    "runs",
    N_("Follow a series of runs: how it scales, or where it changed"),
    &mg_series_table,
    .operands = MG_TAKES_RUNS,
    .check = mg_take_series,
    .run = run_runs,
};

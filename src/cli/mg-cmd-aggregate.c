#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-model-report.h"

static bool run_aggregate(MgRun *run, GError **error)
{
    g_autoptr(MgPartition) partition = mg_run_solve(run, error);
    if (partition == NULL || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_partition(run->writer, run->quality, partition, run->arguments.with_shares);
    return true;
}

const MgCommand mg_aggregate_command = {
    "aggregate", N_("List the best aggregates for one value of p"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_MODEL | MG_TAKES_P | MG_TAKES_SHARES, run_aggregate};

#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-stats-report.h"

static bool run_stats(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_autoptr(MgStats) stats =
        mg_run_load(run, error)
            ? mg_stats_new(run->trace, &run->choices->model, run->progress, error)
            : NULL;
    if (stats == NULL || !mg_run_begin_report(run, arguments->output, error))
        return false;
    const MgScope *scope = &run->choices->model.scope;
    mg_writer_put(run->writer, (MgName){"measure"}, MG_TEXT(mg_measure_get_name(stats->measure)));
    mg_writer_put(run->writer, (MgName){"origin_ns"}, MG_TIME(run->trace->origin));
    mg_writer_put(run->writer, (MgName){"from_ns"}, MG_TIME(scope->from));
    mg_writer_put(run->writer, (MgName){"to_ns"}, MG_TIME(mg_scope_get_end(scope, run->trace)));
    for (MgStatsTable table = 0; table < MG_N_STATS_TABLES; table++) {
        if (mg_arguments_want_table(arguments, table))
            mg_report_stats(run->writer, stats, table, arguments->order, false);
    }
    return true;
}

const MgCommand mg_stats_command = {
    "stats", N_("Give times, counts and percentiles by kind and by resource"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_MODEL | MG_TAKES_STATS, run_stats};

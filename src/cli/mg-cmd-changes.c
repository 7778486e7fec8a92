#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-compare-report.h"

static bool run_changes(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    if (run->choices->other_paths == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name the two runs to compare."));
    g_autoptr(MgModel) a_whole = NULL;
    g_autoptr(MgModel) b_whole = NULL;
    if (!mg_run_align(run, &a_whole, &b_whole, error))
        return false;
    g_autoptr(MgRunChanges) changes = mg_run_changes_new(
        &(MgRunPair){a_whole, b_whole, false, run->choices->compare.alignment},
        (const MgModelOptions *[]){&run->choices->model, &run->other->choices->model},
        run->progress, error);
    if (changes == NULL || !mg_run_begin_report(run, arguments->output, error))
        return false;
    mg_writer_put(run->writer, (MgName){"measure"}, MG_TEXT(mg_measure_get_name(changes->measure)));
    mg_writer_put(run->writer, (MgName){"a_duration_ns", N_("A lasts")},
                  MG_TIME(run->trace->duration));
    mg_writer_put(run->writer, (MgName){"b_duration_ns", N_("B lasts")},
                  MG_TIME(run->other->trace->duration));
    mg_writer_put(run->writer, (MgName){"a_resources", N_("Resources in A")},
                  MG_INTEGER(changes->n_resources[0]));
    mg_writer_put(run->writer, (MgName){"b_resources", N_("Resources in B")},
                  MG_INTEGER(changes->n_resources[1]));
    for (MgStatsTable table = 0; table < MG_N_STATS_TABLES; table++) {
        if (mg_arguments_want_table(arguments, table))
            mg_report_run_changes(run->writer, changes, table);
    }
    return true;
}

const MgCommand mg_changes_command = {
    "changes", N_("Rank what changed between two runs, by kind and by resource"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_MODEL | MG_TAKES_TWO_RUNS | MG_TAKES_TABLE,
    run_changes};

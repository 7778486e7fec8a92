#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-model-report.h"

static bool run_levels(MgRun *run, GError **error)
{
    if (!mg_run_tabulate(run, error))
        return false;
    g_autoptr(MgSolver) solver = mg_solver_new(run->quality);
    g_autoptr(MgLevels) levels = mg_levels_new(solver, false, run->progress);
    if (!mg_progress_check(run->progress, error) ||
        !mg_levels_complete(levels, solver, run->arguments.max_levels, run->progress, error))
        return false;
    /* Whoever asks for N levels wants to see N. */
    run->arguments.shows_all_rows |= run->arguments.max_levels < UINT32_MAX;
    if (!mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_levels(run->writer, levels, run->arguments.max_levels);
    return true;
}

const MgCommand mg_levels_command = {
    "levels", N_("List the levels of detail, coarsest first, with their ranges of p"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_MODEL | MG_TAKES_LEVEL_COUNT, run_levels};

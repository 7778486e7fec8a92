#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-phases-report.h"
#include "workspace/mg-phase-choices.h"

MgPhases *mg_run_find_phases(MgRun *run, GError **error)
{
    return mg_run_load_range(run, error)
               ? mg_choices_find_phases(run->choices, run->trace, run->progress, error)
               : NULL;
}

static bool run_phases(MgRun *run, GError **error)
{
    g_autoptr(MgPhases) phases = mg_run_find_phases(run, error);
    if (phases == NULL || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_phases(run->writer, phases, run->arguments.shows_all_rows);
    return true;
}

const MgCommand mg_phases_command = {
    "phases", N_("Find the phases of a program, and the windows that fit none"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_PHASES, run_phases};

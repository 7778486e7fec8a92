#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-trace-report.h"

static bool run_info(MgRun *run, GError **error)
{
    run->reports_repairs =
        run->arguments.write_format == MG_WRITE_TEXT && run->arguments.output == NULL;
    if (!mg_run_load(run, error) || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_info(run->writer, run->trace, &run->choices->model.scope);
    return true;
}

const MgCommand mg_info_command = {"info",
                                   N_("Say what a trace holds, and what had to be repaired"),
                                   MG_TAKES_REPORT | MG_TAKES_TEXT, run_info};

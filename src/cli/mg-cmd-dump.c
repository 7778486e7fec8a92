#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-trace-report.h"

static bool run_dump(MgRun *run, GError **error)
{
    if (!mg_run_load(run, error) || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_records(run->writer, run->trace, run->arguments.model.from, mg_run_get_end(run));
    return true;
}

const MgCommand mg_dump_command = {"dump", N_("List every record as CSV"), MG_TAKES_REPORT,
                                   run_dump};

#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-findings-report.h"

static bool run_findings(MgRun *run, GError **error)
{
    g_autoptr(MgFindings) findings =
        mg_run_slice(run, error) ? mg_findings_new(run->model, run->progress, error) : NULL;
    if (findings == NULL || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_findings(run->writer, findings);
    return true;
}

const MgCommand mg_findings_command = {
    "findings", N_("Say what stands out, where and when, best first"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_MODEL | MG_TAKES_TIDYING, run_findings};

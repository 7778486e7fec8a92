#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-model-report.h"

static bool run_model(MgRun *run, GError **error)
{
    if (!mg_run_slice(run, error) || !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_model(run->writer, run->model);
    return true;
}

const MgCommand mg_model_command = {"model",
                                    N_("Write the amount per resource, kind and slice as CSV"),
                                    MG_TAKES_REPORT | MG_TAKES_MODEL, run_model};

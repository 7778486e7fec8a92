#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-trace-report.h"

static bool run_dump(MgRun *run, GError **error)
{
    g_autoptr(MgSearch) search = NULL;
    if (!mg_run_load(run, error) || !mg_run_search(run, &search, error) ||
        !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    MgModelOptions *options = &run->choices->model;
    mg_scope_filter(&options->scope, run->trace, options->resources, options->hidden_resources);
    mg_report_records(run->writer, run->trace, &options->scope, search);
    return true;
}

const MgCommand mg_dump_command = {"dump", N_("List every record as CSV"),
                                   MG_TAKES_REPORT | MG_TAKES_RECORDS, run_dump};

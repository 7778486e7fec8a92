#include "cli/mg-invocation.h"

#include "draw/share/mg-web-page.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-finding-results.h"

static bool check_report(MgInvocation *invocation, GError **error)
{
    return mg_is_set(&invocation->inputs, &mg_output_setting) ||
           mg_fail(error, MG_ERROR_USAGE, _("Name the file to write, as in -o report.html."));
}

static bool run_report(MgInvocation *invocation, GError **error)
{
    return mg_invocation_load_as_window(invocation, error) &&
           mg_web_page_write(&invocation->inputs,
                             mg_get_text(&invocation->inputs, &mg_output_setting), error);
}

const MgCommand mg_report_command = {
    "report",
    N_("Write findings, pictures and tables as one web page"),
    .reads.results = {&mg_findings_result, &mg_aggregates_result},
    .ignores.settings = {&mg_csv_setting, &mg_all_setting},
    .operands = MG_TAKES_RUNS,
    .check = check_report,
    .run = run_report,
};

#include "cli/mg-invocation.h"

#include "draw/share/mg-workspace-bundle.h"
#include "study/results/mg-aggregate-results.h"

static bool check_bundle(MgInvocation *invocation, GError **error)
{
    return mg_is_set(&invocation->inputs, &mg_output_setting) ||
           mg_fail(error, MG_ERROR_USAGE, _("Name the file to write, as in -o part.zip."));
}

static bool run_bundle(MgInvocation *invocation, GError **error)
{
    return mg_invocation_load_as_window(invocation, error) &&
           mg_workspace_bundle_write(&invocation->inputs,
                                     mg_get_text(&invocation->inputs, &mg_output_setting), error);
}

const MgCommand mg_bundle_command = {
    "bundle",
    N_("Pack a workspace with the part of the trace that it shows"),
    .reads.results = {&mg_aggregates_result},
    .ignores.settings = {&mg_csv_setting, &mg_all_setting},
    .check = check_bundle,
    .run = run_bundle,
};

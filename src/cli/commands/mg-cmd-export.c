#include "cli/mg-comparing.h"
#include "report/mg-pprof-export.h"
#include "report/mg-trace-event-export.h"

static const MgSetting pprof_setting = {
    "pprof", MG_SETTING_SWITCH,
    .help = N_("Write the call tree as pprof, as for a name that ends in .pprof or .pb.gz")};

static bool wants_pprof(const MgInputs *inputs)
{
    const char *path = mg_get_text(inputs, &mg_output_setting);
    return mg_get_switch(inputs, &pprof_setting) || g_str_has_suffix(path, ".pprof") ||
           g_str_has_suffix(path, ".pb.gz") || g_str_has_suffix(path, ".pb");
}

static bool check_export(MgInvocation *invocation, GError **error)
{
    if (mg_get_text(&invocation->inputs, &mg_output_setting) == NULL)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Name the file to write, as in -o part.json or -o calls.pb.gz."));
    return mg_check_definition(invocation, error);
}

static bool run_export(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const char *path = mg_get_text(first, &mg_output_setting);
    if (!mg_invocation_load(invocation, error))
        return false;
    if (!wants_pprof(first)) {
        const MgRecordSet *set = mg_invocation_need(invocation, &mg_record_set_result, error);
        return set != NULL && mg_export_trace_events(set, false, path, first->progress, error);
    }
    /* Unless it is given groups, a run is one group. */
    if (!mg_is_set(first, &mg_a_setting) && !mg_is_set(first, &mg_b_setting))
        mg_study_set_text(first->study, &mg_b_setting, "none", NULL);
    const MgDifference *difference = mg_need_difference(invocation, error);
    return difference != NULL && mg_export_pprof(difference, path, error);
}

const MgCommand mg_export_command = {
    "export",
    N_("Write records as Trace Event JSON, or a call tree as pprof"),
    .reads = {{&mg_record_set_result, &mg_difference_result}, {&pprof_setting}},
    .ignores.settings = {&mg_filter_setting, &mg_csv_setting, &mg_all_setting},
    .check = check_export,
    .run = run_export,
};

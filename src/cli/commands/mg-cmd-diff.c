#include "base/mg-text.h"
#include "cli/mg-comparing.h"
#include "report/mg-describe-comparison.h"
#include "report/tables/mg-execution-tables.h"

static const MgSetting folded_setting = {
    "folded", MG_SETTING_SWITCH,
    .help = N_("Print folded stacks, with the self time in A and in B")};

static const MgSetting fail_above_setting = {
    "fail-above", MG_SETTING_SHARE, N_("PERCENT"),
    N_("Exit with 3 if a path adds more than this to an execution, as in 10%")};

static char *find_fault(const MgDifference *difference, double allowed_growth)
{
    const MgPathId path = mg_difference_find_regression(difference, allowed_growth);
    if (path == MG_NONE)
        return NULL;
    const double mean = difference->means[MG_GROUP_A][MG_ROOT_PATH].means[MG_COST_TOTAL];
    g_autofree char *frame = mg_describe_frame(difference, path, MG_COST_TOTAL);
    g_autofree char *growth =
        mg_describe_ratio(mean, mean + mg_difference_get_change(difference, path, MG_COST_TOTAL));
    return g_strdup_printf(_("regression: %s; %s on an execution"), frame, growth);
}

static bool check_diff(MgInvocation *invocation, GError **error)
{
    if (mg_was_typed(invocation, &folded_setting) &&
        mg_invocation_get_format(invocation) != MG_WRITE_TEXT)
        return mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json, --csv and --folded."));
    return mg_check_at_most_two_runs(invocation, error) && mg_check_definition(invocation, error);
}

static bool run_diff(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const bool judges = mg_was_typed(invocation, &fail_above_setting);
    const MgDifference *difference =
        mg_invocation_load(invocation, error) ? mg_need_difference(invocation, error) : NULL;
    if (difference == NULL)
        return false;
    if (judges && !mg_difference_has_both(difference))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s gives only one group, so --fail-above has nothing to judge. Name a "
                         "second trace, or use --a and --b."),
                       mg_get_trace(first)->name);
    if (judges)
        invocation->verdict = find_fault(difference, mg_get_number(first, &fail_above_setting));
    if (mg_was_typed(invocation, &folded_setting))
        return mg_write_folded(difference, mg_get_text(first, &mg_output_setting), error);
    if (!mg_invocation_begin_report(invocation, error))
        return false;
    if (judges)
        mg_writer_put(invocation->writer, (MgName){"regression"},
                      mg_value_from_text(invocation->verdict));
    mg_report(invocation->writer, &mg_paths_table, difference);
    return true;
}

const MgCommand mg_diff_command = {
    "diff",
    N_("Rank the call paths that differ between two runs or groups"),
    &mg_paths_table,
    .reads.settings = {&mg_stretch_setting, &mg_shift_setting, &mg_against_setting,
                       &mg_against_resource_setting, &folded_setting, &fail_above_setting},
    .ignores.settings = {&mg_filter_setting},
    .operands = MG_TAKES_RUNS,
    .check = check_diff,
    .run = run_diff,
};

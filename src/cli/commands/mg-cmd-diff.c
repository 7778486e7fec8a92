#include "base/mg-text.h"
#include "cli/mg-comparing.h"
#include "cli/mg-terminal.h"
#include "draw/views/mg-flame-views.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"
#include "report/mg-markdown.h"
#include "report/tables/mg-execution-tables.h"
#include "report/tables/mg-function-tables.h"
#include "study/mg-batch.h"

#include <gio/gio.h>
#include <math.h>

#define FLAME_WIDTH 1000
#define FLAME_HEIGHT 700

static const MgSetting folded_setting = {
    "folded", MG_SETTING_SWITCH,
    .help = N_("Print folded stacks, with the self time in A and in B")};

static const MgSetting fail_above_setting = {
    "fail-above", MG_SETTING_SHARE, N_("PERCENT"),
    N_("Exit with 3 if a function adds more than this to an execution, as in 10%")};

static const MgSetting by_setting = {"by", MG_SETTING_WORD, N_("TABLE"),
                                     N_("Give only the table by path, or by function"),
                                     .words = (const char *const[]){"path", "function", NULL}};

static const MgSetting markdown_setting = {"markdown", MG_SETTING_PATH, N_("FILE"),
                                           N_("Also write a summary for a pull request")};

static const MgSetting flame_setting = {"flame", MG_SETTING_PATH, N_("FILE"),
                                        N_("Also draw the flame graph, as PNG, SVG or PDF")};

static char *find_faulty_path(const MgDifference *difference, double allowed_growth)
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

/* Among runs only the functions are judged: each further list would add to the chance of a false
 * alarm. `functions` may be NULL. */
static char *find_fault(const MgDifference *difference, const MgFunctions *functions,
                        double allowed_growth)
{
    char *fault =
        !difference->noise.is_by_run ? find_faulty_path(difference, allowed_growth) : NULL;
    if (fault != NULL || functions == NULL)
        return fault;
    MgCost cost = MG_COST_SELF;
    const MgStringId name = mg_functions_find_regression(functions, allowed_growth, &cost);
    return name != MG_NONE ? mg_describe_regression(functions, name, cost) : NULL;
}

static bool check_diff(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const char *flame = mg_get_text(first, &flame_setting);
    if (mg_was_typed(invocation, &folded_setting) &&
        mg_invocation_get_format(invocation) != MG_WRITE_TEXT)
        return mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json, --csv and --folded."));
    if (mg_was_typed(invocation, &mg_against_setting) &&
        (mg_get_count(first, &by_setting) > 0 || mg_was_typed(invocation, &mg_around_setting) ||
         mg_was_typed(invocation, &markdown_setting)))
        return mg_fail(
            error, MG_ERROR_USAGE,
            _("--against compares paths, so it takes no --by function, --around or --markdown."));
    if (mg_was_typed(invocation, &mg_around_setting) &&
        mg_invocation_get_format(invocation) == MG_WRITE_CSV)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--around gives several tables, and CSV holds one. Use --json."));
    return mg_take_groups_of_runs(invocation, error) &&
           mg_check_at_most_two_runs(invocation, error) && mg_check_definition(invocation, error) &&
           (flame == NULL || mg_figure_check_path(flame, error)) &&
           mg_study_check_spares(first->study, flame, error) &&
           mg_study_check_spares(first->study, mg_get_text(first, &markdown_setting), error);
}

static bool write_files(const MgInvocation *invocation, const MgFunctions *functions,
                        GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const char *flame = mg_get_text(first, &flame_setting);
    const char *markdown = mg_get_text(first, &markdown_setting);
    g_auto(MgFigure) figure = {
        .theme = &mg_light_theme, .width = FLAME_WIDTH, .height = FLAME_HEIGHT, .may_shrink = true};
    if (flame != NULL &&
        !mg_view_save(functions != NULL ? &mg_flame_view : &mg_selection_flame_view, first->study,
                      0, &figure, flame, first->progress, error))
        return false;
    if (markdown == NULL)
        return true;
    g_autofree char *folder_path = g_path_get_dirname(markdown);
    g_autoptr(GFile) folder = g_file_new_for_path(folder_path);
    g_autoptr(GFile) picture = flame != NULL ? g_file_new_for_path(flame) : NULL;
    g_autofree char *link = picture != NULL ? g_file_get_relative_path(folder, picture) : NULL;
    const double share = mg_was_typed(invocation, &fail_above_setting)
                             ? mg_get_number(first, &fail_above_setting)
                             : NAN;
    return mg_markdown_write(
        &(MgMarkdownSummary){functions, share, invocation->verdict != NULL, link}, markdown, error);
}

static bool find_neighbours(const MgInputs *first, GError **error)
{
    const char *asked = mg_get_text(first, &mg_around_setting);
    if (asked == NULL || asked == mg_get_chosen_function(first))
        return asked == NULL ||
               mg_study_compute(first->study, &(MgReads){{&mg_callers_result, &mg_callees_result}},
                                0, first->progress, error);
    g_autofree char *name = mg_text_dup_excerpt(mg_span(asked));
    return mg_fail(error, MG_ERROR_INPUT,
                   _("No function is called “%s”. “--by function” lists them."), name);
}

/* JSON has both tables, unless one is asked for. */
static void report(const MgInvocation *invocation, const MgDifference *difference,
                   const MgFunctions *functions)
{
    const MgInputs *first = &invocation->inputs;
    const bool is_chosen = mg_was_typed(invocation, &by_setting);
    const bool has_both = !is_chosen && mg_invocation_get_format(invocation) == MG_WRITE_JSON;
    const bool is_by_function =
        is_chosen ? mg_get_count(first, &by_setting) > 0 : difference->noise.is_by_run;
    mg_paths_table.put_facts(invocation->writer, difference);
    if (functions != NULL && (has_both || is_by_function))
        mg_report_rows(invocation->writer, &mg_functions_table, functions);
    if (has_both || !is_by_function)
        mg_report_rows(invocation->writer, &mg_paths_table, difference);
    if (mg_is_set(first, &mg_around_setting)) {
        mg_report_rows(invocation->writer, &mg_callers_table, mg_get_callers(first));
        mg_report_rows(invocation->writer, &mg_callees_table, mg_get_callees(first));
    }
}

static bool run_diff(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const bool judges = mg_was_typed(invocation, &fail_above_setting);
    const double share = mg_get_number(first, &fail_above_setting);
    const MgDifference *difference =
        mg_invocation_load(invocation, error) ? mg_need_difference(invocation, error) : NULL;
    if (difference == NULL)
        return false;
    const MgFunctions *functions = NULL;
    if (!mg_was_typed(invocation, &mg_against_setting) &&
        ((functions = mg_inputs_need(first, &mg_functions_result, error)) == NULL ||
         !find_neighbours(first, error)))
        return false;
    if (judges && !mg_difference_has_both(difference))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s gives only one group, so --fail-above has nothing to judge. Name a "
                         "second trace, or use --a and --b."),
                       mg_get_trace(first)->name);
    if (judges)
        invocation->verdict = find_fault(difference, functions, share);
    const MgMeanPair whole = mg_difference_get_pair(difference, MG_ROOT_PATH);
    const double wanted = share > 0 ? share : MG_USUAL_CHANGE;
    g_autofree char *noise = mg_describe_noise(&difference->noise, whole, wanted);
    if (judges && isnan(mg_noise_get_margin(&difference->noise, whole, MG_COST_TOTAL)) &&
        !mg_get_switch(first, &mg_quiet_setting))
        mg_terminal_say(_("warning: %s See --runs."), noise);
    if (!write_files(invocation, functions, error))
        return false;
    if (mg_was_typed(invocation, &folded_setting))
        return mg_write_folded(difference, mg_get_text(first, &mg_output_setting), error);
    if (!mg_invocation_begin_report(invocation, error))
        return false;
    if (judges)
        mg_writer_put(invocation->writer, (MgName){"regression"},
                      mg_value_from_text(invocation->verdict));
    const uint32_t needed = mg_noise_count_runs_needed(&difference->noise, whole, wanted);
    mg_writer_put(invocation->writer, (MgName){"noise", noise != NULL ? N_("Noise") : NULL},
                  mg_value_from_text(noise));
    mg_writer_put(invocation->writer, (MgName){"runs_needed"},
                  needed > 0 ? MG_INTEGER(needed) : MG_NOTHING);
    report(invocation, difference, functions);
    return true;
}

const MgCommand mg_diff_command = {
    "diff",
    N_("Rank the call paths that differ between two runs or groups"),
    &mg_paths_table,
    .reads.settings = {&mg_runs_setting, &by_setting, &mg_around_setting, &mg_stretch_setting,
                       &mg_shift_setting, &mg_against_setting, &mg_against_resource_setting,
                       &folded_setting, &fail_above_setting, &markdown_setting, &flame_setting},
    .ignores.settings = {&mg_filter_setting},
    .operands = MG_TAKES_RUNS,
    .check = check_diff,
    .run = run_diff,
};

#include "report/mg-markdown.h"

#include "base/mg-i18n.h"
#include "base/mg-output.h"
#include "base/mg-text.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"

#include <math.h>

#define MAX_ROWS 10
#define NAME_CHARACTERS 100

/* In a code span a name can be no markup, link or mention. A table's cell ends at a bar even there.
 */
static void append_code(GString *out, const char *text, bool is_cell)
{
    g_autofree char *shortened = mg_text_dup_shortened(text, NAME_CHARACTERS);
    g_autoptr(GString) code = g_string_new(g_strdelimit(shortened, "`", '\''));
    if (is_cell)
        g_string_replace(code, "|", "∣", 0);
    g_string_append_printf(out, "`%s`", code->len > 0 ? code->str : " ");
}

static void append_row(GString *out, const MgFunctions *functions, MgStringId name, MgCost cost)
{
    const MgWeightUnit unit = mg_executions_get_unit(functions->executions);
    const MgMeanPair pair = mg_functions_get_pair(functions, name);
    const bool stands_out = mg_noise_judge(&functions->noise, pair, cost) == MG_BEYOND_NOISE;
    g_autofree char *a = mg_describe_amount(pair.sides[MG_GROUP_A]->means[cost], unit);
    g_autofree char *b = mg_describe_amount(pair.sides[MG_GROUP_B]->means[cost], unit);
    g_autofree char *change = mg_describe_margin(&functions->noise, pair, cost, unit);
    g_string_append(out, "| ");
    if (name == 0)
        g_string_append(out, _("All"));
    else
        append_code(out, mg_strings_get(&functions->executions->names, name), true);
    g_string_append_printf(
        out, " | %s | %s | %s | %s%s%s |\n", a, b, change, stands_out ? "**" : "",
        mg_describe_verdict(&functions->noise, pair, cost), stands_out ? "**" : "");
}

static void append_changes(GString *out, const MgFunctions *functions)
{
    g_string_append_printf(out, "| %s | A | B | %s | %s |\n|---|--:|--:|--:|---|\n",
                           _("Function, self time"), _("Change"), _("Verdict"));
    append_row(out, functions, 0, MG_COST_TOTAL);
    size_t count = 0;
    for (size_t i = 0; i < functions->ranking.length; i++) {
        const MgStringId name = functions->ranking.items[i];
        if (mg_noise_judge(&functions->noise, mg_functions_get_pair(functions, name),
                           MG_COST_SELF) != MG_WITHIN_NOISE &&
            count++ < MAX_ROWS)
            append_row(out, functions, name, MG_COST_SELF);
    }
    const size_t n_left = functions->ranking.length - count;
    g_string_append_c(out, '\n');
    if (count > MAX_ROWS)
        g_string_append_printf(out,
                               ngettext("%zu smaller change is not shown.\n",
                                        "%zu smaller changes are not shown.\n", count - MAX_ROWS),
                               count - MAX_ROWS);
    if (n_left > 0)
        g_string_append_printf(out,
                               ngettext("The self time of %zu function is within the noise.\n",
                                        "The self times of %zu functions are within the noise.\n",
                                        n_left),
                               n_left);
}

static void append_renames(GString *out, const MgFunctions *functions)
{
    size_t count = 0;
    for (size_t i = 0; i < functions->ranking.length; i++) {
        const char *name =
            mg_strings_get(&functions->executions->names, functions->ranking.items[i]);
        const char *former = mg_executions_get_former_name(functions->executions, name);
        if (former == NULL || count++ > MAX_ROWS)
            continue;
        g_string_append(out, count == 1 ? _("Renamed: ") : ", ");
        if (count > MAX_ROWS) {
            g_string_append(out, "…");
            continue;
        }
        append_code(out, former, false);
        append_code(g_string_append(out, " → "), name, false);
    }
    g_string_append(out, count > 0 ? "\n" : "");
}

static void append_heading(GString *out, const MgMarkdownSummary *summary)
{
    const MgFunctions *functions = summary->functions;
    MgCost cost = MG_COST_SELF;
    const MgStringId name = summary->has_failed
                                ? mg_functions_find_regression(functions, summary->share, &cost)
                                : MG_NONE;
    g_string_append(out, "### ");
    if (summary->has_failed)
        g_string_append(out, _("Performance regression"));
    else if (isnan(summary->share))
        g_string_append(out, _("Performance of B against A"));
    else if (isnan(mg_noise_get_margin(&functions->noise, mg_functions_get_pair(functions, 0),
                                       MG_COST_TOTAL)))
        g_string_append(out, _("Too few runs to tell a regression"));
    else if (summary->share > 0)
        g_string_append_printf(out, _("No significant regression above %.3g %%"),
                               100 * summary->share);
    else
        g_string_append(out, _("No significant regression"));
    if (name != MG_NONE && name != 0)
        append_code(g_string_append(out, " · "),
                    mg_strings_get(&functions->executions->names, name), false);
    g_autofree char *runs = mg_describe_runs(functions->executions);
    g_autofree char *definition = mg_describe_definition(functions->executions);
    append_code(g_string_append(out, "\n\n"), runs, false);
    if (functions->executions->definition.pattern != NULL)
        append_code(g_string_append(out, " · "), definition, false);
    g_string_append(out, "\n\n");
}

bool mg_markdown_write(const MgMarkdownSummary *summary, const char *path, GError **error)
{
    g_return_val_if_fail(summary != NULL && summary->functions != NULL, false);
    const MgFunctions *functions = summary->functions;
    if (!functions->has_both)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("A summary needs two groups, and one of them is empty."));
    g_autoptr(GString) out = g_string_new(NULL);
    append_heading(out, summary);
    append_changes(out, functions);
    append_renames(out, functions);
    g_autofree char *noise =
        mg_describe_noise(&functions->noise, mg_functions_get_pair(functions, 0),
                          summary->share > 0 ? summary->share : MG_USUAL_CHANGE);
    g_autofree char *caveats = mg_describe_caveats(functions->executions);
    const char *const notes[] = {noise, caveats};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (notes[i] != NULL)
            g_string_append_printf(out, "\n%s\n", notes[i]);
    }
    if (summary->image != NULL) {
        g_autofree char *link = g_uri_escape_string(summary->image, "/", FALSE);
        g_string_append_printf(out, "\n![%s](%s)\n", _("Flame graph"), link);
    }
    g_autoptr(MgOutput) output = mg_output_new(path, error);
    if (output != NULL)
        mg_output_write(output, (MgSpan){out->str, out->len});
    return output != NULL && mg_output_commit(output, error);
}

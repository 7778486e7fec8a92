#include "report/mg-describe-comparison.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-writer.h"

#include <math.h>

char *mg_describe_in_run(uint32_t run, const char *text)
{
    g_autofree char *label = mg_run_dup_label(run);
    /* TRANSLATORS: a run's letter, then something of that run. */
    return g_strdup_printf(C_("run", "%s: %s"), label, text);
}

/* "8 runs of before", where they share a folder. */
static char *describe_side(const MgExecutions *executions, MgGroup group)
{
    g_autofree char *folder = NULL;
    const char *name = NULL;
    bool is_shared = true;
    uint32_t count = 0;
    for (uint32_t run = 0; run < executions->n_runs; run++) {
        if (mg_executions_get_group(executions, run) != group)
            continue;
        name = mg_executions_get_run_name(executions, run);
        g_autofree char *own = g_path_get_dirname(name);
        if (count++ == 0)
            folder = g_strdup(own);
        is_shared &= strcmp(own, folder) == 0 && strcmp(own, ".") != 0;
    }
    if (count == 1)
        return g_path_get_basename(name);
    g_autofree char *shown =
        count > 0 && is_shared && executions->sides != NULL ? g_path_get_basename(folder) : NULL;
    return shown != NULL
               ? g_strdup_printf(ngettext("%u run of %s", "%u runs of %s", count), count, shown)
               : g_strdup_printf(ngettext("%u run", "%u runs", count), count);
}

char *mg_describe_runs(const MgExecutions *executions)
{
    const MgTrace *trace = executions->runs[0].trace;
    if (executions->n_runs == 1 ||
        (trace != NULL && trace == executions->runs[executions->n_runs - 1].trace))
        return g_path_get_basename(mg_executions_get_run_name(executions, 0));
    g_autofree char *a = describe_side(executions, MG_GROUP_A);
    g_autofree char *b = describe_side(executions, MG_GROUP_B);
    if (executions->sides != NULL && strchr(executions->sides, MG_SIDE_B) == NULL)
        return g_steal_pointer(&a);
    return g_strdup_printf(_("%s against %s"), b, a);
}

char *mg_describe_definition(const MgExecutions *executions)
{
    const MgDefinition *definition = &executions->definition;
    g_autofree char *pattern =
        mg_text_dup_utf8(mg_span(definition->pattern != NULL ? definition->pattern : ""));
    g_autofree char *end =
        mg_text_dup_utf8(mg_span(definition->end_pattern != NULL ? definition->end_pattern : ""));
    switch (definition->sort) {
    case MG_EXECUTION_FUNCTION:
        return g_strdup_printf(executions->runs[0].sample_weight > 0
                                   ? _("each thread’s samples in %s")
                                   : _("each call of %s"),
                               pattern);
    case MG_EXECUTION_EVENTS:
        return g_strdup_printf(_("from each %s to %s"), pattern, end);
    case MG_EXECUTION_THREAD:
        return g_strdup(_("each thread"));
    case MG_EXECUTION_TRACE:
        return g_strdup(_("the whole trace"));
    case MG_EXECUTION_REQUEST:
        return g_strdup(_("each request, along its critical path"));
    default:
        return g_strdup(_("each resource of the area"));
    }
}

char *mg_describe_counts(const MgDifference *difference)
{
    const size_t *counts = difference->counts;
    const size_t first = counts[MG_GROUP_A] > 0 ? counts[MG_GROUP_A] : counts[MG_GROUP_B];
    g_autofree char *a = mg_text_format_count(first);
    g_autofree char *b = mg_text_format_count(counts[MG_GROUP_B]);
    return mg_difference_has_both(difference)
               ? g_strdup_printf(
                     ngettext("%s execution in A, %s in B", "%s executions in A, %s in B", first),
                     a, b)
               : g_strdup_printf(ngettext("%s execution", "%s executions", first), a);
}

char *mg_describe_caveats(const MgExecutions *executions)
{
    bool is_estimated = false;
    bool are_units_mixed = false;
    bool is_cut_short = false;
    for (const MgRunFacts *run = executions->runs; run < executions->runs + executions->n_runs;
         run++) {
        is_estimated |= run->is_estimated;
        are_units_mixed |= run->unit != executions->runs->unit;
        is_cut_short |= !run->has_finished;
    }
    size_t n_left_out = 0;
    for (size_t i = 0; i < executions->list.length; i++)
        n_left_out += !mg_execution_counts(executions, &executions->list.items[i]);
    g_autofree char *count = mg_text_format_count(n_left_out);
    g_autofree char *left_out =
        g_strdup_printf(ngettext("%s unfinished execution is left out.",
                                 "%s unfinished executions are left out.", n_left_out),
                        count);
    const char *const caveats[] = {
        is_estimated ? _("These times are estimates, from the stacks on kernel events.") : NULL,
        are_units_mixed ? _("Only one of the runs is known to count in nanoseconds.") : NULL,
        is_cut_short ? _("A trace ends before its executions do.") : NULL,
        n_left_out > 0 ? left_out : NULL};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++) {
        if (caveats[i] != NULL)
            g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", caveats[i]);
    }
    return g_string_free(text, text->len == 0);
}

char *mg_describe_path(const MgExecutions *executions, MgPathId path, uint32_t max_frames)
{
    if (path == MG_ROOT_PATH)
        return g_strdup(_("All"));
    const uint32_t depth = executions->paths.items[path].depth;
    const uint32_t count = max_frames > 0 ? MIN(depth, max_frames + 1) : depth;
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (uint32_t i = count; i-- > 0; path = executions->paths.items[path].parent)
        names[i] = mg_executions_get_name(executions, path);
    if (max_frames > 0 && depth > max_frames)
        names[0] = "…";
    return g_strjoinv(" › ", (char **)names);
}

char *mg_describe_amount(double amount, MgWeightUnit unit)
{
    if (unit != MG_WEIGHT_COUNT)
        return mg_value_format(mg_value_from_amount(amount, unit));
    return amount >= 100 && amount < (double)MG_TIME_MAX
               ? mg_text_format_count((uint64_t)llround(amount))
               : g_strdup_printf("%.3g", amount);
}

char *mg_describe_signed_amount(double amount, MgWeightUnit unit)
{
    g_autofree char *size = mg_describe_amount(fabs(amount), unit);
    return g_strconcat(amount > 0 ? "+" : amount < 0 ? "−" : "", size, NULL);
}

char *mg_describe_ratio(double a, double b)
{
    if (a == b)
        return g_strdup_printf(_("%s%.0f %%"), "", 0.0);
    if (a <= 0 || b <= 0)
        return g_strdup(a <= 0 ? _("new") : _("gone"));
    if (b >= 2 * a)
        return g_strdup_printf("×%.*f", b < 10 * a, b / a);
    const double percent = MIN(round(100 * fabs(b - a) / a), 99);
    return g_strdup_printf(_("%s%.0f %%"), percent == 0 ? "" : b > a ? "+" : "−", percent);
}

char *mg_describe_change(const MgDifference *difference, MgPathId path, MgCost cost)
{
    const MgPathMean *a = &difference->means[MG_GROUP_A][path];
    const MgPathMean *b = &difference->means[MG_GROUP_B][path];
    if (a->is_present != b->is_present)
        return mg_describe_ratio(a->is_present, b->is_present);
    /* The path is in both, though one gives it no time. */
    if ((a->means[cost] > 0) != (b->means[cost] > 0))
        return mg_describe_signed_amount(b->means[cost] - a->means[cost],
                                         mg_executions_get_unit(difference->executions));
    return mg_describe_ratio(a->means[cost], b->means[cost]);
}

const char *mg_describe_certainty(MgCertainty certainty)
{
    return certainty == MG_BEYOND_NOISE   ? _("beyond the noise")
           : certainty == MG_WITHIN_NOISE ? _("within the noise")
                                          : _("one execution does not tell the noise");
}

const char *mg_describe_metric(MgMetric metric)
{
    static const char *const names[MG_N_METRICS] = {
        N_("Duration"), N_("Self time"), N_("CPU time"), N_("Start"),  N_("Anomaly degree"),
        N_("Run"),      N_("Score"),     N_("Cluster"),  N_("Pattern")};
    return _(names[metric]);
}

char *mg_describe_measure(const MgExecutions *executions, MgMetric metric, double value)
{
    return metric == MG_METRIC_ANOMALY
               ? g_strdup_printf("%.2f", value / MG_METRIC_ONE)
               : mg_describe_amount(value, metric == MG_METRIC_START
                                               ? MG_WEIGHT_TIME
                                               : mg_executions_get_unit(executions));
}

char *mg_describe_frame(const MgDifference *difference, MgPathId path, MgCost cost)
{
    const MgWeightUnit unit = mg_executions_get_unit(difference->executions);
    g_autofree char *name = mg_describe_path(difference->executions, path, 2);
    g_autofree char *a =
        mg_describe_amount(mg_difference_get_only(difference, path)->means[cost], unit);
    if (!mg_difference_has_both(difference))
        return g_strconcat(name, " · ", a, NULL);
    g_autofree char *b = mg_describe_amount(difference->means[MG_GROUP_B][path].means[cost], unit);
    g_autofree char *change = mg_describe_change(difference, path, cost);
    return g_strdup_printf(_("%s · %s in A, %s in B · %s, %s"), name, a, b, change,
                           mg_describe_certainty(mg_difference_judge(difference, path, cost)));
}

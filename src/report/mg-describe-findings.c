#include "report/mg-describe-findings.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-causes.h"
#include "report/mg-describe-odd-groups.h"
#include "report/mg-describe.h"

#include <math.h>

#define KIND_CHARACTERS 50

/* Finer than a slice, so that `stats` on the same range gives the same figures. */
static MgTime get_resolution(const MgModel *model)
{
    return MAX((model->bounds[1] - model->bounds[0]) / 10, 1);
}

static char *dup_slices(const MgModel *model, MgSliceRun run)
{
    const MgTime start = model->bounds[run.first];
    const MgTime end = model->bounds[run.end];
    return mg_trace_is_table(model->trace)
               ? mg_describe_range(model->trace, start, end)
               : mg_time_format_range(start, end, get_resolution(model));
}

static char *dup_phase(const MgFinding *finding, const MgModel *model)
{
    const uint32_t first = finding->unusual.first;
    if (finding->unusual.end < model->n_slices)
        return dup_slices(model, finding->unusual);
    const MgTime start = model->bounds[first];
    g_autofree char *instant =
        mg_trace_is_table(model->trace)
            ? dup_slices(model, (MgSliceRun){first, first + 1})
            : mg_time_format_in(start, mg_time_choose_unit(start), get_resolution(model));
    return g_strdup_printf(_("From %s on"), instant);
}

char *mg_finding_dup_title(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && model != NULL, NULL);
    if (mg_finding_has_gain(finding))
        return mg_cause_dup_title(finding, model);
    switch (finding->sort) {
    case MG_FINDING_OUTLIER:
        return mg_describe_leaves(model, &finding->leaves);
    case MG_FINDING_ODD_REQUESTS:
        return mg_odd_group_dup_title(finding->requests,
                                      &finding->requests->odd_groups.items[finding->odd_group]);
    case MG_FINDING_TREND:
        return g_strdup(_("A steady growth"));
    case MG_FINDING_PHASE_CHANGE:
        return dup_phase(finding, model);
    case MG_FINDING_LONG_INSTANCE:
        return mg_time_format_range(finding->span.from, finding->span.to,
                                    MAX((finding->span.to - finding->span.from) / 100, 1));
    default:
        return dup_slices(model, finding->unusual);
    }
}

static char *format_rate(const MgModel *model, double rate)
{
    const double slice =
        (double)MAX(model->bounds[model->n_slices] - model->bounds[0], 1) / model->n_slices;
    if (mg_measure_is_time_share(model->measure))
        return mg_text_format_percent(rate / slice);
    if (model->measure == MG_MEASURE_MEAN_STATE || model->measure == MG_MEASURE_DELAY)
        return mg_time_format(llround(rate));
    const double shown = model->measure == MG_MEASURE_EVENTS ? rate / slice * 1e9 : rate;
    return shown >= 100 && shown < 1e15 ? mg_text_format_count((uint64_t)llround(shown))
                                        : g_strdup_printf("%.3g", shown);
}

/* "rank-3 spends 85 % of the time in computing". */
static char *dup_statement(const MgFinding *finding, const MgModel *model)
{
    uint32_t count = 0;
    for (size_t i = 0; i < finding->leaves.length; i++)
        count += finding->leaves.items[i].end - finding->leaves.items[i].first;
    g_autofree char *who = mg_describe_leaves(model, &finding->leaves);
    g_autofree char *rate = format_rate(model, finding->shift.rate);
    g_autofree char *kind =
        mg_text_dup_shortened(model->kinds[finding->shift.kind].name, KIND_CHARACTERS);
    switch (model->measure) {
    case MG_MEASURE_STATE:
    case MG_MEASURE_WAITING:
        /* TRANSLATORS: in these four, resources, then a number with its unit, then a kind. */
        return g_strdup_printf(
            ngettext("%s spends %s of the time in %s", "%s spend %s of the time in %s", count), who,
            rate, kind);
    case MG_MEASURE_MEAN_STATE:
        return g_strdup_printf(
            ngettext("%s stays %s at a time in %s", "%s stay %s at a time in %s", count), who, rate,
            kind);
    case MG_MEASURE_DELAY:
        return g_strdup_printf(ngettext("%s causes %s of waiting a slice, in %s",
                                        "%s each cause %s of waiting a slice, in %s", count),
                               who, rate, kind);
    case MG_MEASURE_EVENTS:
        return g_strdup_printf(ngettext("%s has %s events of %s a second",
                                        "%s each have %s events of %s a second", count),
                               who, rate, kind);
    default:
        return g_strdup_printf(ngettext("%s has %s of %s", "%s each have %s of %s", count), who,
                               rate, kind);
    }
}

static char *dup_contrast(const MgFinding *finding, const MgModel *model)
{
    g_autofree char *statement = dup_statement(finding, model);
    g_autofree char *usual = format_rate(model, finding->shift.usual);
    g_autofree char *when = dup_slices(model, finding->usual);
    if (finding->sort == MG_FINDING_OUTLIER) {
        g_autofree char *peers = mg_describe_leaves(model, &finding->peers);
        return g_strdup_printf(_("%s, against %s for %s"), statement, usual, peers);
    }
    if (finding->sort == MG_FINDING_TREND) {
        g_autofree char *at_last = dup_slices(model, finding->unusual);
        /* TRANSLATORS: a statement, its range of time, a figure, and the range of that. */
        return g_strdup_printf(_("%s in %s, up from %s in %s"), statement, at_last, usual, when);
    }
    if (finding->sort == MG_FINDING_PHASE_CHANGE)
        return finding->usual.first == 0 && finding->usual.end == finding->unusual.first
                   ? g_strdup_printf(_("%s, against %s before"), statement, usual)
                   : g_strdup_printf(_("%s, against %s in %s"), statement, usual, when);
    return finding->usual.end - finding->usual.first == model->n_slices
               ? g_strdup_printf(_("%s, against %s at other times"), statement, usual)
               : g_strdup_printf(_("%s, against %s in the rest of %s"), statement, usual, when);
}

static char *dup_long_instance(const MgFinding *finding, const MgModel *model)
{
    g_autofree char *who = mg_describe_leaves(model, &finding->leaves);
    g_autofree char *kind =
        mg_text_dup_shortened(mg_finding_get_kind_name(finding, model), KIND_CHARACTERS);
    g_autofree char *length = mg_time_format(finding->span.to - finding->span.from);
    g_autofree char *median = mg_time_format(finding->instances.median);
    g_autofree char *count = mg_text_format_count(finding->instances.count);
    /* TRANSLATORS: a kind, a resource, two lengths of time and a count. */
    return g_strdup_printf(_("one %s on %s takes %s, against a median of %s for all %s"), kind, who,
                           length, median, count);
}

static void replace_text(char **text, char *longer)
{
    g_free(*text);
    *text = longer;
}

static char *dup_shift(const MgFinding *finding, const MgModel *model)
{
    char *text = dup_contrast(finding, model);
    if (finding->others.kind != MG_NONE) {
        g_autofree char *kind =
            mg_text_dup_shortened(model->kinds[finding->others.kind].name, KIND_CHARACTERS);
        g_autofree char *from = format_rate(model, finding->others.usual);
        g_autofree char *to = format_rate(model, finding->others.rate);
        replace_text(&text, g_strdup_printf(_("%s, while for the others %s goes from %s to %s"),
                                            text, kind, from, to));
    }
    if (finding->repeats > 0) {
        g_autofree char *count = mg_text_format_count(finding->repeats);
        g_autofree char *when = dup_slices(model, finding->recurs);
        replace_text(&text, g_strdup_printf(_("%s. This is the strongest of %s like it in %s"),
                                            text, count, when));
    }
    return text;
}

char *mg_finding_dup_account(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && model != NULL, NULL);
    if (mg_finding_has_gain(finding))
        return mg_cause_dup_account(finding, model);
    if (finding->sort == MG_FINDING_ODD_REQUESTS)
        return mg_odd_group_dup_account(finding->requests,
                                        &finding->requests->odd_groups.items[finding->odd_group]);
    g_autofree char *text = finding->growth.n_steps > 0 ? mg_growth_dup_account(finding, model)
                            : finding->sort == MG_FINDING_LONG_INSTANCE
                                ? dup_long_instance(finding, model)
                                : dup_shift(finding, model);
    return g_strdup_printf(_("%s."), text);
}

char *mg_finding_dup_summary(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && model != NULL, NULL);
    g_autofree char *account = mg_finding_dup_account(finding, model);
    if (mg_finding_has_gain(finding)) {
        g_autofree char *gain = mg_cause_dup_gain(finding, model);
        return g_strconcat(account, " ", gain, NULL);
    }
    if (finding->sort == MG_FINDING_ODD_REQUESTS)
        return mg_describe_odd_group(finding->requests,
                                     &finding->requests->odd_groups.items[finding->odd_group]);
    if (finding->sort == MG_FINDING_OUTLIER)
        return g_steal_pointer(&account);
    g_autofree char *title = mg_finding_dup_title(finding, model);
    return g_strdup_printf(_("%s: %s"), title, account);
}

#include "report/mg-describe-findings.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"

#include <math.h>

#define KIND_CHARACTERS 50

char *mg_finding_dup_time(const MgFinding *finding, const MgModel *model)
{
    if (finding->sort == MG_FINDING_OUTLIER)
        return g_strdup(_("Throughout"));
    const MgTime slice = model->bounds[1] - model->bounds[0];
    const MgTime start = model->bounds[finding->first_slice];
    const MgTime last = model->bounds[finding->last_slice];
    const MgTime end = model->bounds[finding->last_slice + 1];
    const bool is_table = mg_trace_is_table(model->trace);
    if (finding->sort == MG_FINDING_EPISODE)
        return is_table ? mg_describe_range(model->trace, start, end)
                        : mg_time_format_range(start, end, slice);
    if (finding->last_slice > finding->first_slice + 1) {
        const MgTime first = model->bounds[finding->first_slice + 1];
        g_autofree char *range = is_table ? mg_describe_range(model->trace, first, last)
                                          : mg_time_format_range(first, last, slice);
        return g_strdup_printf(_("After a transition at %s"), range);
    }
    g_autofree char *instant = is_table ? mg_describe_range(model->trace, last, end)
                                        : mg_time_format_in(last, mg_time_choose_unit(last), slice);
    return g_strdup_printf(_("From %s on"), instant);
}

static char *format_rate(const MgModel *model, double rate)
{
    const double slice =
        (double)MAX(model->bounds[model->n_slices] - model->bounds[0], 1) / model->n_slices;
    if (model->measure == MG_MEASURE_STATE)
        return mg_text_format_percent(rate / slice);
    if (model->measure == MG_MEASURE_MEAN_STATE)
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
        /* TRANSLATORS: in these four, resources, then a number with its unit, then a kind. */
        return g_strdup_printf(
            ngettext("%s spends %s of the time in %s", "%s spend %s of the time in %s", count), who,
            rate, kind);
    case MG_MEASURE_MEAN_STATE:
        return g_strdup_printf(
            ngettext("%s stays %s at a time in %s", "%s stay %s at a time in %s", count), who, rate,
            kind);
    case MG_MEASURE_EVENTS:
        return g_strdup_printf(ngettext("%s has %s events of %s a second",
                                        "%s each have %s events of %s a second", count),
                               who, rate, kind);
    default:
        return g_strdup_printf(ngettext("%s has %s of %s", "%s each have %s of %s", count), who,
                               rate, kind);
    }
}

char *mg_finding_dup_account(const MgFinding *finding, const MgModel *model)
{
    g_autofree char *statement = dup_statement(finding, model);
    g_autofree char *usual = format_rate(model, finding->shift.usual);
    if (finding->sort == MG_FINDING_OUTLIER) {
        g_autofree char *peers = mg_describe_leaves(model, &finding->peers);
        return g_strdup_printf(_("%s, against %s for %s"), statement, usual, peers);
    }
    g_autofree char *contrast = g_strdup_printf(
        finding->sort == MG_FINDING_EPISODE ? _("%s, usually %s") : _("%s, against %s before"),
        statement, usual);
    if (finding->others.kind == MG_NONE)
        return g_steal_pointer(&contrast);
    g_autofree char *kind =
        mg_text_dup_shortened(model->kinds[finding->others.kind].name, KIND_CHARACTERS);
    g_autofree char *from = format_rate(model, finding->others.usual);
    g_autofree char *to = format_rate(model, finding->others.rate);
    return g_strdup_printf(_("%s, while for the others %s goes from %s to %s"), contrast, kind,
                           from, to);
}

char *mg_finding_dup_summary(const MgFinding *finding, const MgModel *model)
{
    g_autofree char *time = mg_finding_dup_time(finding, model);
    g_autofree char *account = mg_finding_dup_account(finding, model);
    return g_strdup_printf(_("%s: %s."), time, account);
}

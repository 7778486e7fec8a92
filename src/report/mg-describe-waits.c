#include "report/mg-describe-waits.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "trace/mg-labels.h"

#define NAME_CHARACTERS 50
/* A forecast within this share of the duration is no change. */
#define LEAST_CHANGE 0.001

char *mg_describe_estimate(MgTime time)
{
    return mg_time_format_in(time, mg_time_choose_unit(ABS(time)), MAX(ABS(time) / 100, 1));
}

static char *dup_actor(const MgWhy *why, size_t place)
{
    const MgGraph *graph = why->graph;
    const MgResourceId resource = graph->actors[why->chain.items[place].actor].resource;
    return mg_text_dup_shortened(mg_trace_get_label(graph->trace, resource), NAME_CHARACTERS);
}

static char *dup_awaited(const MgWhy *why, size_t place)
{
    /* TRANSLATORS: what a call waits for; %s is a resource. */
    static const char *const formats[MG_N_WAIT_PATTERNS] = {
        [MG_WAIT_LATE_SENDER] = N_("for %s to send"),
        [MG_WAIT_LATE_RECEIVER] = N_("for %s to receive"),
        [MG_WAIT_COLLECTIVE] = N_("for %s to come"),
        [MG_WAIT_LOCK] = N_("for %s to give up a lock"),
        [MG_WAIT_WAKE_UP] = N_("for %s to wake it"),
        [MG_WAIT_CHILD] = N_("for %s to end"),
    };
    const char *format = formats[why->chain.items[place].pattern];
    if (format == NULL || place + 1 == why->chain.length)
        return g_strdup(_("for something outside the trace"));
    g_autofree char *who = dup_actor(why, place + 1);
    g_auto(GStrv) halves = g_strsplit(_(format), "%s", 2);
    return g_strjoinv(who, halves);
}

char *mg_why_dup_sentence(const MgWhy *why, size_t place)
{
    g_return_val_if_fail(why != NULL && place < why->chain.length, NULL);
    const MgWhyStep *reason = &why->chain.items[place];
    g_autofree char *who = dup_actor(why, place);
    g_autofree char *kind = mg_text_dup_shortened(
        mg_trace_get_work_name(why->graph->trace, reason->kind), NAME_CHARACTERS);
    g_autofree char *length = mg_time_format(reason->span.to - reason->span.from);
    if (reason->sort == MG_WHY_WAIT) {
        g_autofree char *awaited = dup_awaited(why, place);
        return reason->kind == MG_NO_KIND
                   ? g_strdup_printf(_("%s is idle for %s, waiting %s."), who, length, awaited)
                   : g_strdup_printf(_("%s waits %s in %s %s."), who, length, kind, awaited);
    }
    if (reason->sort == MG_WHY_RELEASE) {
        g_autofree char *waiter = dup_actor(why, place - 1);
        g_autofree char *time = mg_time_format(reason->span.from);
        return g_strdup_printf(_("%s releases %s at %s, in %s."), who, waiter, time, kind);
    }
    g_autofree char *waiter = dup_actor(why, place - 2);
    g_autofree char *lead = mg_time_format(reason->lead);
    return reason->lead > 0
               ? g_strdup_printf(_("The root: %s spends %s in %s. Since they last met, it has "
                                   "worked %s more than %s."),
                                 who, length, kind, lead, waiter)
               : g_strdup_printf(_("The root: %s spends %s in %s."), who, length, kind);
}

char *mg_efficiency_dup_sentence(const MgEfficiency *efficiency)
{
    g_return_val_if_fail(efficiency != NULL, NULL);
    g_autofree char *parallel = mg_text_format_percent(efficiency->parallel);
    g_autofree char *balance = mg_text_format_percent(efficiency->load_balance);
    g_autofree char *communication = mg_text_format_percent(efficiency->communication);
    return g_strdup_printf(_("Parallel efficiency is %s (load balance %s, communication %s)."),
                           parallel, balance, communication);
}

char *mg_forecast_dup_sentence(const MgOutlook *forecast)
{
    g_return_val_if_fail(forecast != NULL, NULL);
    const double share =
        (double)(forecast->duration - forecast->predicted) / (double)MAX(forecast->duration, 1);
    g_autofree char *duration = mg_describe_estimate(forecast->duration);
    g_autofree char *predicted = mg_describe_estimate(forecast->predicted);
    g_autofree char *percent = mg_text_format_percent(share);
    return share < LEAST_CHANGE
               ? g_strdup_printf(_("It would still take about %s."), duration)
               : g_strdup_printf(_("It would take about %s instead of %s, which is %s less."),
                                 predicted, duration, percent);
}

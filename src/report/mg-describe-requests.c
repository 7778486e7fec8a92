#include "report/mg-describe-requests.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-culprits.h"

#include <math.h>

static char *describe_doing(const MgRequests *requests, const MgReason *reason)
{
    const char *program = mg_system_calls_get_name(requests->calls, reason->program);
    const char *call =
        reason->call != MG_NONE ? mg_system_calls_get_name(requests->calls, reason->call) : NULL;
    g_autofree char *time = mg_format_rough_time(reason->amount);
    g_autofree char *usual = mg_format_rough_time(reason->usual);
    if (reason->is_queued)
        return g_strdup_printf(_("queued %s until %s took it up, usually %s"), time, program,
                               usual);
    if (reason->cause == MG_CAUSE_CPU && call != NULL)
        return g_strdup_printf(_("%s ran %s in %s, usually %s"), program, time, call, usual);
    if (reason->cause == MG_CAUSE_CPU)
        return g_strdup_printf(_("%s ran %s on a CPU, usually %s"), program, time, usual);
    if (call == NULL)
        return g_strdup_printf(_("%s was blocked %s, usually %s"), program, time, usual);
    if (reason->waker == MG_NONE)
        return g_strdup_printf(_("%s was blocked %s in %s, usually %s"), program, time, call,
                               usual);
    return g_strdup_printf(_("%s was blocked %s in %s, usually %s, until %s woke it"), program,
                           time, call, usual, mg_requests_get_thread_name(requests, reason->waker));
}

static char *describe_more_calls(const MgRequests *requests, const MgReason *reason)
{
    const char *program = mg_system_calls_get_name(requests->calls, reason->program);
    const uint64_t excess = (uint64_t)(reason->amount - reason->usual);
    g_autofree char *more = mg_text_format_count(excess);
    g_autofree char *usual = mg_text_format_count((uint64_t)reason->usual);
    if (reason->call == MG_NONE)
        return g_strdup_printf(ngettext("%s more call in %s, on top of the usual %s",
                                        "%s more calls in %s, on top of the usual %s", excess),
                               more, program, usual);
    return g_strdup_printf(ngettext("%s more %s call in %s, on top of the usual %s",
                                    "%s more %s calls in %s, on top of the usual %s", excess),
                           more, mg_system_calls_get_name(requests->calls, reason->call), program,
                           usual);
}

char *mg_describe_reason(const MgRequests *requests, MgRequestId id)
{
    const MgReason *reason = &requests->list.items[id].reason;
    if (reason->cause == MG_CAUSE_NONE)
        return g_strdup(requests->list.items[id].is_partial
                            ? _("partial: it crosses an edge of the trace, or lost events")
                            : "");
    if (mg_requests_have_parts(requests)) {
        g_autofree char *culprit = mg_describe_culprit(requests, id);
        return mg_describe_culprit_fully(requests, id, culprit);
    }
    if (reason->cause == MG_CAUSE_MORE_CALLS)
        return describe_more_calls(requests, reason);
    const bool is_elsewhere = reason->in_program > 0;
    g_autofree char *time =
        mg_format_rough_time(is_elsewhere ? (double)reason->in_program : reason->amount);
    g_autofree char *usual =
        mg_format_rough_time(is_elsewhere ? (double)reason->usually_in_program : reason->usual);
    if (reason->cause == MG_CAUSE_WAITING_FOR_CPU && reason->culprit != MG_NONE)
        return g_strdup_printf(
            _("a bystander: waited %s for a CPU, usually %s, while request %u ran"), time, usual,
            reason->culprit + 1);
    if (reason->cause == MG_CAUSE_WAITING_FOR_CPU)
        return g_strdup_printf(_("a bystander: waited %s for a CPU, usually %s"), time, usual);
    g_autofree char *doing = describe_doing(requests, reason);
    if (!is_elsewhere)
        return g_steal_pointer(&doing);
    return g_strdup_printf(_("waited %s for %s, usually %s: %s"), time,
                           mg_system_calls_get_name(requests->calls, reason->program), usual,
                           doing);
}

char *mg_describe_stretch(const MgRequests *requests, const MgStretch *stretch)
{
    const MgSystemCalls *calls = requests->calls;
    const char *spending = mg_spending_get_label(stretch->spending);
    if (mg_requests_have_parts(requests) && stretch->call == MG_NONE && stretch->part != MG_NONE)
        return mg_describe_part(requests, stretch);
    if (stretch->call == MG_NONE)
        return g_strdup(stretch->spending == MG_SPENT_IN_CALL ? _("In an interrupt") : spending);
    const char *call = mg_system_calls_get_name(calls, calls->list.items[stretch->call].name);
    if (stretch->spending == MG_SPENT_IN_CALL ||
        !mg_requests_get_caller(requests, stretch->caller)->knows_stalls)
        return g_strdup_printf(_("In %s"), call);
    if (stretch->waker != MG_NONE)
        return g_strdup_printf(stretch->spending == MG_SPENT_BLOCKED
                                   ? _("Blocked in %s, until %s woke it")
                                   : _("Blocked in %s, while %s waited for a CPU"),
                               call, mg_requests_get_thread_name(requests, stretch->waker));
    return g_strdup_printf(stretch->spending == MG_SPENT_BLOCKED ? _("Blocked in %s")
                                                                 : _("Waiting for a CPU, in %s"),
                           call);
}

char *mg_describe_requests(const MgRequests *requests)
{
    size_t n_anomalous = 0;
    for (uint32_t id = 0; id < requests->n_clusters; id++)
        n_anomalous += requests->clusters[id].n_anomalous;
    g_autofree char *all = mg_text_format_count(requests->list.length);
    g_autofree char *anomalous = mg_text_format_count(n_anomalous);
    g_autofree char *partial = mg_text_format_count(requests->clusters[MG_PARTIAL_CLUSTER].count);
    return g_strdup_printf(ngettext("%s request: %s anomalous, %s partial",
                                    "%s requests: %s anomalous, %s partial", requests->list.length),
                           all, anomalous, partial);
}

char *mg_describe_clock(const MgRequests *requests, const MgClock *clock)
{
    const char *host = mg_trace_get_resource_name(requests->calls->trace, clock->host);
    g_autofree char *offset = mg_time_format_in(
        ABS(clock->offset), mg_time_choose_unit(ABS(clock->offset)), MAX(clock->error / 10, 1));
    g_autofree char *error = mg_format_rough_time((double)clock->error);
    g_autofree char *fact =
        g_strdup_printf(clock->offset < 0 ? _("The clock of %s is %s ± %s ahead.")
                                          : _("The clock of %s is %s ± %s behind."),
                        host, offset, error);
    return g_strconcat(fact, clock->drifts ? " " : NULL, _("It also drifts."), NULL);
}

const char *mg_cluster_change_get_name(const MgClusterChange *change, const MgRequests *before,
                                       const MgRequests *after)
{
    return change->clusters[0] != MG_NONE ? before->clusters[change->clusters[0]].name
                                          : after->clusters[change->clusters[1]].name;
}

char *mg_describe_cluster_change(const MgClusterChange *change)
{
    if (change->clusters[0] == MG_NONE || change->clusters[1] == MG_NONE)
        return g_strdup(change->clusters[0] == MG_NONE ? _("only in B") : _("only in A"));
    const MgFeatureChange *time = &change->time;
    if (time->before == time->after && change->calls.call == NULL)
        return g_strdup(_("no change"));
    g_autofree char *before = mg_format_rough_time(time->before);
    g_autofree char *after = mg_format_rough_time(time->after);
    g_autofree char *place =
        g_strjoin(" › ", time->program != NULL ? time->program : _("any thread"), time->call, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%s (%s): %s → %s"), mg_spending_get_label((MgSpending)time->sort),
                    place, before, after);
    if (change->calls.call != NULL)
        g_string_append_printf(text, _("; %s calls in %s: %.1f → %.1f"), change->calls.call,
                               change->calls.program, change->calls.before, change->calls.after);
    return g_string_free(text, FALSE);
}

char *mg_describe_pattern(const MgPatternTable *table, const MgCallPattern *pattern)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < pattern->length; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               mg_strings_get(&table->sequences.names, pattern->calls[i]));
    return g_string_free(text, FALSE);
}

char *mg_describe_reading(const MgPatternTable *table, const MgPatternCluster *cluster)
{
    if (cluster->reading == MG_READING_ONE_BEHAVIOUR)
        return g_strdup(cluster->key == 0 ? _("Each is like no other; they take about as long")
                                          : _("One behaviour, which its patterns describe"));
    g_autoptr(GString) list = g_string_new(NULL);
    for (const MgBlamedCall *call = cluster->blamed; call < cluster->blamed + cluster->n_blamed;
         call++) {
        g_autofree char *slow = mg_format_rough_time(call->slow);
        g_autofree char *others = mg_format_rough_time(call->others);
        const char *name = call->call != MG_NONE
                               ? mg_strings_get(&table->sequences.names, call->call)
                               : _("outside calls");
        g_string_append(list, list->len > 0 ? "; " : "");
        if (cluster->reading == MG_READING_MORE_CALLS)
            g_string_append_printf(list, _("%s %.0f against %.0f"), name, call->slow, call->others);
        else
            g_string_append_printf(list, _("%s %s against %s"), name, slow, others);
    }
    return g_strdup_printf(cluster->reading == MG_READING_MORE_CALLS ? _("More calls: %s")
                                                                     : _("Same calls, slower: %s"),
                           list->str);
}

char *mg_describe_culprit(const MgRequests *requests, MgRequestId id)
{
    const MgRequest *request = &requests->list.items[id];
    if (request->reason.cause == MG_CAUSE_NONE)
        return NULL;
    if (request->reason.culprit != MG_NONE)
        return g_strdup_printf(_("queued behind request %u"), request->reason.culprit + 1);
    return mg_requests_have_parts(requests) ? mg_describe_own_fault(requests, request)
                                            : mg_describe_reason(requests, id);
}

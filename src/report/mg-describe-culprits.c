#include "report/mg-describe-culprits.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-spending.h"
#include "trace/mg-item.h"

#define MAX_SHARES 3
#define LEAST_SHARE 0.05

/* A span's service is named unless its name is that already. */
static char *dup_subject(const MgRequests *requests, MgStringId program, MgStringId call)
{
    const char *name = mg_system_calls_get_name(requests->calls, call);
    const char *service = mg_system_calls_get_name(requests->calls, program);
    return requests->origin == MG_REQUESTS_FROM_SPANS && strstr(name, service) == NULL
               ? g_strdup_printf("%s (%s)", name, service)
               : g_strdup(name);
}

/* The system call in which the part at fault was blocked longest, or NULL. */
static const char *find_blocking_call(const MgRequests *requests, const MgRequest *request)
{
    const MgStretch *longest = NULL;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        if (stretch->part == request->reason.part && stretch->call != MG_NONE &&
            (longest == NULL || stretch->end - stretch->start > longest->end - longest->start))
            longest = stretch;
    }
    return longest != NULL ? mg_system_calls_get_name(
                                 requests->calls, requests->calls->list.items[longest->call].name)
                           : NULL;
}

char *mg_describe_own_fault(const MgRequests *requests, const MgRequest *request)
{
    const MgReason *reason = &request->reason;
    const char *program = mg_system_calls_get_name(requests->calls, reason->program);
    g_autofree char *subject = dup_subject(requests, reason->program, reason->call);
    g_autofree char *time = mg_format_rough_time(reason->amount);
    if (reason->cause == MG_CAUSE_FAILURE)
        return g_strdup_printf(_("%s failed"), subject);
    if (reason->cause == MG_CAUSE_MORE_CALLS)
        return g_strdup_printf(_("%.0f × %s instead of %.0f"), reason->amount, subject,
                               reason->usual);
    if (reason->cause == MG_CAUSE_CPU)
        return g_strdup_printf(_("%s computed for %s"), program, time);
    if (reason->is_whole)
        return g_strdup_printf(_("%s took %s"), subject, time);
    const char *call = find_blocking_call(requests, request);
    return call != NULL ? g_strdup_printf(_("%s waited %s, longest in %s"), program, time, call)
                        : g_strdup_printf(_("%s spent %s outside its calls"), subject, time);
}

char *mg_describe_culprit_fully(const MgRequests *requests, MgRequestId id, const char *culprit)
{
    const MgRequest *request = &requests->list.items[id];
    const MgReason *reason = &request->reason;
    g_autofree char *time = mg_format_rough_time(reason->amount);
    g_autofree char *usual = mg_format_rough_time(reason->usual);
    GString *text = g_string_new(culprit);
    if (reason->is_queued)
        g_string_append_printf(text, _(": it waited %s in all, usually %s"), time, usual);
    else if (reason->is_whole && reason->usual == 0)
        g_string_append(text, _(", a call that most do not make"));
    else if (reason->cause == MG_CAUSE_SLOW_CALL || reason->cause == MG_CAUSE_CPU)
        g_string_append_printf(text, _(", usually %s"), usual);
    if (request->n_victims > 0)
        g_string_append_printf(
            text, ngettext("; it held up %u other", "; it held up %u others", request->n_victims),
            request->n_victims);
    if (reason->part != MG_NONE && requests->parts.items[reason->part].is_guess)
        g_string_append(text, _("; that the call is this request’s is a guess"));
    return g_string_free(text, FALSE);
}

char *mg_describe_part(const MgRequests *requests, const MgStretch *stretch)
{
    const MgRequestPart *part = &requests->parts.items[stretch->part];
    const MgTrace *trace = requests->calls->trace;
    const char *text = part->text != 0 ? mg_requests_get_text(requests, part->text) : NULL;
    for (const char *const *key = (const char *[]){"db.query.text", "db.statement", NULL};
         *key != NULL && text == NULL; key++)
        text = mg_fields_find_text(trace, part->fields, mg_trace_find_string(trace, *key));
    GString *words = g_string_new(mg_requests_get_part_name(requests, stretch->part));
    if (text != NULL && strcmp(text, words->str) != 0)
        g_string_append_printf(words, " · %s", text);
    if (requests->origin == MG_REQUESTS_FROM_EXCHANGES)
        g_string_append_printf(words, " · %s", mg_spending_get_label(stretch->spending));
    if (part->is_guess)
        g_string_append_printf(words, " · %s", _("a guess"));
    return g_string_free(words, FALSE);
}

/* Features that together make up the latency. */
static bool is_share(const MgRequests *requests, const MgFeature *feature)
{
    if (feature->sort >= MG_FEATURE_CALLS)
        return false;
    return mg_requests_have_parts(requests)
               ? feature->call != MG_NONE || feature->program == MG_NONE
               : feature->call == MG_NONE;
}

static void append_share(GString *text, const MgRequests *requests, const MgCluster *cluster,
                         uint32_t id)
{
    const MgFeature *feature = &requests->features.items[id];
    const char *call =
        feature->call != MG_NONE ? mg_system_calls_get_name(requests->calls, feature->call) : NULL;
    const bool is_served = call == NULL || (requests->origin == MG_REQUESTS_FROM_EXCHANGES &&
                                            strcmp(call, cluster->name) == 0);
    g_autofree char *share = mg_text_format_percent(cluster->norms[id].mean / cluster->mean);
    g_string_append(text, text->len > 0 ? ", " : "");
    g_string_append(text, is_served ? mg_spending_get_label((MgSpending)feature->sort) : call);
    if (is_served && feature->program != MG_NONE)
        g_string_append_printf(text, " (%s)",
                               mg_system_calls_get_name(requests->calls, feature->program));
    g_string_append_printf(text, " %s", share);
}

char *mg_describe_time_shares(const MgRequests *requests, const MgCluster *cluster)
{
    GString *text = g_string_new(NULL);
    uint32_t told[MAX_SHARES] = {MG_NONE, MG_NONE, MG_NONE};
    for (size_t i = 0; i < MAX_SHARES && cluster->mean > 0; i++) {
        double most = LEAST_SHARE * cluster->mean;
        for (uint32_t id = 0; id < requests->features.length; id++) {
            if (cluster->norms[id].mean > most && id != told[0] && id != told[1] &&
                is_share(requests, &requests->features.items[id])) {
                most = cluster->norms[id].mean;
                told[i] = id;
            }
        }
        if (told[i] != MG_NONE)
            append_share(text, requests, cluster, told[i]);
    }
    return g_string_free(text, FALSE);
}

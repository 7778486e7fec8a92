#include "report/mg-describe-odd-groups.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-requests.h"
#include "trace/mg-item.h"

#define MAX_VALUE_LENGTH 60

char *mg_odd_group_dup_title(const MgRequests *requests, const MgOddGroup *group)
{
    g_autofree char *count = mg_text_format_count(group->count);
    if (group->cluster == MG_NONE)
        return g_strdup_printf(ngettext("%s odd request", "%s odd requests", group->count), count);
    return g_strdup_printf(ngettext("%s odd request of %s", "%s odd requests of %s", group->count),
                           count, requests->clusters[group->cluster].name);
}

static void append_trait(GString *text, const MgRequests *requests, const MgTellingValue *trait)
{
    const MgTrace *trace = requests->calls->trace;
    g_autoptr(GString) value = g_string_new(NULL);
    if (trait->field != MG_NO_FIELDS) {
        g_string_printf(
            value, "%s=", mg_strings_get(&trace->strings, trace->field_keys[trait->field].name));
        mg_field_append_value(value, trace, trait->field);
    } else {
        g_autofree char *path =
            mg_trace_dup_path(trace, mg_requests_get_caller(requests, trait->caller)->resource);
        g_string_append(value, path);
    }
    g_autofree char *shown = mg_text_dup_shortened(value->str, MAX_VALUE_LENGTH);
    g_autofree char *share = mg_text_format_percent(trait->share);
    g_autofree char *usual = mg_text_format_percent(trait->usual_share);
    g_string_append_printf(g_string_append_c(text, ' '),
                           _("%s is in %s of them, and in %s of the normal ones."), shown, share,
                           usual);
}

char *mg_odd_group_dup_account(const MgRequests *requests, const MgOddGroup *group)
{
    g_autofree char *culprit = mg_describe_culprit(requests, group->worst);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("In request %u, %s."), group->worst + 1, culprit);
    if (group->n_victims > 0)
        g_string_append_printf(g_string_append_c(text, ' '),
                               ngettext("%zu other request queued behind.",
                                        "%zu other requests queued behind.", group->n_victims),
                               group->n_victims);
    for (size_t i = 0; i < MG_MAX_TELLING_VALUES && group->traits[i].share > 0; i++)
        append_trait(text, requests, &group->traits[i]);
    return g_string_free(text, FALSE);
}

char *mg_describe_odd_group(const MgRequests *requests, const MgOddGroup *group)
{
    g_autofree char *title = mg_odd_group_dup_title(requests, group);
    g_autofree char *account = mg_odd_group_dup_account(requests, group);
    return g_strdup_printf("%s. %s", title, account);
}

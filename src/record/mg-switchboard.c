#include "record/mg-switchboard.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"

#define CALL_PREFIX "syscall_entry_"

struct MgSwitchboard {
    char *session;
    MgEventRules rules; /* as they were found, and then those to add */
    MG_VECTOR(size_t) details;
    bool is_changed;
};

static bool covers(const MgEventRule *rule, const MgEventRule *detail)
{
    g_autoptr(MgPatterns) excluded = mg_patterns_new((const char *const *)rule->exclusions);
    return rule->is_enabled && rule->is_kernel == detail->is_kernel &&
           rule->is_system_call == detail->is_system_call && rule->filter == NULL &&
           strcmp(rule->name, detail->name) != 0 && mg_pattern_matches(rule->name, detail->name) &&
           !mg_patterns_match(excluded, detail->name);
}

static bool add_detail(MgSwitchboard *board, const char *event, size_t n_found, GError **error)
{
    const bool is_call = g_str_has_prefix(event, CALL_PREFIX);
    g_autofree char *name = g_strdup(event + (is_call ? strlen(CALL_PREFIX) : 0));
    g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(event));
    MgEventRule added = {strchr(event, ':') == NULL, .name = name, .is_system_call = is_call};
    const size_t n_before = board->details.length;
    for (size_t i = 0; i < n_found; i++) {
        const MgEventRule *rule = &board->rules.items[i];
        g_autofree char *wider = mg_text_dup_excerpt(mg_span(rule->name));
        if (covers(rule, &added))
            return mg_fail(error, MG_ERROR_INPUT,
                           _("The session’s rule “%s” records “%s” all the time, so that cannot be "
                             "switched off. Enable the other events by name, or exclude this one."),
                           wider, excerpt);
        if (added.channel == NULL && rule->is_kernel == added.is_kernel)
            added.channel = rule->channel;
        if (*rule->name != '\0' && (rule->is_system_call || !is_call) &&
            mg_pattern_matches(name, rule->name))
            mg_vector_push(&board->details, i);
    }
    if (board->details.length > n_before && strchr(name, '*') == NULL)
        return true;
    if (added.channel == NULL)
        return board->details.length > n_before ||
               mg_fail(error, MG_ERROR_INPUT,
                       _("The session has no channel for “%s”. Name a user-space event as "
                         "provider:name, and a kernel’s without a colon."),
                       excerpt);
    added.channel = g_strdup(added.channel);
    added.name = g_steal_pointer(&name);
    mg_vector_push(&board->details, board->rules.length);
    mg_vector_push(&board->rules, added);
    return true;
}

MgSwitchboard *mg_switchboard_new(const char *session, const char *const *events, GError **error)
{
    g_autoptr(MgSwitchboard) board = g_new0(MgSwitchboard, 1);
    board->session = g_strdup(session);
    if (!mg_lttng_list_rules(session, &board->rules, error))
        return NULL;
    for (const size_t n_found = board->rules.length; *events != NULL; events++) {
        if (!add_detail(board, *events, n_found, error))
            return NULL;
    }
    return g_steal_pointer(&board);
}

bool mg_switchboard_set(MgSwitchboard *board, bool is_on, GError **error)
{
    board->is_changed = true;
    for (size_t i = 0; i < board->details.length; i++) {
        if (!(is_on ? mg_lttng_enable : mg_lttng_disable)(
                board->session, &board->rules.items[board->details.items[i]], error))
            return false;
    }
    return true;
}

void mg_switchboard_free(MgSwitchboard *board)
{
    if (board->is_changed)
        mg_switchboard_set(board, false, NULL);
    for (size_t i = 0; i < board->details.length && board->is_changed; i++) {
        const MgEventRule *rule = &board->rules.items[board->details.items[i]];
        if (rule->is_enabled)
            mg_lttng_enable(board->session, rule, NULL);
    }
    g_free(board->session);
    mg_event_rules_clear(&board->rules);
    g_free(board->details.items);
    g_free(board);
}

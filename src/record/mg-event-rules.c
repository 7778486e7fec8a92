#include "record/mg-event-rules.h"

typedef struct {
    MgEventRules *rules;
    bool is_kernel;
    bool is_wanted; /* the domain is not that of a logging library */
    const char *channel;
} SessionReader;

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error)
{
    SessionReader *reader = data;
    if (strcmp(element, "event") == 0 && reader->is_wanted && reader->channel != NULL)
        mg_vector_push(reader->rules,
                       (MgEventRule){reader->is_kernel, g_strdup(reader->channel), g_strdup("*")});
}

static void read_member(MgEventRule *rule, const char *element, const char *text)
{
    char **member = strcmp(element, "name") == 0            ? &rule->name
                    : strcmp(element, "filter") == 0        ? &rule->filter
                    : strcmp(element, "type") == 0          ? &rule->type
                    : strcmp(element, "loglevel_type") == 0 ? &rule->level_type
                    : strcmp(element, "loglevel") == 0      ? &rule->level
                                                            : NULL;
    if (member != NULL) {
        g_free(*member);
        *member = g_strdup(text);
    }
    rule->is_system_call = g_strcmp0(rule->type, "SYSCALL") == 0;
    rule->is_enabled |= strcmp(element, "enabled") == 0 && strcmp(text, "true") == 0;
    if (strcmp(element, "exclusion") == 0) {
        const guint count = rule->exclusions != NULL ? g_strv_length(rule->exclusions) : 0;
        rule->exclusions = g_renew(char *, rule->exclusions, count + 2);
        rule->exclusions[count] = g_strdup(text);
        rule->exclusions[count + 1] = NULL;
    }
}

static void read_text(GMarkupParseContext *context, const char *bytes, gsize length, void *data,
                      GError **error)
{
    SessionReader *reader = data;
    const GSList *stack = g_markup_parse_context_get_element_stack(context);
    if (stack == NULL || stack->next == NULL)
        return;
    const char *element = stack->data;
    const char *parent = stack->next->data;
    g_autofree char *text = g_strndup(bytes, length);
    if (strcmp(parent, "domain") == 0 && strcmp(element, "type") == 0) {
        reader->is_kernel = strcmp(text, "KERNEL") == 0;
        reader->is_wanted = reader->is_kernel || strcmp(text, "UST") == 0;
    } else if (reader->is_wanted && strcmp(parent, "channel") == 0 &&
               strcmp(element, "name") == 0) {
        mg_vector_push(reader->rules,
                       (MgEventRule){reader->is_kernel, g_strdup(text), g_strdup("")});
        reader->channel = mg_vector_last(reader->rules).channel;
    } else if (reader->is_wanted && reader->rules->items != NULL &&
               (strcmp(parent, "event") == 0 || strcmp(parent, "exclusions") == 0)) {
        read_member(&mg_vector_last(reader->rules), element, text);
    }
}

bool mg_event_rules_read(MgEventRules *rules, const char *path, GError **error)
{
    static const GMarkupParser parser = {start_element, NULL, read_text};
    SessionReader reader = {rules};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, error) &&
           g_markup_parse_context_parse(context, text, -1, error);
}

void mg_event_rules_clear(MgEventRules *rules)
{
    for (size_t i = 0; i < rules->length; i++) {
        MgEventRule *rule = &rules->items[i];
        g_free(rule->channel);
        g_free(rule->name);
        g_free(rule->filter);
        g_strfreev(rule->exclusions);
        g_free(rule->type);
        g_free(rule->level_type);
        g_free(rule->level);
    }
    g_free(rules->items);
    *rules = (MgEventRules){0};
}

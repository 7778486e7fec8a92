#include "derive/channels/mg-rules.h"

#include "base/mg-i18n.h"
#include "base/mg-json-file.h"
#include "base/mg-text.h"
#include "rules-resource.h"

#define VERSION_KEY "margay_rules"
#define VERSION 2
#define MAX_FILE_BYTES (1 << 20)
#define MAX_RULES 1000
#define MAX_ARGUMENT 5

typedef struct {
    MgRules *rules;
    const char *file;
    char *rule; /* how errors name the one being read */
    GError **error;
} RulesReader;

static bool refuse(const RulesReader *reader, const char *field, const char *remedy)
{
    g_autofree char *name = mg_text_dup_excerpt(mg_span(field));
    if (reader->rule == NULL)
        return mg_fail(reader->error, MG_ERROR_INPUT, _("%s: field “%s”: %s"), reader->file, name,
                       remedy);
    return mg_fail(reader->error, MG_ERROR_INPUT, _("%s: rule %s, field “%s”: %s"), reader->file,
                   reader->rule, name, remedy);
}

static bool holds(JsonNode *node, GType type)
{
    return node != NULL && JSON_NODE_HOLDS_VALUE(node) && json_node_get_value_type(node) == type;
}

/* A lone value is a list of one. */
static GList *list_nodes(JsonNode *node)
{
    return node == NULL                  ? NULL
           : JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_elements(json_node_get_array(node))
                                         : g_list_prepend(NULL, node);
}

static int find_word(const char *words, const char *word)
{
    g_auto(GStrv) list = g_strsplit(words, ", ", -1);
    for (int i = 0; list[i] != NULL; i++) {
        if (strcmp(list[i], word) == 0)
            return i;
    }
    return -1;
}

static bool check_fields(const RulesReader *reader, JsonObject *object, const char *known)
{
    g_autoptr(GList) names = json_object_get_members(object);
    g_autofree char *remedy = g_strdup_printf(_("there is no such field. Use one of: %s."), known);
    for (const GList *name = names; name != NULL; name = name->next) {
        if (find_word(known, name->data) < 0 && strcmp(name->data, "comment") != 0)
            return refuse(reader, name->data, remedy);
    }
    return true;
}

/* `*choice` is the default, or negative if the field is required. */
static bool read_choice(const RulesReader *reader, JsonObject *object, const char *field,
                        const char *words, int *choice)
{
    JsonNode *node = json_object_get_member(object, field);
    if (node != NULL)
        *choice = holds(node, G_TYPE_STRING) ? find_word(words, json_node_get_string(node)) : -1;
    g_autofree char *remedy = g_strdup_printf(_("give one of: %s."), words);
    return *choice >= 0 || refuse(reader, field, remedy);
}

static bool read_texts(const RulesReader *reader, JsonNode *node, const char *field,
                       GPtrArray *texts)
{
    g_autoptr(GList) items = list_nodes(node);
    for (const GList *item = items; item != NULL; item = item->next) {
        if (!holds(item->data, G_TYPE_STRING))
            return refuse(reader, field, _("give a name in quotes, or a list of names."));
        g_ptr_array_add(texts, json_node_dup_string(item->data));
    }
    return true;
}

static bool read_values(const RulesReader *reader, JsonNode *node, MgCondition *condition)
{
    if (JSON_NODE_HOLDS_OBJECT(node)) {
        JsonObject *object = json_node_get_object(node);
        if (!check_fields(reader, object, "mask, is"))
            return false;
        if (!holds(json_object_get_member(object, "mask"), G_TYPE_INT64))
            return refuse(reader, "mask", _("give a whole number."));
        condition->mask = (uint64_t)json_object_get_int_member(object, "mask");
        node = json_object_get_member(object, "is");
    }
    g_autoptr(GList) items = list_nodes(node);
    bool is_valid = items != NULL;
    for (const GList *item = items; item != NULL; item = item->next) {
        if (holds(item->data, G_TYPE_INT64))
            mg_vector_push(&condition->numbers, json_node_get_int(item->data));
        else if (holds(item->data, G_TYPE_STRING))
            g_ptr_array_add(condition->patterns, json_node_dup_string(item->data));
        else
            is_valid = false;
    }
    return is_valid || refuse(reader, condition->field,
                              _("give a whole number, a pattern in quotes, or a list of them."));
}

static bool read_conditions(const RulesReader *reader, JsonObject *selector, const char *field,
                            GArray *conditions)
{
    g_autoptr(GList) items = list_nodes(json_object_get_member(selector, field));
    uint32_t alternative = 0;
    for (const GList *item = items; item != NULL; item = item->next, alternative++) {
        if (!JSON_NODE_HOLDS_OBJECT(item->data))
            return refuse(reader, field,
                          _("give an object such as {\"fd\": 3}, or a list of them."));
        JsonObject *object = json_node_get_object(item->data);
        g_autoptr(GList) names = json_object_get_members(object);
        for (const GList *name = names; name != NULL; name = name->next) {
            const MgCondition fresh = {alternative, g_strdup(name->data), UINT64_MAX,
                                       .patterns = g_ptr_array_new_with_free_func(g_free)};
            g_array_append_val(conditions, fresh);
            if (!read_values(reader, json_object_get_member(object, name->data),
                             &g_array_index(conditions, MgCondition, conditions->len - 1)))
                return false;
        }
    }
    return true;
}

static void clear_condition(void *data)
{
    MgCondition *condition = data;
    g_free(condition->field);
    g_free(condition->numbers.items);
    g_ptr_array_unref(condition->patterns);
}

static MgTrigger *add_trigger(MgRules *rules, MgAction action)
{
    const MgTrigger trigger = {action,
                               (uint32_t)rules->list.length - 1,
                               g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free),
                               g_array_new(FALSE, FALSE, sizeof(MgCondition)),
                               g_array_new(FALSE, FALSE, sizeof(MgCondition)),
                               g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(trigger.where, clear_condition);
    g_array_set_clear_func(trigger.unless, clear_condition);
    mg_vector_push(&rules->triggers, trigger);
    return &mg_vector_last(&rules->triggers);
}

static bool read_selector(const RulesReader *reader, JsonObject *object, MgTrigger *trigger)
{
    const bool has_descriptor = trigger->action <= MG_DOES_RECEIVE;
    JsonNode *argument = json_object_get_member(object, "argument");
    if (!check_fields(reader, object,
                      has_descriptor ? "events, owner, where, unless, descriptor, argument"
                                     : "events, owner, where, unless"))
        return false;
    if (argument != NULL &&
        (!holds(argument, G_TYPE_INT64) || (uint64_t)json_node_get_int(argument) > MAX_ARGUMENT))
        return refuse(reader, "argument", _("give a position from 0 to 5."));
    trigger->argument = argument != NULL ? (uint32_t)json_node_get_int(argument) : 0;
    return read_texts(reader, json_object_get_member(object, "events"), "events",
                      trigger->events) &&
           read_texts(reader, json_object_get_member(object, "owner"), "owner", trigger->owners) &&
           read_texts(reader, json_object_get_member(object, "descriptor"), "descriptor",
                      trigger->keys) &&
           read_conditions(reader, object, "where", trigger->where) &&
           read_conditions(reader, object, "unless", trigger->unless);
}

static bool read_trigger(const RulesReader *reader, JsonObject *rule, const char *field,
                         MgAction action, bool is_required)
{
    JsonNode *node = json_object_get_member(rule, field);
    if (node == NULL && !is_required)
        return true;
    MgTrigger *trigger = add_trigger(reader->rules, action);
    if (node != NULL && JSON_NODE_HOLDS_OBJECT(node)
            ? !read_selector(reader, json_node_get_object(node), trigger)
            : !read_texts(reader, node, field, trigger->events))
        return false;
    if (action <= MG_DOES_RECEIVE && trigger->keys->len == 0)
        g_ptr_array_add(trigger->keys, g_strdup("fd"));
    return trigger->events->len > 0 || refuse(reader, field, _("name at least one call or event."));
}

static bool read_descriptor_rule(const RulesReader *reader, JsonObject *rule)
{
    int action = -1;
    return check_fields(reader, rule, "name, off, does, calls") &&
           read_choice(reader, rule, "does",
                       "socket, datagram, connect, accept, pipe, socket-pair, counter, file, copy, "
                       "close",
                       &action) &&
           read_trigger(reader, rule, "calls", (MgAction)action, true);
}

static bool read_marker(const RulesReader *reader, JsonObject *rule)
{
    int closes = 0;
    return check_fields(reader, rule, "name, off, begin, end, closes") &&
           read_choice(reader, rule, "closes", "at-once, if-idle, if-done", &closes) &&
           read_trigger(reader, rule, "begin", MG_DOES_BEGIN,
                        !json_object_has_member(rule, "end")) &&
           read_trigger(reader, rule, "end", MG_DOES_END + closes, false);
}

/* The last two triggers are the cause and the effect. */
static bool read_agreement(const RulesReader *reader, JsonNode *node)
{
    MgTrigger *effect = &mg_vector_last(&reader->rules->triggers);
    if (node == NULL || !JSON_NODE_HOLDS_OBJECT(node))
        return read_texts(reader, node, "same", effect[-1].keys) &&
               read_texts(reader, node, "same", effect->keys);
    JsonObject *pairs = json_node_get_object(node);
    g_autoptr(GList) names = json_object_get_members(pairs);
    for (const GList *name = names; name != NULL; name = name->next) {
        if (!holds(json_object_get_member(pairs, name->data), G_TYPE_STRING))
            return refuse(reader, "same",
                          _("pair each field of the cause with one of the effect."));
        g_ptr_array_add(effect[-1].keys, g_strdup(name->data));
        g_ptr_array_add(effect->keys, g_strdup(json_object_get_string_member(pairs, name->data)));
    }
    return true;
}

static bool read_causality(const RulesReader *reader, JsonObject *object)
{
    MgRule *rule = &mg_vector_last(&reader->rules->list);
    int by = (MG_DOES_CAUSE - MG_DOES_SEND) / 2;
    int between = MG_BETWEEN_ANY;
    if (!read_choice(reader, object, "by", "data, child, wake-up, fields", &by))
        return false;
    const MgAction cause = MG_DOES_SEND + 2 * by;
    const bool is_by_fields = cause == MG_DOES_CAUSE;
    if (!check_fields(reader, object,
                      is_by_fields ? "name, off, by, cause, effect, same, within, between"
                                   : "name, off, by, cause, effect") ||
        !read_choice(reader, object, "between", "any, same-process, other-processes", &between))
        return false;
    rule->between = (MgBetween)between;
    JsonNode *within = json_object_get_member(object, "within");
    if (within != NULL &&
        (!holds(within, G_TYPE_STRING) ||
         !mg_time_parse_with_unit(json_node_get_string(within), &rule->within) || rule->within < 0))
        return refuse(reader, "within", _("give a time with its unit, such as \"10ms\"."));
    return read_trigger(reader, object, "cause", cause,
                        is_by_fields || !json_object_has_member(object, "effect")) &&
           read_trigger(reader, object, "effect", cause + 1, is_by_fields) &&
           (!is_by_fields || read_agreement(reader, json_object_get_member(object, "same")));
}

static bool read_text(const RulesReader *reader, JsonObject *rule, const char *field, char **text)
{
    JsonNode *node = json_object_get_member(rule, field);
    *text = holds(node, G_TYPE_STRING) ? json_node_dup_string(node) : NULL;
    return node == NULL || *text != NULL || refuse(reader, field, _("give a text in quotes."));
}

static bool read_pattern(const RulesReader *reader, JsonObject *rule, const char *field,
                         GRegex **pattern)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (read_text(reader, rule, field, &text) && text != NULL)
        *pattern = g_regex_new(text, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, &failure);
    if (failure != NULL)
        return refuse(reader, field, failure->message);
    return *pattern != NULL || !json_object_has_member(rule, field);
}

static bool read_template(const RulesReader *reader, JsonObject *rule, const char *field,
                          char **text)
{
    return read_text(reader, rule, field, text) &&
           (*text == NULL || g_regex_check_replacement(*text, NULL, NULL) ||
            refuse(reader, field, _("refer to a group of “match” by a backslash and its number.")));
}

static bool read_recogniser(const RulesReader *reader, JsonObject *rule)
{
    int shape = MG_SHAPE_TEXT;
    int role = MG_MESSAGE_QUESTION;
    int frames = 0;
    if (!check_fields(reader, rule,
                      "name, off, match, text, shape, backend, role, prepared, failure, frames") ||
        !read_choice(reader, rule, "shape", "text, route, query, command", &shape) ||
        !read_choice(reader, rule, "role", "question, execution, notice", &role) ||
        !read_choice(reader, rule, "frames", "none, resp", &frames))
        return false;
    mg_vector_push(&reader->rules->recognisers,
                   (MgRecogniser){.shape = (MgNameShape)shape, (MgMessageRole)role, frames == 1});
    MgRecogniser *own = &mg_vector_last(&reader->rules->recognisers);
    return read_pattern(reader, rule, "match", &own->pattern) &&
           read_pattern(reader, rule, "failure", &own->failure) &&
           read_template(reader, rule, "text", &own->text) &&
           read_pattern(reader, rule, "prepared", &own->prepared) &&
           read_text(reader, rule, "backend", &own->backend) &&
           (own->pattern != NULL || refuse(reader, "match", _("give a text in quotes."))) &&
           (own->text != NULL || own->role == MG_MESSAGE_NOTICE ||
            refuse(reader, "text", _("give a text in quotes.")));
}

typedef bool (*ReadFunc)(const RulesReader *reader, JsonObject *rule);

/* `n_earlier` rules came from other files. */
static bool read_rule(RulesReader *reader, JsonNode *node, size_t n_earlier, ReadFunc read)
{
    MgRules *rules = reader->rules;
    JsonObject *object = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
    if (object == NULL || !holds(json_object_get_member(object, "name"), G_TYPE_STRING))
        return refuse(reader, "name", _("a rule is an object with a name in quotes."));
    const char *name = json_object_get_string_member(object, "name");
    g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(name));
    g_free(reader->rule);
    reader->rule = g_strdup_printf(_("“%s”"), excerpt);
    for (size_t i = 0; i < rules->list.length; i++) {
        if (strcmp(rules->list.items[i].name, name) == 0)
            return i < n_earlier || refuse(reader, "name", _("another rule has it. Rename one."));
    }
    JsonNode *off = json_object_get_member(object, "off");
    if (off != NULL && !holds(off, G_TYPE_BOOLEAN))
        return refuse(reader, "off", _("give true or false."));
    if (rules->list.length >= MAX_RULES)
        return refuse(reader, "name", _("Margay takes at most 1,000 rules. Merge some."));
    mg_vector_push(&rules->list, (MgRule){g_strdup(name), MG_TIME_MAX});
    return (off != NULL && json_node_get_boolean(off)) || read(reader, object);
}

static bool read_sections(RulesReader *reader, JsonNode *root)
{
    static const struct {
        const char *name;
        ReadFunc read;
    } sections[] = {{"descriptors", read_descriptor_rule},
                    {"causality", read_causality},
                    {"markers", read_marker},
                    {"names", read_recogniser}};
    JsonObject *object = JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    JsonNode *version = object != NULL ? json_object_get_member(object, VERSION_KEY) : NULL;
    if (!holds(version, G_TYPE_INT64) || json_node_get_int(version) < 1)
        return refuse(reader, VERSION_KEY, _("begin the file with {\"margay_rules\": 1."));
    if (json_node_get_int(version) > VERSION)
        return refuse(reader, VERSION_KEY, _("these rules are for a later Margay. Update it."));
    if (json_node_get_int(version) < 2 && json_object_has_member(object, "names"))
        return refuse(reader, "names", _("it came with version 2. Set “margay_rules” to 2."));
    if (!check_fields(reader, object, VERSION_KEY ", descriptors, markers, causality, names"))
        return false;
    const size_t n_earlier = reader->rules->list.length;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(GList) items = list_nodes(json_object_get_member(object, sections[i].name));
        uint32_t number = 0;
        for (const GList *item = items; item != NULL; item = item->next) {
            g_free(reader->rule);
            reader->rule = g_strdup_printf(_("%u of “%s”"), ++number, sections[i].name);
            if (!read_rule(reader, item->data, n_earlier, sections[i].read))
                return false;
        }
    }
    return true;
}

static bool read_file(MgRules *rules, const char *file, JsonNode *root, GError **error)
{
    RulesReader reader = {rules, file, NULL, error};
    const bool is_read = root != NULL && read_sections(&reader, root);
    g_free(reader.rule);
    return is_read;
}

/* The JSON of the built-in rules. */
static GBytes *dup_built_in(void)
{
    return g_resource_lookup_data(mg_rules_get_resource(), "/rules.json", 0, NULL);
}

MgRules *mg_rules_new(const char *const *paths, GError **error)
{
    g_autoptr(MgRules) rules = g_new0(MgRules, 1);
    for (const char *const *path = paths; path != NULL && *path != NULL; path++) {
        g_autofree char *name = g_filename_display_name(*path);
        g_autoptr(JsonNode) root =
            mg_json_file_read(*path, MAX_FILE_BYTES, _("Correct it in a text editor."), error);
        if (!read_file(rules, name, root, error))
            return NULL;
    }
    g_autoptr(GBytes) text = dup_built_in();
    g_autoptr(JsonNode) built_in = json_from_string(g_bytes_get_data(text, NULL), error);
    return read_file(rules, "rules.json", built_in, error) ? g_steal_pointer(&rules) : NULL;
}

void mg_rules_free(MgRules *rules)
{
    for (size_t i = 0; i < rules->list.length; i++)
        g_free(rules->list.items[i].name);
    for (size_t i = 0; i < rules->triggers.length; i++) {
        MgTrigger *trigger = &rules->triggers.items[i];
        g_ptr_array_unref(trigger->events);
        g_ptr_array_unref(trigger->owners);
        g_array_unref(trigger->where);
        g_array_unref(trigger->unless);
        g_ptr_array_unref(trigger->keys);
    }
    for (size_t i = 0; i < rules->recognisers.length; i++) {
        MgRecogniser *recogniser = &rules->recognisers.items[i];
        g_clear_pointer(&recogniser->pattern, g_regex_unref);
        g_clear_pointer(&recogniser->failure, g_regex_unref);
        g_free(recogniser->text);
        g_clear_pointer(&recogniser->prepared, g_regex_unref);
        g_free(recogniser->backend);
    }
    g_free(rules->recognisers.items);
    g_free(rules->list.items);
    g_free(rules->triggers.items);
    g_free(rules);
}

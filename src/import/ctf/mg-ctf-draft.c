#include "import/ctf/mg-ctf-draft.h"

#include <json-glib/json-glib.h>

#define RECORD_SEPARATOR '\x1E'
/* json-glib's parser recurses, so JSON that nests deeper than this is left to libbabeltrace2. */
#define MAX_DEPTH 200

static bool rename_member(JsonObject *object, const char *old, const char *new)
{
    JsonNode *value =
        json_object_has_member(object, new) ? NULL : json_object_dup_member(object, old);
    if (value == NULL)
        return false;
    json_object_set_member(object, new, value);
    json_object_remove_member(object, old);
    return true;
}

/* The member's text, or NULL unless it is a string. */
static const char *get_text(JsonObject *object, const char *name)
{
    JsonNode *node = json_object_get_member(object, name);
    return node != NULL && json_node_get_value_type(node) == G_TYPE_STRING
               ? json_node_get_string(node)
               : NULL;
}

/* In the drafts, a field's location was a list: its origin, and then its path. */
static bool update_location(JsonObject *object, const char *name)
{
    JsonNode *node = json_object_get_member(object, name);
    if (node == NULL || !JSON_NODE_HOLDS_ARRAY(node) ||
        json_array_get_length(json_node_get_array(node)) == 0)
        return false;
    JsonArray *path = json_node_dup_array(node);
    JsonObject *location = json_object_new();
    json_object_set_member(location, "origin", json_array_dup_element(path, 0));
    json_array_remove_element(path, 0);
    json_object_set_array_member(location, "path", path);
    json_object_set_object_member(object, name, location);
    return true;
}

/* In the drafts, a clock was identified by its name, and counted from 1970 by default. */
static bool update_clock(JsonObject *clock)
{
    if (json_object_has_member(clock, "id") || get_text(clock, "name") == NULL)
        return false;
    json_object_set_string_member(clock, "id", get_text(clock, "name"));
    rename_member(clock, "offset", "offset-from-origin");
    JsonNode *is_epoch = json_object_get_member(clock, "origin-is-unix-epoch");
    if (!json_object_has_member(clock, "origin") &&
        (is_epoch == NULL || (JSON_NODE_HOLDS_VALUE(is_epoch) && json_node_get_boolean(is_epoch))))
        json_object_set_string_member(clock, "origin", "unix-epoch");
    json_object_remove_member(clock, "origin-is-unix-epoch");
    json_object_remove_member(clock, "uuid");
    return true;
}

static bool update_object(JsonObject *object)
{
    g_autoptr(GString) type = g_string_new(get_text(object, "type"));
    bool is_changed = rename_member(object, "user-attributes", "attributes");
    is_changed |= rename_member(object, "default-clock-class-name", "default-clock-class-id");
    is_changed |= update_location(object, "length-field-location");
    is_changed |= update_location(object, "selector-field-location");
    if (g_string_replace(type, "-enumeration", "-integer", 1) > 0) {
        json_object_set_string_member(object, "type", type->str);
        is_changed = true;
    }
    if (strcmp(type->str, "trace-class") == 0 && json_object_has_member(object, "uuid")) {
        json_object_remove_member(object, "uuid");
        is_changed = true;
    }
    return (strcmp(type->str, "clock-class") == 0 && update_clock(object)) || is_changed;
}

static bool update(JsonNode *node)
{
    bool is_changed = false;
    g_autoptr(GList) children = NULL;
    if (JSON_NODE_HOLDS_ARRAY(node))
        children = json_array_get_elements(json_node_get_array(node));
    /* What has no type and no field class is the tracer's own data. */
    if (JSON_NODE_HOLDS_OBJECT(node) &&
        (json_object_has_member(json_node_get_object(node), "type") ||
         json_object_has_member(json_node_get_object(node), "field-class"))) {
        is_changed = update_object(json_node_get_object(node));
        children = json_object_get_values(json_node_get_object(node));
    }
    for (const GList *child = children; child != NULL; child = child->next)
        is_changed |= update(child->data);
    return is_changed;
}

static bool is_shallow(MgSpan text)
{
    int depth = 0;
    for (size_t i = 0; i < text.length && depth <= MAX_DEPTH; i++) {
        const char c = text.data[i];
        depth = MAX(depth + (c == '[' || c == '{') - (c == ']' || c == '}'), 0);
    }
    return depth <= MAX_DEPTH;
}

bool mg_ctf_update_draft(MgSpan metadata, GString *text)
{
    g_return_val_if_fail(text != NULL, false);
    g_autoptr(GString) updated = g_string_new(NULL);
    bool is_changed = false;
    while (metadata.length > 0) {
        const MgSpan fragment = mg_span_trim(mg_span_cut(&metadata, RECORD_SEPARATOR));
        if (fragment.length == 0)
            continue;
        g_autoptr(JsonParser) parser = json_parser_new();
        if (!is_shallow(fragment) ||
            !json_parser_load_from_data(parser, fragment.data, (gssize)fragment.length, NULL) ||
            json_parser_get_root(parser) == NULL)
            return false;
        is_changed |= update(json_parser_get_root(parser));
        g_autofree char *json = json_to_string(json_parser_get_root(parser), FALSE);
        g_string_append_printf(updated, "%c%s\n", RECORD_SEPARATOR, json);
    }
    if (is_changed)
        g_string_append(text, updated->str);
    return is_changed;
}

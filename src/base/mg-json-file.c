#include "base/mg-json-file.h"

#include "base/mg-i18n.h"
#include "base/mg-output.h"
#include "base/mg-text.h"

#include <errno.h>
#include <sys/stat.h>

#define MAX_NESTING 64

char *mg_json_dup_decoded(MgSpan bytes)
{
    g_autofree char *text = mg_text_dup_utf8(bytes);
    MgSpan unmarked = mg_span(text);
    mg_span_take(&unmarked, "\uFEFF");
    return g_strdup(unmarked.data);
}

/* json-glib's parser recurses without a limit, so deep nesting would overflow the stack. */
static bool nests_too_deep(const char *text)
{
    int depth = 0;
    for (bool is_quoted = false; *text != '\0' && depth <= MAX_NESTING; text++) {
        if (is_quoted && *text == '\\' && text[1] != '\0')
            text++;
        else if (*text == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            depth += (*text == '[' || *text == '{') - (depth > 0 && (*text == ']' || *text == '}'));
    }
    return depth > MAX_NESTING;
}

static char *read_text(const char *path, const char *name, size_t max_bytes, GError **error)
{
    struct stat status = {0};
    g_autofree char *bytes = NULL;
    size_t length = 0;
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || (size_t)status.st_size > max_bytes)) {
        g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is not a plain file of at most %s. Check the name."), name, limit);
        return NULL;
    }
    if (!g_file_get_contents(path, &bytes, &length, NULL)) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s cannot be read (%s). Check the name and its permissions."), name,
                    g_strerror(errno));
        return NULL;
    }
    return mg_json_dup_decoded((MgSpan){bytes, length});
}

JsonNode *mg_json_file_read(const char *path, size_t max_bytes, const char *remedy, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *text = read_text(path, name, max_bytes, error);
    if (text == NULL)
        return NULL;
    if (nests_too_deep(text)) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s nests its lists and objects more than %d deep. %s"), name, MAX_NESTING,
                    remedy);
        return NULL;
    }
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) failure = NULL;
    if (!json_parser_load_from_data(parser, text, -1, &failure)) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT, _("%s is not valid JSON (%s). %s"), name,
                    failure->message + strspn(failure->message, "<dat>:"), remedy);
        return NULL;
    }
    JsonNode *root = json_parser_get_root(parser);
    return root != NULL ? json_node_copy(root) : json_node_new(JSON_NODE_NULL);
}

JsonArray *mg_json_texts_new(GStrv texts)
{
    JsonArray *array = json_array_new();
    for (char **text = texts; text != NULL && *text != NULL; text++) {
        g_autofree char *utf8 = mg_text_dup_utf8(mg_span(*text));
        json_array_add_string_element(array, utf8);
    }
    return array;
}

bool mg_json_file_write(const char *path, JsonObject *root, bool is_pretty, GError **error)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), root);
    g_autofree char *text = json_to_string(node, is_pretty);
    g_autoptr(MgOutput) output = mg_output_new(path, error);
    if (output == NULL)
        return false;
    mg_output_write(output, mg_span(text));
    mg_output_write(output, mg_span("\n"));
    return mg_output_commit(output, error);
}

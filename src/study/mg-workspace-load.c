#include "study/mg-workspace-private.h"

#include "base/mg-i18n.h"
#include "base/mg-json-file.h"
#include "base/mg-text.h"
#include "study/mg-setting-list.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-look-settings.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_BYTES ((size_t)256 << 20)
#define HEAD_BYTES 512

/* The first failure is kept, and reading goes on with defaults. */
typedef struct {
    const char *name;
    const char *folder;
    GError *failure;
} WorkspaceReading;

static void complain(WorkspaceReading *reading, const char *member, const char *expected)
{
    if (reading->failure == NULL)
        g_set_error(
            &reading->failure, MG_ERROR, MG_ERROR_INPUT,
            _("%s: “%s” must be %s. Correct it in a text editor, or open the trace itself."),
            reading->name, member, expected);
}

/* NULL if the member is absent, null or of another type. */
static JsonNode *get_member(WorkspaceReading *reading, JsonObject *object, const char *member,
                            GType type)
{
    JsonNode *node = object != NULL ? json_object_get_member(object, member) : NULL;
    if (node == NULL || json_node_is_null(node))
        return NULL;
    const GType found = json_node_get_value_type(node);
    if (found == type || (type == G_TYPE_DOUBLE && found == G_TYPE_INT64))
        return node;
    complain(reading, member,
             type == JSON_TYPE_OBJECT  ? _("an object")
             : type == JSON_TYPE_ARRAY ? _("a list")
             : type == G_TYPE_STRING   ? _("text")
             : type == G_TYPE_BOOLEAN  ? _("true or false")
             : type == G_TYPE_INT64    ? _("a whole number")
                                       : _("a number"));
    return NULL;
}

static JsonObject *get_object(WorkspaceReading *reading, JsonObject *object, const char *member)
{
    JsonNode *node = get_member(reading, object, member, JSON_TYPE_OBJECT);
    return node != NULL ? json_node_get_object(node) : NULL;
}

static const char *get_text(WorkspaceReading *reading, JsonObject *object, const char *member)
{
    JsonNode *node = get_member(reading, object, member, G_TYPE_STRING);
    return node != NULL ? json_node_get_string(node) : NULL;
}

static int64_t get_whole(WorkspaceReading *reading, JsonObject *object, const char *member)
{
    JsonNode *node = get_member(reading, object, member, G_TYPE_INT64);
    return node != NULL ? json_node_get_int(node) : 0;
}

/* The list's elements, which must all be of `type`. */
static GPtrArray *dup_elements(WorkspaceReading *reading, JsonObject *object, const char *member,
                               GType type)
{
    GPtrArray *elements = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    JsonNode *node = get_member(reading, object, member, JSON_TYPE_ARRAY);
    for (guint i = 0; node != NULL && i < json_array_get_length(json_node_get_array(node)); i++) {
        JsonNode *element = json_array_get_element(json_node_get_array(node), i);
        if (json_node_get_value_type(element) != type)
            complain(reading, member,
                     type == G_TYPE_STRING ? _("a list of texts") : _("a list of objects"));
        else
            g_ptr_array_add(elements, type == G_TYPE_STRING
                                          ? (void *)json_node_get_string(element)
                                          : (void *)json_node_get_object(element));
    }
    return elements;
}

static MgNamedScope read_scope(WorkspaceReading *reading, JsonObject *object)
{
    g_autoptr(GPtrArray) paths = dup_elements(reading, object, "resources", G_TYPE_STRING);
    return (MgNamedScope){get_whole(reading, object, "from_ns"),
                          get_whole(reading, object, "to_ns"),
                          paths->len > 0 ? g_strdupv((char **)paths->pdata) : NULL};
}

static char *dup_path(WorkspaceReading *reading, JsonObject *location, const char *member)
{
    const char *text = get_text(reading, location, member);
    if (text == NULL)
        return NULL;
    /* A lone percent sign, typed by hand, stands for itself. */
    char *path = g_uri_unescape_string(text, NULL);
    return path != NULL ? path : g_strdup(text);
}

/* Beside the workspace if it is there, and else where it was. */
static char *read_location(WorkspaceReading *reading, JsonObject *location)
{
    g_autofree char *path = dup_path(reading, location, "path");
    g_autofree char *was_at = dup_path(reading, location, "was_at");
    if (path == NULL) {
        complain(reading, "path", _("text"));
        return g_strdup("");
    }
    if (g_str_has_prefix(path, MG_BUILT_IN_PREFIX))
        return g_steal_pointer(&path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *moved = g_canonicalize_filename(path, reading->folder);
    g_autofree char *beside = g_canonicalize_filename(name, reading->folder);
    const char *const places[] = {moved, was_at, beside};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (places[i] != NULL && g_file_test(places[i], G_FILE_TEST_EXISTS))
            return g_strdup(places[i]);
    }
    return g_steal_pointer(&moved);
}

static GStrv read_files(WorkspaceReading *reading, JsonObject *object, const char *member)
{
    g_autoptr(GPtrArray) traces = dup_elements(reading, object, member, JSON_TYPE_OBJECT);
    GStrv paths = g_new0(char *, traces->len + 1);
    for (guint i = 0; i < traces->len; i++)
        paths[i] = read_location(reading, traces->pdata[i]);

    for (guint i = 0; i < traces->len && reading->failure == NULL; i++) {
        g_autofree char *name = g_filename_display_name(paths[i]);
        if (!g_str_has_prefix(paths[i], MG_BUILT_IN_PREFIX) &&
            !g_file_test(paths[i], G_FILE_TEST_EXISTS))
            g_set_error(
                &reading->failure, MG_ERROR, MG_ERROR_INPUT,
                _("%s names the trace %s, which is not there. Put the trace beside the workspace."),
                reading->name, name);
    }

    return paths;
}

/* Files are members of the root, since they have locations; the other settings are text. */
static GStrv read_texts(WorkspaceReading *reading, JsonObject *root, const MgSetting *setting)
{
    if (setting->type == MG_SETTING_PATH && setting->is_list)
        return read_files(reading, root, setting->name);
    JsonObject *settings = get_object(reading, root, "settings");
    if (setting->is_list) {
        g_autoptr(GPtrArray) list = dup_elements(reading, settings, setting->name, G_TYPE_STRING);
        return g_strdupv((char **)list->pdata);
    }
    GStrv texts = g_new0(char *, 2);
    JsonObject *location =
        setting->type == MG_SETTING_PATH ? get_object(reading, root, setting->name) : NULL;
    *texts = location != NULL ? read_location(reading, location)
                              : g_strdup(get_text(reading, settings, setting->name));
    return texts;
}

static void read_settings(WorkspaceReading *reading, JsonObject *root, MgStudy *study)
{
    for (const MgSetting *const *setting = mg_stored_settings; *setting != NULL; setting++) {
        g_auto(GStrv) texts = read_texts(reading, root, *setting);
        g_autoptr(GError) error = NULL;
        if (reading->failure == NULL &&
            !mg_study_set(study, *setting, (const char *const *)texts, &error))
            g_set_error(&reading->failure, MG_ERROR, MG_ERROR_INPUT, _("%s, in “settings”: %s"),
                        reading->name, error->message);
    }
    JsonNode *p = get_member(reading, root, "p", G_TYPE_DOUBLE);
    JsonNode *is_safe = get_member(reading, root, "safe_colours", G_TYPE_BOOLEAN);
    mg_study_set_switch(study, &mg_safe_colours_setting,
                        is_safe != NULL && json_node_get_boolean(is_safe));
    if (p != NULL && !(json_node_get_double(p) >= 0 && json_node_get_double(p) <= 1))
        complain(reading, "p", _("a number from 0 to 1"));
    else if (p != NULL)
        mg_study_set_number(study, &mg_p_setting, json_node_get_double(p));
}

static bool read_run(WorkspaceReading *reading, JsonObject *object, const char *member,
                     MgStudy *study)
{
    g_auto(GStrv) paths = read_files(reading, object, member);
    if (*paths != NULL)
        mg_study_add_run(study, (const char *const *)paths);
    return *paths != NULL;
}

static void read_runs(WorkspaceReading *reading, JsonObject *root, MgStudy *study)
{
    g_autoptr(GPtrArray) further = dup_elements(reading, root, "further_runs", JSON_TYPE_OBJECT);
    mg_study_keep_runs(study, 0);
    bool is_whole = read_run(reading, root, "traces", study);
    read_run(reading, root, "compared_traces", study);
    for (guint i = 0; i < further->len; i++)
        is_whole &= read_run(reading, further->pdata[i], "traces", study);
    if (!is_whole)
        complain(reading, "traces", _("a list of one trace or more"));
}

static void read_workspace(WorkspaceReading *reading, JsonObject *root, const char *path,
                           MgStudy *study)
{
    read_runs(reading, root, study);
    read_settings(reading, root, study);
    JsonObject *selection = get_object(reading, root, "selection");
    mg_study_provide(study, &mg_kept_places_result, 0,
                     MG_BOX(MgKeptPlaces, read_scope(reading, get_object(reading, root, "zoom")),
                            selection != NULL, read_scope(reading, selection)));

    MgMarks *marks = MG_BOX(MgMarks, .workspace_path = g_strdup(path));
    g_autoptr(GPtrArray) objects = dup_elements(reading, root, "marks", JSON_TYPE_OBJECT);
    for (guint i = 0; i < objects->len; i++) {
        const char *text = get_text(reading, objects->pdata[i], "note");
        g_autofree char *note = mg_text_dup_utf8(mg_span(text != NULL ? text : ""));
        mg_vector_push(&marks->list, mg_mark_make(read_scope(reading, objects->pdata[i]), note));
    }
    mg_mark_list_assign(&marks->stored, &marks->list);
    mg_study_provide(study, &mg_marks_result, 0, marks);
}

bool mg_workspace_is_file(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    char head[HEAD_BYTES];
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file >= 0 ? read(file, head, sizeof head) : -1;
    if (file >= 0)
        close(file);
    g_autofree char *text = mg_json_dup_decoded((MgSpan){head, (size_t)MAX(length, 0)});
    const bool is_json = mg_span_starts_with(mg_span_trim(mg_span(text)), "{");
    /* An editor may have sorted the members, or the file may be damaged. */
    return (is_json && strstr(text, "\"" MG_WORKSPACE_FORMAT "\"") != NULL) ||
           g_str_has_suffix(path, MG_WORKSPACE_EXTENSION);
}

static JsonObject *get_root(JsonNode *node, const char *name, GError **error)
{
    JsonObject *object = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
    WorkspaceReading reading = {name};
    const bool is_ours = g_strcmp0(get_text(&reading, object, "format"), MG_WORKSPACE_FORMAT) == 0;
    g_clear_error(&reading.failure);
    if (is_ours)
        return object;
    g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                _("%s is not a Margay workspace. If it is a trace, give it another extension."),
                name);
    return NULL;
}

bool mg_workspace_load(MgStudy *study, const char *path, GError **error)
{
    g_return_val_if_fail(study != NULL && path != NULL, false);
    g_autofree char *name = g_filename_display_name(path);
    g_autoptr(JsonNode) node = mg_json_file_read(
        path, MAX_BYTES, _("Correct it in a text editor, or open the trace itself."), error);
    JsonObject *root = node != NULL ? get_root(node, name, error) : NULL;
    if (root == NULL)
        return false;
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(real != NULL ? real : "/");
    WorkspaceReading reading = {name, folder};
    const int64_t version = get_whole(&reading, root, "version");
    if (version < 1)
        complain(&reading, "version", _("a whole number"));
    if (version > MG_WORKSPACE_VERSION)
        g_set_error(&reading.failure, MG_ERROR, MG_ERROR_INPUT,
                    _("%s was saved by a later Margay. Update Margay to open it."), name);
    if (reading.failure == NULL)
        read_workspace(&reading, root, path, study);
    if (reading.failure != NULL)
        g_propagate_error(error, reading.failure);
    return reading.failure == NULL;
}

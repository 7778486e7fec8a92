#include "workspace/mg-workspace-format.h"

#include "base/mg-i18n.h"
#include "base/mg-json-file.h"
#include "base/mg-text.h"

#include <stdlib.h>

/* Both are absolute. */
static char *dup_relative(const char *path, const char *folder)
{
    g_auto(GStrv) to = g_strsplit(path, "/", -1);
    g_auto(GStrv) from = g_strsplit(strcmp(folder, "/") != 0 ? folder : "", "/", -1);
    size_t shared = 0;
    while (to[shared] != NULL && from[shared] != NULL && strcmp(to[shared], from[shared]) == 0)
        shared++;
    GString *relative = g_string_new(NULL);
    for (size_t i = shared; from[i] != NULL; i++)
        g_string_append(relative, "../");
    g_autofree char *rest = g_strjoinv("/", to + MAX(shared, *from == NULL));
    return g_string_free(g_string_append(relative, *rest != '\0' ? rest : "."), FALSE);
}

/* ".." means what the kernel says only once the folders' links are followed. */
static char *dup_real_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *real = realpath(folder, NULL);
    return g_build_filename(real != NULL ? real : folder, name, NULL);
}

/* JSON holds text, and a file's name is bytes: those that are not UTF-8 are written as %XX. */
static void set_path(JsonObject *object, const char *member, const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(
        path,
        G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS " ",
        TRUE);
    json_object_set_string_member(object, member, escaped);
}

static JsonObject *location_new(const char *path, const char *folder)
{
    JsonObject *location = json_object_new();
    if (g_str_has_prefix(path, MG_BUILT_IN_PREFIX)) {
        set_path(location, "path", path);
        return location;
    }
    g_autofree char *absolute = dup_real_path(path);
    g_autofree char *relative = dup_relative(absolute, folder);
    set_path(location, "path", relative);
    set_path(location, "was_at", absolute);
    return location;
}

static JsonObject *scope_new(const MgNamedScope *scope)
{
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "from_ns", scope->from);
    if (scope->to > 0)
        json_object_set_int_member(object, "to_ns", scope->to);
    if (scope->paths != NULL)
        json_object_set_array_member(object, "resources", mg_json_texts_new(scope->paths));
    return object;
}

static JsonArray *traces_new(GStrv paths, const char *folder)
{
    JsonArray *traces = json_array_new();
    for (char **path = paths; *path != NULL; path++)
        json_array_add_object_element(traces, location_new(*path, folder));
    return traces;
}

static void add_choices(JsonObject *root, const MgChoices *choices, const char *folder)
{
    json_object_set_array_member(root, "traces", traces_new(choices->paths, folder));
    if (choices->other_paths != NULL)
        json_object_set_array_member(root, "compared_traces",
                                     traces_new(choices->other_paths, folder));
    if (choices->texts[MG_SET_RULES] != NULL)
        json_object_set_array_member(root, "rules",
                                     traces_new(choices->texts[MG_SET_RULES], folder));
    if (choices->import.symbols != NULL)
        json_object_set_object_member(root, "symbols",
                                      location_new(choices->import.symbols, folder));

    JsonObject *settings = json_object_new();
    for (MgSetting setting = 0; setting < MG_N_SETTINGS; setting++) {
        if (choices->texts[setting] == NULL || setting == MG_SET_SYMBOLS || setting == MG_SET_RULES)
            continue;
        g_autofree char *text = mg_text_dup_utf8(mg_span(mg_choices_get_text(choices, setting)));
        if (mg_settings[setting].is_list)
            json_object_set_array_member(settings, mg_settings[setting].name,
                                         mg_json_texts_new(choices->texts[setting]));
        else
            json_object_set_string_member(settings, mg_settings[setting].name, text);
    }
    json_object_set_object_member(root, "settings", settings);
    json_object_set_double_member(root, "p", choices->p);
    json_object_set_boolean_member(root, "safe_colours", choices->uses_safe_colours);
}

bool mg_workspace_save(const MgWorkspace *workspace, const char *path, GError **error)
{
    if (mg_choices_read_standard_input(workspace->choices))
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("A workspace names its traces, and this one came from standard input. "
                         "Save the trace to a file, and open that."));
    if (!mg_choices_check_spared(workspace->choices, path, error))
        return false;
    g_autofree char *absolute = dup_real_path(path);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(JsonObject) root = json_object_new();
    json_object_set_string_member(root, "format", MG_WORKSPACE_FORMAT);
    json_object_set_int_member(root, "version", MG_WORKSPACE_VERSION);
    add_choices(root, workspace->choices, folder);
    json_object_set_object_member(root, "zoom", scope_new(&workspace->zoom));
    if (workspace->has_selection)
        json_object_set_object_member(root, "selection", scope_new(&workspace->selection));
    JsonArray *marks = json_array_new();
    for (size_t i = 0; i < workspace->marks.length; i++) {
        JsonObject *mark = scope_new(&workspace->marks.items[i].place);
        json_object_set_string_member(mark, "note", workspace->marks.items[i].note);
        json_array_add_object_element(marks, mark);
    }
    json_object_set_array_member(root, "marks", marks);
    return mg_json_file_write(path, root, true, error);
}

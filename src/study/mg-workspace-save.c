#include "study/mg-workspace-private.h"

#include "base/mg-i18n.h"
#include "base/mg-json-file.h"
#include "base/mg-text.h"
#include "study/mg-setting-list.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-look-settings.h"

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

static JsonArray *files_new(const char *const *paths, const char *folder)
{
    JsonArray *traces = json_array_new();
    for (const char *const *path = paths; *path != NULL; path++)
        json_array_add_object_element(traces, location_new(*path, folder));
    return traces;
}

static void add_runs(JsonObject *root, MgStudy *study, const char *folder)
{
    JsonArray *further = NULL;
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++) {
        JsonObject *owner = run > 1 ? json_object_new() : root;
        json_object_set_array_member(owner, run == 1 ? "compared_traces" : "traces",
                                     files_new(mg_get_paths(MG_AT(study, run)), folder));
        if (run == 2)
            json_object_set_array_member(root, "further_runs", further = json_array_new());
        if (run > 1)
            json_array_add_object_element(further, owner);
    }
}

static void add_settings(JsonObject *root, const MgInputs *inputs, const char *folder)
{
    JsonObject *settings = json_object_new();
    for (const MgSetting *const *next = mg_stored_settings; *next != NULL; next++) {
        const MgSetting *setting = *next;
        const char *const *texts = mg_get_texts(inputs, setting);
        if (texts == NULL)
            continue;
        g_autofree char *text = mg_text_dup_utf8(mg_span(*texts));
        if (setting->type == MG_SETTING_PATH && setting->is_list)
            json_object_set_array_member(root, setting->name, files_new(texts, folder));
        else if (setting->type == MG_SETTING_PATH)
            json_object_set_object_member(root, setting->name, location_new(*texts, folder));
        else if (setting->is_list)
            json_object_set_array_member(settings, setting->name, mg_json_texts_new((GStrv)texts));
        else
            json_object_set_string_member(settings, setting->name, text);
    }
    json_object_set_object_member(root, "settings", settings);
    json_object_set_double_member(root, "p", mg_get_level_p(inputs));
    json_object_set_boolean_member(root, "safe_colours",
                                   mg_get_switch(inputs, &mg_safe_colours_setting));
}

bool mg_workspace_save(MgStudy *study, const char *path, GError **error)
{
    g_return_val_if_fail(study != NULL && path != NULL, false);
    if (mg_study_has_path(study, "-"))
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("A workspace names its traces, and this one came from standard input. "
                         "Save the trace to a file, and open that."));
    if (!mg_study_check_spares(study, path, error))
        return false;
    g_autofree char *absolute = dup_real_path(path);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(JsonObject) root = json_object_new();
    json_object_set_string_member(root, "format", MG_WORKSPACE_FORMAT);
    json_object_set_int_member(root, "version",
                               mg_study_count_runs(study) > 2 ? MG_WORKSPACE_VERSION : 1);
    add_runs(root, study, folder);
    add_settings(root, MG_AT(study, 0), folder);
    g_autoptr(MgKeptPlaces) places = mg_kept_places_new(study);
    const MgMarks *own = mg_get_marks(MG_AT(study, 0));
    json_object_set_object_member(root, "zoom", scope_new(&places->zoom));
    if (places->has_selection)
        json_object_set_object_member(root, "selection", scope_new(&places->selection));
    JsonArray *marks = json_array_new();
    for (size_t i = 0; i < own->list.length; i++) {
        JsonObject *mark = scope_new(own->list.items[i].place);
        json_object_set_string_member(mark, "note", own->list.items[i].note);
        json_array_add_object_element(marks, mark);
    }
    json_object_set_array_member(root, "marks", marks);
    return mg_json_file_write(path, root, true, error);
}

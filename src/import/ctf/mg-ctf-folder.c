#include "import/ctf/mg-ctf-folder.h"

#include "base/mg-i18n.h"
#include "import/ctf/mg-ctf-cut-stream.h"
#include "import/ctf/mg-ctf-draft.h"
#include "import/ctf/mg-ctf-metadata.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define MAX_METADATA_BYTES 256000000

bt_graph *mg_ctf_graph_new(void)
{
    return bt_graph_create(MG_HAVE_CTF2 ? 1 : 0);
}

const bt_component_source *mg_ctf_graph_add_source(bt_graph *graph,
                                                   const bt_component_class_source *source_class,
                                                   const char *const *paths)
{
    bt_value *parameters = bt_value_map_create();
    bt_value *inputs = NULL;
    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    for (const char *const *path = paths; *path != NULL; path++)
        bt_value_array_append_string_element(inputs, *path);
    const bt_component_source *source = NULL;
    const bool is_added = bt_graph_add_source_component(graph, source_class, paths[0], parameters,
                                                        BT_LOGGING_LEVEL_NONE, &source) ==
                          BT_GRAPH_ADD_COMPONENT_STATUS_OK;
    bt_value_put_ref(parameters);
    return is_added ? source : NULL;
}

const char *mg_ctf_folder_get_path(const MgCtfFolder *folder)
{
    return folder->uses_stand_in ? folder->stand_in : folder->original;
}

static bool refuse(const MgCtfFolder *folder, const char *reason)
{
    mg_ctf_send_note(folder->sender, MG_CTF_FAILURE, 0, folder->original, reason);
    return false;
}

void mg_ctf_folder_fail(const MgCtfFolder *folder)
{
    const bt_error *error = bt_current_thread_take_error();
    const char *cause =
        error != NULL ? bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0)) : "";
    /* The rest of libbabeltrace2's message is addresses and temporary paths, so it is cut off. */
    g_autofree char *gist = g_strdup(cause);
    for (const char *const *mark = (const char *[]){": ", "`/", NULL}; *mark != NULL; mark++) {
        char *found = strstr(gist, *mark);
        if (found != NULL)
            *found = '\0';
    }
    g_autofree char *reason =
        g_strdup_printf(_("its metadata is damaged or not CTF (libbabeltrace2 says “%s”). Copy the "
                          "trace again, once its session has stopped."),
                        g_strchomp(gist));
    refuse(folder, reason);
    if (error != NULL)
        bt_error_release(error);
}

static GStrv list_streams(const MgCtfFolder *folder)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) listing = g_dir_open(folder->original, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder->original, name, NULL);
        if (name[0] != '.' && strcmp(name, "metadata") != 0 &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static void make_folder(const MgCtfFolder *folder, const char *path)
{
    g_autofree char *metadata = g_build_filename(path, "metadata", NULL);
    g_autofree char *original = g_build_filename(folder->original, "metadata", NULL);
    g_mkdir(path, 0700);
    if (folder->metadata->len > 0)
        g_file_set_contents_full(metadata, folder->metadata->str, (gssize)folder->metadata->len,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    else if (symlink(original, metadata) != 0)
        g_debug("%s stays as it is", metadata);
}

static bool link_stream(const MgCtfFolder *folder, const char *name, const char *into)
{
    g_autofree char *original = g_build_filename(folder->original, name, NULL);
    g_autofree char *path = g_build_filename(into, name, NULL);
    return symlink(original, path) == 0;
}

static void make_stand_in(MgCtfFolder *folder)
{
    if (folder->uses_stand_in)
        return;
    make_folder(folder, folder->stand_in);
    g_auto(GStrv) names = list_streams(folder);
    for (char **name = names; *name != NULL; name++)
        link_stream(folder, *name, folder->stand_in);
    folder->uses_stand_in = true;
}

/* Asks libbabeltrace2 which trace the folder belongs to. The query parses the metadata, so it also
 * finds faults there. */
static bool find_group(MgCtfFolder *folder)
{
    bt_value *parameters = bt_value_map_create();
    bt_value_map_insert_string_entry(parameters, "input", mg_ctf_folder_get_path(folder));
    bt_value_map_insert_string_entry(parameters, "type", "directory");
    bt_query_executor *query = bt_query_executor_create(
        bt_component_class_source_as_component_class_const(folder->source_class),
        "babeltrace.support-info", parameters);
    const bt_value *answer = NULL;
    if (bt_query_executor_query(query, &answer) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK) {
        mg_ctf_folder_fail(folder);
        return false;
    }
    const bt_value *group =
        bt_value_is_map(answer) ? bt_value_map_borrow_entry_value_const(answer, "group") : NULL;
    folder->group =
        group != NULL && bt_value_is_string(group) ? g_strdup(bt_value_string_get(group)) : NULL;
    return true;
}

bool mg_ctf_folder_prepare(MgCtfFolder *folder)
{
    g_return_val_if_fail(folder != NULL, false);
    g_autofree char *path = g_build_filename(folder->original, "metadata", NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL || g_mapped_file_get_length(file) > MAX_METADATA_BYTES)
        return refuse(folder, _("its metadata cannot be read. Check its permissions; LTTng’s "
                                "kernel traces belong to root."));
    const char *contents = g_mapped_file_get_contents(file);
    const MgSpan bytes = {contents != NULL ? contents : "", g_mapped_file_get_length(file)};
    size_t damage = 0;
    folder->metadata = g_string_new(NULL);
    const MgMetadataState state = mg_ctf_check_metadata(bytes, folder->metadata, &damage);
    if (state == MG_METADATA_VERSION_2 && !MG_HAVE_CTF2)
        return refuse(
            folder,
            _("it is in CTF 2, which needs babeltrace 2.1, and this Margay was built with 2.0. "
              "Build it on Debian 13, or record with “lttng create --trace-format=ctf-1.8”."));
    if (state == MG_METADATA_DAMAGED) {
        g_autofree char *reason =
            g_strdup_printf(_("its metadata is cut short or damaged at byte %zu. Copy the trace "
                              "again, once its session has stopped."),
                            damage + 1);
        return refuse(folder, reason);
    }
    if (state == MG_METADATA_UNSIGNED)
        mg_ctf_send_note(folder->sender, MG_CTF_REPAIR, MG_CTF_NO_SIGNATURE, path, NULL);
    const bool is_draft = state == MG_METADATA_VERSION_2 &&
                          mg_ctf_update_draft(bytes, g_string_truncate(folder->metadata, 0));
    if (state == MG_METADATA_UNSIGNED || state == MG_METADATA_NEEDS_REWRITING || is_draft)
        make_stand_in(folder);
    else
        g_string_truncate(folder->metadata, 0);
    return find_group(folder);
}

typedef struct {
    const MgCtfFolder *folder;
    const char *path;
} Trial;

static bool is_accepted(void *data)
{
    const Trial *trial = data;
    mg_ctf_send_note(trial->folder->sender, MG_CTF_STAGE, true, "", NULL);
    bt_graph *graph = mg_ctf_graph_new();
    const bool has_source = mg_ctf_graph_add_source(graph, trial->folder->source_class,
                                                    (const char *[]){trial->path, NULL}) != NULL;
    bt_current_thread_clear_error();
    bt_graph_put_ref(graph);
    return has_source;
}

static void mend_stream(MgCtfFolder *folder, const char *trial, const char *name)
{
    g_autofree char *original = g_build_filename(folder->original, name, NULL);
    g_autofree char *copy = g_build_filename(trial, name, NULL);
    g_autofree char *place = g_build_filename(folder->stand_in, name, NULL);
    Trial attempt = {folder, trial};
    const bool is_sound = link_stream(folder, name, trial) && is_accepted(&attempt);
    g_unlink(copy);
    if (is_sound)
        return;

    g_unlink(place);
    g_autoptr(GMappedFile) file = g_mapped_file_new(original, FALSE, NULL);
    const MgSpan bytes = {file != NULL ? g_mapped_file_get_contents(file) : NULL,
                          file != NULL ? g_mapped_file_get_length(file) : 0};
    MgCutStream cut = {copy, bytes, is_accepted, &attempt};
    const bool is_saved = bytes.length > 0 &&
                          g_file_set_contents_full(copy, bytes.data, (gssize)bytes.length,
                                                   G_FILE_SET_CONTENTS_NONE, 0600, NULL) &&
                          mg_cut_stream_mend(&cut) && g_rename(copy, place) == 0;
    g_unlink(copy);
    if (is_saved && !cut.ends_by_itself)
        mg_vector_push(&folder->copies,
                       (MgPaddedCopy){g_steal_pointer(&place), (int64_t)bytes.length});
    mg_ctf_send_note(folder->sender, MG_CTF_REPAIR,
                     is_saved ? MG_CTF_CUT_STREAM : MG_CTF_UNREADABLE_STREAM, original, NULL);
}

void mg_ctf_folder_mend(MgCtfFolder *folder)
{
    g_return_if_fail(folder != NULL);
    g_autofree char *trial = g_strconcat(folder->stand_in, "-trial", NULL);
    make_folder(folder, trial);
    make_stand_in(folder);
    g_auto(GStrv) names = list_streams(folder);
    for (char **name = names; *name != NULL; name++)
        mend_stream(folder, trial, *name);
    folder->is_mended = true;
}

void mg_ctf_folder_unpad(const MgCtfFolder *folder)
{
    g_return_if_fail(folder != NULL);
    for (size_t i = 0; i < folder->copies.length; i++) {
        const MgPaddedCopy *copy = &folder->copies.items[i];
        GStatBuf status;
        if (g_stat(copy->path, &status) == 0 && status.st_size > copy->true_size &&
            truncate(copy->path, copy->true_size) != 0)
            _exit(1); /* the padding would be read as events */
    }
}

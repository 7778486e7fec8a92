#include "import/mg-survey.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/bytes/mg-archive.h"
#include "import/bytes/mg-source.h"
#include "import/mg-scratch.h"
#include "import/text/mg-text-input.h"

#define MAX_FOLDER_DEPTH 16
#define MAX_FILES 100000

static const MgRepairSort unread_file = {
    "unread-file", N_("A file in the folder is in no format that Margay reads; it was left out.")};

void mg_survey_clear(MgSurvey *survey)
{
    for (size_t i = 0; i < survey->items.length; i++) {
        MgSurveyItem *item = &survey->items.items[i];
        g_free(item->path);
        g_free(item->name);
        g_strfreev(item->folders);
        g_clear_pointer(&item->input, mg_input_free);
    }
    g_free(survey->items.items);
    g_slist_free_full(survey->scratches, (GDestroyNotify)mg_scratch_free);
}

static MgSurveyItem *add_item(MgSurvey *survey, const char *path, const char *name,
                              const MgReader *reader)
{
    mg_vector_push(&survey->items,
                   (MgSurveyItem){g_strdup(path), g_strdup(name), reader, .offset = survey->offset,
                                  .fence = survey->fence});
    return &mg_vector_last(&survey->items);
}

static MgHead get_head(const MgTextInput *text)
{
    return (MgHead){mg_input_get_head(mg_text_input_get_bytes(text)), mg_text_input_get_head(text)};
}

static bool is_ctf_folder(const char *path)
{
    g_autofree char *metadata = g_build_filename(path, "metadata", NULL);
    return g_file_test(metadata, G_FILE_TEST_IS_REGULAR);
}

/* An OTF2 archive keeps its records in a folder named like its anchor file. */
static bool belongs_to_otf2(const char *path)
{
    g_autofree char *stem =
        g_strndup(path, strlen(path) - (g_str_has_suffix(path, ".def") ? 4 : 0));
    g_autofree char *anchor = g_strconcat(stem, ".otf2", NULL);
    return g_file_test(anchor, G_FILE_TEST_IS_REGULAR);
}

static int compare_names(const void *a, const void *b)
{
    return mg_text_compare_naturally(*(char *const *)a, *(char *const *)b);
}

static void list_folder(const char *folder, int depth, GPtrArray *files, GPtrArray *ctf_folders)
{
    if (is_ctf_folder(folder)) {
        g_ptr_array_add(ctf_folders, g_strdup(folder));
        return;
    }
    g_autoptr(GDir) listing = depth < MAX_FOLDER_DEPTH ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name;
         listing != NULL && files->len <= MAX_FILES && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] == '.' || strcmp(name, "__MACOSX") == 0 || belongs_to_otf2(path))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, g_steal_pointer(&path));
        /* Symbolic links are followed only at the top, since deeper ones could form a loop. */
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 (depth == 0 || !g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
            list_folder(path, depth + 1, files, ctf_folders);
    }
}

/* The files of a folder that will not be read. */
typedef struct {
    MgRepairs unread;
    GError *foreign; /* about the first file whose format is known but not read */
} Leftovers;

static bool add_member(MgSurvey *survey, const char *path, const char *name, bool is_alone,
                       Leftovers *leftovers, GError **error)
{
    g_autoptr(MgInput) input = mg_input_open(path, name, survey->builder, survey->progress, NULL);
    g_autoptr(MgTextInput) text = input != NULL ? mg_text_input_new(input) : NULL;
    const MgHead head = text != NULL ? get_head(text) : (MgHead){mg_span(""), mg_span("")};
    const MgReader *converting = mg_formats_detect_recording(head);
    const MgReader *reader = converting != NULL ? converting : mg_formats_detect(head);
    /* A stray CTF stream has no metadata, and a table cannot join a timeline. */
    const bool is_bystander = reader == NULL || reader == &mg_ctf_reader ||
                              (reader->has_no_clock && !is_alone) ||
                              (reader->confirm != NULL && !reader->confirm(head));
    if (!is_bystander && (survey->forced == NULL || reader == survey->forced))
        add_item(survey, path, name, reader)->needs_converter = converting != NULL;
    else
        mg_repairs_add(&leftovers->unread, &unread_file, 1, (MgPlace){name, 0});
    if (reader == NULL && leftovers->foreign == NULL &&
        mg_formats_detect_foreign(path, head) != NULL)
        mg_formats_refuse(path, name, head, &leftovers->foreign);
    return mg_progress_check(survey->progress, error);
}

static bool add_members(MgSurvey *survey, const char *folder, const char *name,
                        const GPtrArray *files, size_t n_before, GError **error)
{
    Leftovers leftovers = {0};
    bool is_done = true;
    for (guint i = 0; i < files->len && is_done; i++) {
        g_autofree char *member =
            mg_source_dup_name((const char *)files->pdata[i] + strlen(folder));
        g_autofree char *full_name = g_build_filename(name, member, NULL);
        is_done =
            add_member(survey, files->pdata[i], full_name,
                       files->len == 1 && survey->items.length == n_before, &leftovers, error);
    }
    /* Binaries and notes usually lie beside a CTF or OTF2 trace, so there they are no repair. */
    bool expects_others = false;
    for (size_t i = n_before; i < survey->items.length; i++)
        expects_others |= survey->items.items[i].reader->opens_own_files;
    if (!expects_others)
        mg_builder_take_repairs(survey->builder, &leftovers.unread);
    mg_repairs_clear(&leftovers.unread);

    g_autoptr(GError) foreign = leftovers.foreign;
    if (!is_done || survey->items.length > n_before)
        return is_done;
    if (foreign != NULL)
        return mg_fail(error, MG_ERROR_INPUT, "%s", foreign->message);
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s holds no trace in a format that Margay reads; a CTF trace needs its "
                     "“metadata” file."),
                   name);
}

static bool add_folder(MgSurvey *survey, const char *folder, const char *name, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ctf_folders = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    list_folder(folder, 0, files, ctf_folders);
    if (files->len > MAX_FILES)
        return mg_fail(
            error, MG_ERROR_LIMIT,
            _("%s holds more than %d files, which is Margay’s limit. Name the trace’s own folder."),
            name, MAX_FILES);
    g_ptr_array_sort(files, compare_names);
    g_ptr_array_sort(ctf_folders, compare_names);
    const size_t n_before = survey->items.length;
    if (ctf_folders->len > 0 && (survey->forced == NULL || survey->forced == &mg_ctf_reader))
        add_item(survey, folder, name, &mg_ctf_reader)->folders =
            g_strdupv((char **)ctf_folders->pdata);
    return add_members(survey, folder, name, files, n_before, error);
}

static MgScratch *add_scratch(MgSurvey *survey, GError **error)
{
    MgScratch *scratch = mg_scratch_new(error);
    if (scratch != NULL)
        survey->scratches = g_slist_prepend(survey->scratches, scratch);
    return scratch;
}

/* A converter needs a plain file that it can seek in. */
static bool add_converted(MgSurvey *survey, MgInput *input, const MgReader *reader, GError **error)
{
    const MgScratch *scratch = mg_input_is_plain_file(input) ? NULL : add_scratch(survey, error);
    g_autofree char *path = mg_input_is_plain_file(input) ? g_strdup(mg_input_get_path(input))
                            : scratch != NULL             ? mg_scratch_spool(scratch, input, error)
                                                          : NULL;
    if (path != NULL)
        add_item(survey, path, mg_input_get_name(input), reader)->needs_converter = true;
    return path != NULL;
}

/* Any file of a CTF trace stands for its folder. */
static bool add_ctf_file(MgSurvey *survey, const char *path, const char *name, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *folder_name = mg_source_dup_name(folder);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !is_ctf_folder(folder))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s is part of a CTF trace, whose “metadata” file is not beside it. Open "
                         "the trace’s whole folder."),
                       name);
    survey->reaches_out = true;
    return add_folder(survey, folder, folder_name, error);
}

bool mg_survey_add(MgSurvey *survey, const char *path, GError **error)
{
    g_return_val_if_fail(survey != NULL && path != NULL, false);
    g_autofree char *name = mg_source_dup_name(path);
    survey->fence = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(survey, path, name, error);
    g_autoptr(MgInput) input = mg_input_open(path, name, survey->builder, survey->progress, error);
    if (input == NULL)
        return false;

    if (mg_archive_recognise(mg_input_get_head(input))) {
        const MgScratch *scratch = add_scratch(survey, error);
        survey->fence = scratch != NULL ? scratch->path : NULL;
        return scratch != NULL && mg_archive_unpack(input, scratch->path, survey->builder, error) &&
               add_folder(survey, scratch->path, name, error);
    }
    g_autoptr(MgTextInput) text = mg_text_input_new(input);
    const MgHead head = get_head(text);
    if (mg_formats_detect_recording(head) != NULL)
        return add_converted(survey, input, mg_formats_detect_recording(head), error);
    const MgReader *reader = survey->forced != NULL && mg_span_trim(head.text).length > 0
                                 ? survey->forced
                                 : mg_formats_detect(head);
    if (reader == &mg_ctf_reader || (reader == NULL && g_str_has_suffix(path, "/metadata")))
        return add_ctf_file(survey, path, name, error);
    if (reader == NULL) {
        mg_formats_refuse(path, name, head, error);
        return false;
    }
    survey->reaches_out |= reader->opens_own_files;
    /* Thousands of files may be named at once, so those that can be opened again are closed. */
    MgSurveyItem *item = add_item(survey, path, name, reader);
    item->input = mg_input_is_plain_file(input) ? NULL : g_steal_pointer(&input);
    return true;
}

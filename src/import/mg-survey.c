#include "import/mg-survey.h"

#include "base/mg-i18n.h"
#include "import/bytes/mg-archive.h"
#include "import/bytes/mg-folder.h"
#include "import/bytes/mg-source.h"
#include "import/mg-foreign.h"
#include "import/mg-scratch.h"
#include "import/paraver/mg-prv-files.h"
#include "import/text/mg-text-input.h"

static const MgRepairSort unread_file = {
    "unread-file", N_("A file in the folder is in no format that Margay reads; it was left out.")};
static const MgRepairSort hidden_trace = {
    "hidden-file", N_("A trace in the folder is hidden; it was left out. Name it to read it.")};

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

static void refuse(const MgInput *input, MgHead head, GError **error)
{
    if (mg_input_is_broken(input))
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is cut short before its format shows. Copy or compress the file again."),
                    mg_input_get_name(input));
    else
        mg_formats_refuse(mg_input_get_path(input), mg_input_get_name(input), head, error);
}

/* What a file that was found in a folder turns out to be. */
typedef struct {
    const MgReader *reader; /* NULL unless it can be read as a member */
    bool needs_converter;
    bool may_be_trace; /* whether or not it can be read */
    bool is_unreadable;
    GError *obstacle; /* where there is more to say than that it is no trace */
} FolderMember;

static void member_clear(FolderMember *member)
{
    g_clear_error(&member->obstacle);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FolderMember, member_clear)

/* A Paraver trace's .pcf and .row are read with its .prv. */
static bool is_read_with_another(const char *path)
{
    g_autofree char *records = mg_prv_is_companion(path) ? mg_prv_dup_sibling(path, ".prv") : NULL;
    return records != NULL;
}

static FolderMember examine(const MgSurvey *survey, const char *path, const char *name,
                            bool is_alone)
{
    FolderMember member = {0};
    g_autoptr(MgInput) input =
        mg_input_open(path, name, survey->builder, survey->progress, &member.obstacle);
    if (input == NULL) {
        member.is_unreadable = true;
        return member;
    }
    /* Score-P leaves its profile, which is a tar archive, beside each trace. */
    const bool is_archive =
        mg_archive_recognise(mg_input_get_head(input)) && !g_str_has_suffix(path, ".cubex");
    g_autoptr(MgTextInput) text = mg_text_input_new(input);
    const MgHead head = get_head(text);
    const MgReader *converting = mg_formats_detect_recording(head);
    const MgReader *reader = converting != NULL ? converting : mg_formats_detect(head);
    if (reader == NULL && (mg_input_is_broken(input) || mg_foreign_guess(path, head) != NULL))
        refuse(input, head, &member.obstacle);
    /* A table cannot join a timeline, and a stray CTF stream has no metadata. */
    const bool has_clock =
        reader != NULL && !reader->has_no_clock &&
        (converting != NULL || reader->lacks_clock == NULL || !reader->lacks_clock(head));
    const bool is_trace = reader != NULL && (has_clock || is_alone) &&
                          (reader->confirm == NULL || reader->confirm(head));
    member.reader = is_trace && !is_archive && reader != &mg_ctf_reader ? reader : NULL;
    member.needs_converter = converting != NULL;
    member.may_be_trace = is_trace || is_archive || member.obstacle != NULL;
    return member;
}

/* The files of a folder that will not be read. */
typedef struct {
    MgRepairs bystanders; /* those that are no traces */
    GError *obstacle;     /* the first */
} Leftovers;

static void add_member(MgSurvey *survey, const char *path, const char *name, bool is_alone,
                       Leftovers *leftovers)
{
    if (is_read_with_another(path))
        return;
    g_auto(FolderMember) member = examine(survey, path, name, is_alone);
    const MgPlace place = {name, 0};
    if (member.reader != NULL && (survey->forced == NULL || member.reader == survey->forced))
        add_item(survey, path, name, member.reader)->needs_converter = member.needs_converter;
    else if (member.is_unreadable)
        mg_builder_repair(survey->builder, &mg_repair_unreadable_member, 1, place);
    else if (member.may_be_trace)
        mg_builder_repair(survey->builder, &unread_file, 1, place);
    else
        mg_repairs_add(&leftovers->bystanders, &unread_file, 1, place);
    if (leftovers->obstacle == NULL)
        leftovers->obstacle = g_steal_pointer(&member.obstacle);
}

static void count_hidden(const MgSurvey *survey, const char *path, const char *name,
                         const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *member_name = mg_folder_dup_member_name(path, name, files->pdata[i]);
        g_auto(FolderMember) member = examine(survey, files->pdata[i], member_name, false);
        mg_builder_repair(survey->builder, &hidden_trace, member.may_be_trace,
                          (MgPlace){member_name, 0});
    }
}

static bool refuse_folder(const MgFolder *folder, const char *name, const GError *obstacle,
                          GError **error)
{
    if (obstacle != NULL)
        return mg_fail(error, MG_ERROR_INPUT, "%s", obstacle->message);
    if (folder->failure != 0)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s cannot be read: %s. Check its name and its permissions."),
                       folder->failed_name, g_strerror(folder->failure));
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s holds no trace in a format that Margay reads; a CTF trace needs its "
                     "“metadata” file."),
                   name);
}

static bool add_folder(MgSurvey *survey, const char *path, const char *name, GError **error)
{
    g_auto(MgFolder) folder = mg_folder_list(path, name);
    const GPtrArray *files = folder.files;
    if (files->len > MG_MAX_FOLDER_FILES)
        return mg_fail(
            error, MG_ERROR_LIMIT,
            _("%s holds more than %d files, which is Margay’s limit. Name the trace’s own folder."),
            name, MG_MAX_FOLDER_FILES);
    const size_t n_before = survey->items.length;
    if (folder.ctf_folders->len > 0 && (survey->forced == NULL || survey->forced == &mg_ctf_reader))
        add_item(survey, path, name, &mg_ctf_reader)->folders =
            g_strdupv((char **)folder.ctf_folders->pdata);
    else if (folder.ctf_folders->len > 0)
        mg_builder_repair(survey->builder, &unread_file, folder.ctf_folders->len,
                          (MgPlace){name, 0});

    Leftovers leftovers = {0};
    for (guint i = 0; i < files->len && !mg_progress_is_cancelled(survey->progress); i++) {
        g_autofree char *member_name = mg_folder_dup_member_name(path, name, files->pdata[i]);
        add_member(survey, files->pdata[i], member_name,
                   files->len == 1 && survey->items.length == n_before, &leftovers);
    }
    /* Binaries and notes usually lie beside a CTF or OTF2 trace, so there they are no repair. */
    bool expects_others = false;
    for (size_t i = n_before; i < survey->items.length; i++)
        expects_others |= survey->items.items[i].reader->opens_own_files;
    if (!expects_others)
        mg_builder_take_repairs(survey->builder, &leftovers.bystanders);
    mg_repairs_clear(&leftovers.bystanders);
    mg_builder_take_repairs(survey->builder, &folder.skipped);
    count_hidden(survey, path, name, folder.hidden);

    g_autoptr(GError) obstacle = leftovers.obstacle;
    return mg_progress_check(survey->progress, error) &&
           (survey->items.length > n_before || refuse_folder(&folder, name, obstacle, error));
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
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !mg_folder_is_ctf(folder))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s is part of a CTF trace, whose “metadata” file is not beside it. Open "
                         "the trace’s whole folder."),
                       name);
    survey->reaches_out = true;
    return add_folder(survey, folder, folder_name, error);
}

static bool add_path(MgSurvey *survey, const char *path, GError **error)
{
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
        refuse(input, head, error);
        return false;
    }
    survey->reaches_out |= reader->opens_own_files;
    /* Thousands of files may be named at once, so those that can be opened again are closed. */
    MgSurveyItem *item = add_item(survey, path, name, reader);
    item->input = mg_input_is_plain_file(input) ? NULL : g_steal_pointer(&input);
    return true;
}

/* Any of a Paraver trace's files stands for it, and "run.*" names it once. */
bool mg_survey_add(MgSurvey *survey, const char *path, GError **error)
{
    g_return_val_if_fail(survey != NULL && path != NULL, false);
    const bool is_companion = is_read_with_another(path);
    g_autofree char *records = is_companion ? mg_prv_dup_sibling(path, ".prv") : g_strdup(path);
    MgSurveyItem *last = survey->items.length > 0 ? &mg_vector_last(&survey->items) : NULL;
    if (last != NULL && strcmp(last->path, records) == 0 && (is_companion || last->is_implied)) {
        last->is_implied &= is_companion;
        return true;
    }
    if (!add_path(survey, records, error))
        return false;
    mg_vector_last(&survey->items).is_implied = is_companion;
    return true;
}

bool mg_survey_takes_member(const char *path, bool is_alone)
{
    g_autoptr(MgBuilder) builder = mg_builder_new(path);
    g_auto(FolderMember) member = examine(&(MgSurvey){builder}, path, path, is_alone);
    return member.may_be_trace || is_read_with_another(path);
}

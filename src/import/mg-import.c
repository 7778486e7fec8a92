#include "import/mg-import.h"

#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "derive/mg-clock-repair.h"
#include "import/bytes/mg-source.h"
#include "import/mg-converter.h"
#include "import/mg-sharing.h"
#include "import/paraver/mg-prv-files.h"
#include "trace/mg-cache.h"
#include "trace/mg-trace-file.h"

#include <sys/stat.h>

/* A trace that reads faster than this is not worth a copy in the cache. */
#define CACHE_AFTER_MS 500

static const MgRepairSort read_twice = {
    "read-twice", N_("An input is also included by another; its records count twice. Unpack the "
                     "archive, and open the including file.")};

/* What one attempt at reading finds out. */
typedef struct {
    GHashTable *included; /* the names of the items that others include */
    bool may_restart;
    bool must_restart;
    bool stands_alone; /* the trace follows from nothing but what is at the paths */
} ImportAttempt;

MgTime *mg_import_parse_offsets(const char *const *typed, size_t n_paths, GError **error)
{
    g_autofree MgTime *offsets = g_new0(MgTime, n_paths + 1);
    for (size_t i = 0; typed != NULL && typed[i] != NULL; i++) {
        if (i == n_paths || !mg_time_parse_with_unit(typed[i], &offsets[i])) {
            g_set_error(error, MG_ERROR, MG_ERROR_USAGE,
                        _("--offset takes a time with its unit, such as -1.5ms, at most once for "
                          "each input."));
            return NULL;
        }
    }
    return g_steal_pointer(&offsets);
}

char *mg_import_dup_name(const char *const *paths)
{
    g_return_val_if_fail(paths != NULL && paths[0] != NULL, NULL);
    g_autofree char *first = mg_source_dup_name(paths[0]);
    const guint n_others = g_strv_length((char **)paths) - 1;
    return n_others > 0 ? g_strdup_printf("%s + %u", first, n_others) : g_steal_pointer(&first);
}

static bool check_unrepaired(const MgTrace *trace, GError **error)
{
    if (trace->repairs.length == 0)
        return true;
    const MgRepair *repair = &trace->repairs.items[0];
    g_autofree char *extent = mg_repair_dup_extent(repair);
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s needs a repair (%s): %s Leave out --strict to accept that."), trace->name,
                   extent, _(repair->sort->message));
}

static bool read_item(MgImportJob job, MgSurveyItem *item, bool has_company, GError **error)
{
    const MgReader *reader = item->reader;
    job.path = item->path;
    job.name = item->name;
    job.label = has_company ? item->name : NULL;
    job.folders = item->folders;
    job.reach.fence = item->fence;
    if (reader->has_no_clock && !mg_job_check_alone(&job, error))
        return false;
    if (has_company && !reader->shares_tasks) {
        g_autofree char *name = g_path_get_basename(item->name);
        job.root = mg_builder_add_resource(job.builder, MG_ROOT, mg_span(name), mg_span("file"));
    }
    if (item->is_left_to_others)
        return true;
    mg_builder_begin_input(job.builder, reader->has_no_clock ? 0 : item->offset,
                           reader->allows_disorder);
    mg_span_log_set_offset(job.spans, item->offset);
    mg_progress_begin(job.progress, _("Reading the trace"));
    if (item->needs_converter)
        return mg_converter_run(reader, &job, error);
    if (reader->opens_own_files)
        return reader->read(&job, NULL, error);
    g_autoptr(MgInput) input =
        item->input != NULL
            ? g_steal_pointer(&item->input)
            : mg_input_open(item->path, item->name, job.builder, job.progress, error);
    return input != NULL && reader->read(&job, input, error);
}

/* "ctf", or "ctf+strace" for inputs of several formats. */
static char *join_formats(const MgSurvey *survey)
{
    g_autoptr(GPtrArray) formats = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < survey->items.length; i++) {
        if (!g_ptr_array_find(formats, survey->items.items[i].reader->format, NULL))
            g_ptr_array_add(formats, (void *)survey->items.items[i].reader->format);
    }
    return g_strjoinv("+", (char **)formats->pdata);
}

static void finish_tasks(void *host, void *tasks, void *unused)
{
    mg_tasks_finish(tasks);
}

static char *dup_identity(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : g_strdup(path);
}

static GHashTable *index_items(const MgSurvey *survey)
{
    GHashTable *items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < survey->items.length; i++)
        g_hash_table_insert(items, dup_identity(survey->items.items[i].path),
                            &survey->items.items[i]);
    return items;
}

/* A file that another includes is no input of its own. If it was read as one already, the only way
 * to take its records back is to start again. */
static bool read_items(MgImportJob job, MgSurvey *survey, ImportAttempt *attempt, GError **error)
{
    const GPtrArray *named = job.reach.paths;
    g_autoptr(GHashTable) by_identity = NULL;
    guint n_seen = 0;
    for (size_t i = 0; i < survey->items.length; i++) {
        MgSurveyItem *item = &survey->items.items[i];
        if (g_hash_table_contains(attempt->included, item->name))
            continue;
        if (!read_item(job, item, survey->items.length > 1, error))
            return false;
        item->is_read = true;
        for (; n_seen < named->len; n_seen++) {
            by_identity = by_identity != NULL ? by_identity : index_items(survey);
            g_autofree char *identity = dup_identity(named->pdata[n_seen]);
            const MgSurveyItem *other = g_hash_table_lookup(by_identity, identity);
            if (other == NULL || strcmp(other->name, item->name) == 0 ||
                !g_hash_table_add(attempt->included, g_strdup(other->name)) || !other->is_read)
                continue;
            attempt->must_restart = attempt->may_restart;
            mg_builder_repair(job.builder, &read_twice, 1, (MgPlace){other->name, 0});
        }
    }
    return !attempt->must_restart;
}

static MgTrace *read_paths(const char *const *paths, const MgImportOptions *options,
                           ImportAttempt *attempt, MgProgress *progress, GError **error)
{
    g_autofree char *name = mg_import_dup_name(paths);
    g_autoptr(MgBuilder) builder = mg_builder_new(name);
    g_auto(MgSurvey) survey = {builder, progress};
    if (options->format != NULL &&
        (survey.forced = mg_formats_find(options->format, error)) == NULL)
        return NULL;
    mg_progress_begin(progress, _("Finding the format"));
    for (size_t i = 0; paths[i] != NULL; i++) {
        survey.offset = options->offsets != NULL ? options->offsets[i] : 0;
        if (!mg_survey_add(&survey, paths[i], error))
            return NULL;
    }

    mg_share_items(&survey, options->team);
    g_autoptr(GHashTable) tasks_by_host =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)mg_tasks_free);
    g_autoptr(GPtrArray) named = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    MgStringId sampled_event = MG_NONE;
    g_autoptr(MgSpanLog) spans = mg_span_log_new(builder);
    if (!read_items((MgImportJob){builder, options, progress, tasks_by_host, &sampled_event, spans,
                                  .reach.paths = named},
                    &survey, attempt, error))
        return NULL;
    g_hash_table_foreach(tasks_by_host, finish_tasks, NULL);
    mg_span_log_finish(spans);
    if (!mg_share_span(builder, options->team, error))
        return NULL;

    if (options->uses_cache)
        mg_builder_expect_cache(builder);
    g_autofree char *format = join_formats(&survey);
    MgTrace *trace = mg_builder_finish(builder, format, progress, error);
    if (trace == NULL)
        return NULL;
    /* A process that reads a share of the ranks does not see their messages to the others. */
    if (!options->keeps_clocks && options->team == NULL)
        mg_trace_repair_clocks(trace, progress);
    trace->included = named->len > 0 ? g_strdupv((char **)named->pdata) : NULL;
    attempt->stands_alone = !trace->needs_binaries && !survey.reaches_out;
    for (size_t i = 0; i < survey.items.length; i++) {
        const MgSurveyItem *item = &survey.items.items[i];
        attempt->stands_alone &= !item->needs_converter && (named->len == 0 || item->fence != NULL);
    }
    return trace;
}

static bool can_be_read_again(const char *const *paths)
{
    bool can = true;
    for (; *paths != NULL; paths++)
        can &= strcmp(*paths, "-") != 0 &&
               g_file_test(*paths, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
    return can;
}

static char *dup_key(const char *const *paths, const MgImportOptions *options)
{
    g_autoptr(GString) text = g_string_new(options->format);
    g_string_append_printf(text, " %d %d", options->has_time_unit ? (int)options->time_unit : -1,
                           options->keeps_clocks);
    for (size_t i = 0; paths[i] != NULL; i++)
        g_string_append_printf(text, " %" G_GINT64_FORMAT,
                               options->offsets != NULL ? options->offsets[i] : 0);
    if (!options->uses_cache)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *paths != NULL; paths++) {
        g_auto(GStrv) family = mg_prv_dup_family(*paths);
        g_strv_builder_add(builder, *paths);
        g_strv_builder_addv(builder, (const char **)family);
    }
    g_auto(GStrv) files = g_strv_builder_end(builder);
    return mg_cache_dup_key((const char *const *)files, text->str);
}

static MgTrace *read_and_keep(const char *const *paths, const MgImportOptions *options,
                              const char *key, MgProgress *progress, GError **error)
{
    const char *setting = g_getenv("MARGAY_CACHE_AFTER_MS");
    const int64_t patience = setting != NULL ? g_ascii_strtoll(setting, NULL, 10) : CACHE_AFTER_MS;
    const int64_t start = g_get_monotonic_time();
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ImportAttempt attempt = {included, options->team == NULL && can_be_read_again(paths)};
    g_autoptr(GError) failure = NULL;
    MgTrace *trace = read_paths(paths, options, &attempt, progress, &failure);
    if (attempt.must_restart) {
        attempt = (ImportAttempt){included};
        trace = read_paths(paths, options, &attempt, progress, error);
    } else if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    mg_memory_give_back();
    if (key == NULL || !attempt.stands_alone || mg_trace_is_table(trace) ||
        (g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND < patience)
        return trace;
    /* The files may have grown meanwhile. */
    g_autofree char *key_now = dup_key(paths, options);
    if (g_strcmp0(key, key_now) == 0)
        mg_trace_file_store(key, trace, progress);
    return trace;
}

MgTrace *mg_import(const char *const *paths, const MgImportOptions *options, MgProgress *progress,
                   GError **error)
{
    g_return_val_if_fail(paths != NULL && paths[0] != NULL && options != NULL, NULL);
    g_autofree char *key = dup_key(paths, options);
    g_autoptr(MgTrace) trace = key != NULL ? mg_trace_file_find(key, progress) : NULL;
    if (trace != NULL)
        trace->name = mg_import_dup_name(paths);
    else
        trace = read_and_keep(paths, options, key, progress, error);
    if (trace == NULL || (options->strict && !check_unrepaired(trace, error)))
        return NULL;
    return g_steal_pointer(&trace);
}

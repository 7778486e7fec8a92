/* strace's output: each system call is a state of its thread, with its arguments and result. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-system-calls.h"
#include "import/linux/mg-strace-line.h"

#define DAY (INT64_C(86400) * 1000000000)
#define UNTIMED_STEP 1000

static const MgRepairSort no_times = {
    "no-times",
    N_("A line has no time, so it was put just after the one before. Record with strace -ttt -T.")};
static const MgRepairSort no_duration = {
    "no-duration",
    N_("A call has no duration, so it lasts until its thread’s next line. Record with strace -T.")};
static const MgRepairSort midnight = {
    "clock-wrapped", N_("The clock passed midnight; a day was added from there on.")};

typedef struct {
    bool is_alive;
    MgKindId call; /* one that has not ended, or MG_NONE */
    bool awaits_resumption;
    MgTime start;
    GString *arguments;
    GString *result;
} StraceThread;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgTasks *tasks;
    MgStringId track;
    MG_VECTOR(StraceThread) threads;
    MgThreadId unnamed; /* the thread of lines without an id, until it shows its id; or MG_NONE */
    MgThreadId latest;
    MgTime now;
    MgTime days;
    uint64_t n_records;
    GString *joined; /* a line that a notice has cut */
} StraceReader;

static StraceThread *get_thread(StraceReader *reader, MgThreadId id)
{
    mg_vector_cover(&reader->threads, id, (StraceThread){.call = MG_NONE});
    StraceThread *thread = &reader->threads.items[id];
    if (thread->arguments == NULL) {
        thread->arguments = g_string_new(NULL);
        thread->result = g_string_new(NULL);
    }
    return thread;
}

/* On standard error, lines carry an id only while strace follows several threads. */
static MgThreadId find_only_thread(StraceReader *reader)
{
    if (reader->latest != MG_NONE && get_thread(reader, reader->latest)->is_alive)
        return reader->latest;
    for (MgThreadId id = 0; id < reader->threads.length; id++) {
        if (reader->threads.items[id].is_alive)
            return id;
    }
    /* With -ff, the id ends the file's name. */
    g_autofree char *name = g_path_get_basename(reader->job->path);
    g_auto(GStrv) pieces = g_strsplit(name, ".", -1);
    int64_t tid = MG_NO_TID;
    for (char **piece = pieces; *piece != NULL; piece++) {
        if (piece > pieces && mg_text_parse_integer(mg_span(*piece), &tid) && tid > 0)
            return mg_tasks_find(reader->tasks, tid);
    }
    return reader->unnamed = mg_tasks_add(reader->tasks, MG_NO_TID);
}

static MgThreadId find_thread(StraceReader *reader, const MgStraceLine *line)
{
    if (line->tid < 0)
        return find_only_thread(reader);
    /* An id that no clone has announced is the first thread's, unless that thread is in mid-call.
     */
    if (reader->unnamed != MG_NONE &&
        mg_int_map_get(&reader->tasks->thread_by_tid, (uint64_t)line->tid) == MG_NONE &&
        get_thread(reader, reader->unnamed)->awaits_resumption ==
            (line->sort == MG_STRACE_RESUMED)) {
        mg_tasks_set_tid(reader->tasks, reader->unnamed, line->tid);
        reader->unnamed = MG_NONE;
    }
    return mg_tasks_find(reader->tasks, line->tid);
}

static void advance_clock(StraceReader *reader, const MgStraceLine *line)
{
    if (line->clock == MG_STRACE_TIME_OF_DAY && line->time + reader->days < reader->now - DAY / 2 &&
        reader->days < MG_TIME_MAX / 2) {
        reader->days += DAY;
        mg_lines_repair(reader->job, reader->input, &midnight);
    }
    if (line->clock == MG_STRACE_NO_CLOCK)
        mg_lines_repair(reader->job, reader->input, &no_times);
    const MgTime time = line->clock == MG_STRACE_NO_CLOCK   ? reader->now + UNTIMED_STEP
                        : line->clock == MG_STRACE_RELATIVE ? reader->now + line->time
                                                            : line->time + reader->days;
    reader->now = MIN(time, MG_TIME_MAX);
}

/* A new program names its thread, and a clone tells whose process its child is in. */
static void learn_of_tasks(StraceReader *reader, MgThreadId id, const StraceThread *thread)
{
    MgBuilder *builder = reader->job->builder;
    const MgSpan name = mg_span(mg_builder_get_kind_name(builder, thread->call));
    MgSpan arguments = mg_span(thread->arguments->str);
    MgSpan result = mg_span(thread->result->str);
    int64_t value = 0;
    if (!mg_text_parse_integer(mg_span_cut(&result, '<'), &value))
        return;
    if (mg_span_is(name, "execve") && value == 0 && mg_span_take(&arguments, "\"")) {
        const MgSpan path = mg_span_cut(&arguments, '"');
        const char *slash = mg_span_find_last(path, "/");
        reader->tasks->threads.items[id].name = mg_builder_intern(
            builder, slash != NULL ? mg_span_between(slash + 1, mg_span_end(path)) : path);
    } else if (value > 0 &&
               (mg_span_starts_with(name, "clone") || mg_span_ends_with(name, "fork"))) {
        const MgThreadId child = mg_tasks_find(reader->tasks, value);
        reader->tasks->threads.items[child].creator = id;
        reader->tasks->threads.items[child].is_in_creators_process =
            mg_span_contains(arguments, "CLONE_THREAD");
    }
}

static void end_call(StraceReader *reader, MgThreadId id, MgTime end)
{
    MgBuilder *builder = reader->job->builder;
    StraceThread *thread = get_thread(reader, id);
    MgSpan result = mg_span(thread->result->str);
    mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("args")),
                        mg_span(thread->arguments->str));
    if (result.length > 0)
        mg_builder_add_spelled(builder, mg_builder_intern(builder, mg_span("result")), result);
    const MgLaneId lane = mg_builder_get_lane(
        builder, MG_RECORD_STATE, mg_tasks_get_resource(reader->tasks, id), reader->track);
    mg_builder_add_state(builder, lane, thread->start, end, thread->call,
                         mg_builder_take_fields(builder));
    thread->call = MG_NONE;
    thread->awaits_resumption = false;
}

/* Ends a call that was waiting for its thread's next line, or for the end of the file. */
static void settle_call(StraceReader *reader, MgThreadId id, bool is_expected)
{
    const StraceThread *thread = get_thread(reader, id);
    if (thread->call == MG_NONE)
        return;
    if (thread->awaits_resumption && !is_expected)
        mg_lines_repair(reader->job, reader->input, &mg_repair_unfinished);
    end_call(reader, id, reader->now);
}

static void continue_call(StraceReader *reader, MgThreadId id, const MgStraceLine *line)
{
    StraceThread *thread = get_thread(reader, id);
    g_string_append_len(thread->arguments, line->arguments.data, (gssize)line->arguments.length);
    g_string_append_len(thread->result, line->result.data, (gssize)line->result.length);
    thread->awaits_resumption = line->sort == MG_STRACE_UNFINISHED;
    learn_of_tasks(reader, id, thread);
    if (line->duration >= 0) {
        const MgTime end = MIN(thread->start + line->duration, MG_TIME_MAX);
        reader->now = line->clock == MG_STRACE_NO_CLOCK ? MAX(reader->now, end) : reader->now;
        end_call(reader, id, end);
    } else if (line->sort == MG_STRACE_RESUMED) {
        end_call(reader, id, reader->now);
    } else if (line->sort == MG_STRACE_CALL && !mg_span_starts_with(line->result, "?")) {
        mg_lines_repair(reader->job, reader->input, &no_duration);
    }
}

static void add_call(StraceReader *reader, MgThreadId id, const MgStraceLine *line)
{
    const MgKindId call = mg_builder_intern_kind(reader->job->builder, line->name);
    StraceThread *thread = get_thread(reader, id);
    const bool is_resumed = line->sort == MG_STRACE_RESUMED;
    if (is_resumed && (!thread->awaits_resumption || thread->call != call)) {
        mg_lines_repair(reader->job, reader->input, &mg_repair_stray_end);
        return;
    }
    if (!is_resumed) {
        settle_call(reader, id, false);
        thread->call = call;
        thread->start = reader->now;
        g_string_truncate(thread->arguments, 0);
        g_string_truncate(thread->result, 0);
    }
    continue_call(reader, id, line);
}

static void add_notice(StraceReader *reader, MgThreadId id, const MgStraceLine *line)
{
    MgBuilder *builder = reader->job->builder;
    const bool is_exit = line->sort == MG_STRACE_EXIT;
    if (is_exit || !get_thread(reader, id)->awaits_resumption)
        settle_call(reader, id, true);
    const MgKindId kind = mg_builder_intern_kind(
        builder, line->name.length > 0 ? line->name : mg_span(is_exit ? "exited" : "stopped"));
    const MgLaneId lane = mg_builder_get_lane(
        builder, MG_RECORD_EVENT, mg_tasks_get_resource(reader->tasks, id), reader->track);
    mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("text")), line->arguments);
    mg_builder_add_event(builder, lane, reader->now, kind, mg_builder_take_fields(builder));
    get_thread(reader, id)->is_alive = !is_exit;
}

static bool parse_line(const void *unused, MgSpan text, void *line)
{
    return mg_strace_parse_line(text, line);
}

/* `line` is NULL if `text` did not parse. */
static void read_line(StraceReader *reader, MgSpan text, const MgStraceLine *line)
{
    if (line == NULL) {
        /* Frames of -k, and the data of -e read=, belong to the line before. */
        if (mg_span_trim(text).length > 0 && !mg_span_starts_with(text, " > ") &&
            !mg_span_starts_with(text, " | "))
            mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
        return;
    }
    advance_clock(reader, line);
    reader->latest = find_thread(reader, line);
    get_thread(reader, reader->latest)->is_alive = true;
    if (line->sort == MG_STRACE_SIGNAL || line->sort == MG_STRACE_EXIT)
        add_notice(reader, reader->latest, line);
    else
        add_call(reader, reader->latest, line);
    reader->n_records++;
}

static void read_joined_line(StraceReader *reader)
{
    const MgSpan text = {reader->joined->str, reader->joined->len};
    MgStraceLine line;
    read_line(reader, text, mg_strace_parse_line(text, &line) ? &line : NULL);
    g_string_truncate(reader->joined, 0);
}

/* strace's own notices land even in mid-line, which then goes on in the next. Returns where the
 * notice begins, or NULL. */
static const char *take_notice(StraceReader *reader, MgSpan text)
{
    const char *notice = mg_span_find_last(text, "strace: Process ");
    if (notice == NULL ||
        !(mg_span_ends_with(text, "tached") || mg_span_ends_with(text, " threads")))
        return NULL;
    MgSpan words = mg_span_between(notice + strlen("strace: Process "), mg_span_end(text));
    int64_t tid = 0;
    if (mg_text_parse_integer(mg_span_cut_word(&words), &tid) && tid > 0)
        get_thread(reader, mg_tasks_find(reader->tasks, tid))->is_alive =
            mg_span_starts_with(words, "attached");
    /* The notice names strace as it was run, perhaps with a path. */
    const char *path = notice > text.data && notice[-1] == '/'
                           ? mg_span_find_last(mg_span_between(text.data, notice), "/usr/")
                           : NULL;
    return path != NULL ? path : notice;
}

static void take_line(void *data, MgSpan text, void *line)
{
    StraceReader *reader = data;
    if (mg_span_trim(text).length == 0)
        return;
    const char *notice = take_notice(reader, mg_span_trim(text));
    if (notice == NULL && reader->joined->len == 0) {
        read_line(reader, text, line);
        return;
    }
    g_string_append_len(reader->joined, text.data,
                        notice != NULL ? notice - text.data : (gssize)text.length);
    if (notice == NULL || reader->joined->len > MG_MAX_LINE_BYTES)
        read_joined_line(reader);
}

static bool read_strace(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    StraceReader reader = {job,
                           input,
                           mg_job_get_tasks(job, mg_span("")),
                           mg_builder_intern(job->builder, mg_span(MG_STRACE_TRACK)),
                           .unnamed = MG_NONE,
                           .latest = MG_NONE};
    g_autoptr(GString) joined = g_string_new(NULL);
    reader.joined = joined;
    mg_lines_read(job, input, &(MgLineFormat){sizeof(MgStraceLine), parse_line, take_line},
                  &reader);
    read_joined_line(&reader);
    for (MgThreadId id = 0; id < reader.threads.length; id++) {
        settle_call(&reader, id, false);
        g_string_free(reader.threads.items[id].arguments, TRUE);
        g_string_free(reader.threads.items[id].result, TRUE);
    }
    g_free(reader.threads.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool is_strace_line(MgSpan text)
{
    MgStraceLine line;
    return mg_strace_parse_line(text, &line);
}

static bool recognise_strace(MgHead head)
{
    return mg_lines_match(head.text, is_strace_line, 3);
}

const MgReader mg_strace_reader = {"strace", recognise_strace, read_strace, .shares_tasks = true};

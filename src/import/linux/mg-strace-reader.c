/* strace's output: each system call is a state of its thread, with its arguments and result. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-system-calls.h"
#include "derive/mg-vocabulary.h"
#include "derive/mg-wake-causes.h"
#include "import/linux/mg-strace-clock.h"
#include "import/linux/mg-strace-notes.h"
#include "import/linux/mg-strace-threads.h"

static const MgRepairSort no_duration = {
    "no-duration",
    N_("A call has no duration, so it lasts until its thread’s next line. Record with strace -T.")};
static const MgRepairSort no_common_clock = {
    "no-common-clock", N_("A file has only relative times, so it cannot be aligned with the "
                          "others and starts at 0. Record with strace -ttt.")};

/* The last line's record waits for the stack and the data that may follow it. */
typedef enum {
    AWAITS_NOTHING,
    AWAITS_OPEN_CALL,
    AWAITS_ENDED_CALL,
    AWAITS_EVENT, /* the builder holds its fields */
} StraceAwaiting;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgStringId track;
    MgStringId arguments_field;
    MgStringId result_field;
    MgStraceThreads threads;
    MgStraceTimer timer;
    MgTime latest_time;
    uint64_t n_records;
    GString *joined; /* a line that a notice has cut */
    bool is_in_table;

    StraceAwaiting awaiting;
    MgThreadId awaiting_thread;
    MgKindId event;
    MG_VECTOR(MgKindId) frames;
} StraceReader;

static MgStraceThread *get_thread(StraceReader *reader, MgThreadId id)
{
    return mg_strace_threads_get(&reader->threads, id);
}

static void repair(StraceReader *reader, const MgRepairSort *sort)
{
    if (sort != NULL)
        mg_lines_repair(reader->job, reader->input, sort);
}

static MgLaneId get_lane(StraceReader *reader, MgRecordType type, MgThreadId id)
{
    return mg_builder_get_lane(reader->job->builder, type,
                               mg_tasks_get_resource(reader->threads.tasks, id), reader->track);
}

static void add_stack(MgBuilder *builder, MgStackId stack)
{
    if (stack != MG_NONE)
        mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(MG_STACK_FIELD)),
                             MG_FIELD_STACK, (MgFieldValue){.stack = stack});
}

static void end_call(StraceReader *reader, MgThreadId id, MgTime end)
{
    MgBuilder *builder = reader->job->builder;
    MgStraceThread *thread = get_thread(reader, id);
    mg_builder_add_text(builder, reader->arguments_field, mg_span(thread->arguments->str));
    if (thread->result->len > 0)
        mg_builder_add_spelled(builder, reader->result_field, mg_span(thread->result->str));
    if (thread->address != 0)
        mg_builder_add_field(builder, mg_builder_intern(builder, mg_span("ip")), MG_FIELD_ADDRESS,
                             (MgFieldValue){.bits = thread->address});
    if (thread->data->len > 0)
        mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("data")),
                            mg_span(thread->data->str));
    add_stack(builder, thread->stack);
    thread->last_end = MAX(end, thread->start);
    mg_builder_add_state(builder, get_lane(reader, MG_RECORD_STATE, id), thread->start,
                         thread->last_end, thread->call, mg_builder_take_fields(builder));
    thread->call = MG_NONE;
    thread->awaits_resumption = thread->is_handed_over = false;
}

static void add_awaiting_record(StraceReader *reader)
{
    MgBuilder *builder = reader->job->builder;
    const MgThreadId id = reader->awaiting_thread;
    MgStackId stack = MG_NONE;
    while (reader->frames.length > 0)
        stack =
            mg_builder_intern_stack(builder, stack, reader->frames.items[--reader->frames.length]);
    if (reader->awaiting == AWAITS_EVENT) {
        add_stack(builder, stack);
        mg_builder_add_event(builder, get_lane(reader, MG_RECORD_EVENT, id), reader->timer.now,
                             reader->event, mg_builder_take_fields(builder));
    } else if (stack != MG_NONE) {
        get_thread(reader, id)->stack = stack;
    }
    if (reader->awaiting == AWAITS_ENDED_CALL)
        end_call(reader, id, get_thread(reader, id)->last_end);
    reader->awaiting = AWAITS_NOTHING;
}

/* Ends a call that was waiting for its thread's next line, or for the end of the file. */
static void settle_call(StraceReader *reader, MgThreadId id, MgTime end, bool is_expected)
{
    const MgStraceThread *thread = get_thread(reader, id);
    if (thread->call == MG_NONE)
        return;
    if (thread->awaits_resumption && !thread->is_handed_over && !is_expected)
        repair(reader, &mg_repair_unfinished);
    /* Without word of the exit, nothing tells how long it took. */
    const bool is_untold =
        !is_expected &&
        mg_call_ends_thread(mg_builder_get_kind_name(reader->job->builder, thread->call));
    end_call(reader, id, is_untold ? thread->start : end);
}

static void continue_call(StraceReader *reader, MgThreadId id, const MgStraceLine *line)
{
    MgStraceThread *thread = get_thread(reader, id);
    MgStraceTimer *timer = &reader->timer;
    g_string_append_len(thread->arguments, line->arguments.data, (gssize)line->arguments.length);
    g_string_append_len(thread->result, line->result.data, (gssize)line->result.length);
    thread->awaits_resumption = line->sort == MG_STRACE_UNFINISHED;
    thread->is_handed_over = line->other_tid > 0;
    reader->awaiting_thread = id;
    reader->awaiting = line->duration >= 0 || line->sort == MG_STRACE_RESUMED ? AWAITS_ENDED_CALL
                                                                              : AWAITS_OPEN_CALL;
    if (line->duration >= 0) {
        thread->last_end = MIN(thread->start + line->duration, MG_TIME_MAX);
        timer->now =
            line->clock == MG_STRACE_NO_CLOCK ? MAX(timer->now, thread->last_end) : timer->now;
    } else if (line->sort == MG_STRACE_RESUMED) {
        thread->last_end = timer->now;
    } else if (line->sort == MG_STRACE_CALL && !mg_span_starts_with(line->result, "?")) {
        repair(reader, &no_duration);
    }
    mg_strace_threads_learn(&reader->threads, id, reader->threads.latest);
    if (line->other_tid > 0)
        get_thread(reader, mg_tasks_find(reader->threads.tasks, line->other_tid))->heir = id;
}

static void begin_call(StraceReader *reader, MgThreadId id, MgKindId call, const MgStraceLine *line)
{
    settle_call(reader, id, reader->timer.now, false);
    MgStraceThread *thread = get_thread(reader, id);
    thread->call = call;
    thread->start = reader->timer.now;
    thread->stack = MG_NONE;
    thread->address = line->address;
    g_string_truncate(thread->arguments, 0);
    g_string_truncate(thread->result, 0);
    g_string_truncate(thread->data, 0);
}

static bool awaits(StraceReader *reader, MgThreadId id, MgKindId call)
{
    return get_thread(reader, id)->awaits_resumption && get_thread(reader, id)->call == call;
}

/* A thread's execve returns under its process's id. With -ff that is in another file, and the call
 * is then known by its duration alone. */
static void resume_call(StraceReader *reader, MgThreadId id, MgKindId call,
                        const MgStraceLine *line)
{
    const MgThreadId heir = get_thread(reader, id)->heir;
    if (awaits(reader, id, call)) {
        continue_call(reader, id, line);
    } else if (heir == MG_NONE) {
        repair(reader, &mg_repair_stray_end);
    } else if (awaits(reader, heir, call)) {
        get_thread(reader, id)->heir = MG_NONE;
        mg_strace_threads_set_alive(&reader->threads, heir, false);
        continue_call(reader, heir, line);
    } else {
        begin_call(reader, id, call, line);
        MgStraceThread *thread = get_thread(reader, id);
        thread->heir = MG_NONE;
        thread->start = MAX(thread->start - MAX(line->duration, 0), thread->last_end);
        MgStraceLine rest = *line;
        rest.duration = -1;
        continue_call(reader, id, &rest);
    }
}

static void add_notice(StraceReader *reader, MgThreadId id, const MgStraceLine *line)
{
    MgBuilder *builder = reader->job->builder;
    const bool is_exit = line->sort == MG_STRACE_EXIT;
    if (is_exit || !get_thread(reader, id)->awaits_resumption)
        settle_call(reader, id, reader->timer.now, true);
    mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("text")), line->arguments);
    reader->awaiting = AWAITS_EVENT;
    reader->awaiting_thread = id;
    reader->event = mg_builder_intern_kind(builder, line->name);
    if (line->other_tid > 0) {
        const MgThreadId heir = mg_tasks_find(reader->threads.tasks, line->other_tid);
        get_thread(reader, heir)->is_handed_over = true;
        get_thread(reader, id)->heir = heir;
    } else if (is_exit) {
        mg_strace_threads_set_alive(&reader->threads, id, false);
        get_thread(reader, id)->has_exited = true;
        get_thread(reader, id)->last_end = reader->timer.now;
    }
}

static void read_record(StraceReader *reader, const MgStraceLine *line)
{
    add_awaiting_record(reader);
    repair(reader, mg_strace_timer_advance(&reader->timer, line));
    mg_strace_threads_follow(&reader->threads, line);
    const MgThreadId id = reader->threads.latest;
    repair(reader, mg_strace_timer_follow(&reader->timer, line, get_thread(reader, id)->last_end));
    reader->latest_time = MAX(reader->latest_time, reader->timer.now);
    reader->is_in_table = false;
    reader->n_records++;
    if (line->sort == MG_STRACE_SIGNAL || line->sort == MG_STRACE_EXIT) {
        add_notice(reader, id, line);
        return;
    }
    const MgKindId call = mg_builder_intern_kind(reader->job->builder, line->name);
    if (line->sort == MG_STRACE_RESUMED) {
        resume_call(reader, id, call, line);
        return;
    }
    begin_call(reader, id, call, line);
    continue_call(reader, id, line);
}

static void read_note(StraceReader *reader, MgSpan text)
{
    const bool follows_call =
        reader->awaiting == AWAITS_OPEN_CALL || reader->awaiting == AWAITS_ENDED_CALL;
    MgSpan function;
    text = mg_span_trim(text);
    if (text.length == 0 || mg_strace_is_remark(text) ||
        (follows_call &&
         mg_strace_parse_dump(text, get_thread(reader, reader->awaiting_thread)->data)))
        return;
    if (reader->awaiting != AWAITS_NOTHING && mg_strace_parse_frame(text, &function))
        mg_vector_push(&reader->frames, mg_builder_intern_kind(
                                            reader->job->builder,
                                            function.length > 0 ? function : mg_span("[unknown]")));
    else if (reader->is_in_table || mg_strace_is_table_heading(text))
        reader->is_in_table = !mg_strace_is_table_end(text);
    else
        repair(reader, &mg_repair_unknown_line);
}

static void read_joined_line(StraceReader *reader)
{
    const MgSpan text = {reader->joined->str, reader->joined->len};
    MgStraceLine line;
    if (mg_strace_parse_line(text, &line))
        read_record(reader, &line);
    else
        read_note(reader, text);
    g_string_truncate(reader->joined, 0);
}

static bool parse_line(const void *unused, MgSpan text, void *line)
{
    return mg_strace_parse_line(text, line);
}

/* strace's own notices land even in mid-line, which then goes on in the next. */
static void take_line(void *data, MgSpan text, void *line)
{
    StraceReader *reader = data;
    MgStraceAttachment notice;
    if (mg_strace_find_attachment(mg_span_trim(text), &notice)) {
        if (notice.tid > 0)
            mg_strace_threads_set_alive(
                &reader->threads, mg_strace_threads_find(&reader->threads, notice.tid, MG_TIME_MAX),
                notice.is_attached);
        if (mg_span_trim(mg_span_between(text.data, notice.start)).length > 0)
            g_string_append_len(reader->joined, text.data, notice.start - text.data);
        if (reader->joined->len > MG_MAX_LINE_BYTES)
            read_joined_line(reader);
    } else if (reader->joined->len > 0 && mg_span_trim(text).length > 0) {
        g_string_append_len(reader->joined, text.data, (gssize)text.length);
        read_joined_line(reader);
    } else if (line != NULL) {
        read_record(reader, line);
    } else {
        read_note(reader, text);
    }
}

/* Only a call that is known to be under way lasts to the end. */
static void settle_calls(StraceReader *reader)
{
    for (MgThreadId id = 0; id < reader->threads.list.length; id++) {
        const MgStraceThread *thread = &reader->threads.list.items[id];
        if (thread->call != MG_NONE)
            settle_call(reader, id,
                        thread->awaits_resumption && !thread->is_handed_over ? reader->latest_time
                                                                             : thread->start,
                        false);
    }
}

static bool read_strace(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_autoptr(GString) joined = g_string_new(NULL);
    StraceReader reader = {
        job,
        input,
        mg_builder_intern(job->builder, mg_span(MG_STRACE_TRACK)),
        mg_builder_intern(job->builder, mg_span("args")),
        mg_builder_intern(job->builder, mg_span("result")),
        {mg_job_get_tasks(job, mg_span("")), job->path, .unnamed = MG_NONE, .latest = MG_NONE},
        .joined = joined};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(MgStraceLine), parse_line, take_line},
                  &reader);
    read_joined_line(&reader);
    add_awaiting_record(&reader);
    settle_calls(&reader);
    mg_builder_repair(job->builder, &no_common_clock,
                      reader.timer.is_relative && job->label != NULL, (MgPlace){job->label, 1});
    mg_strace_threads_clear(&reader.threads);
    g_free(reader.frames.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

/* Any text may hold "f(x) = 3". */
static bool is_strace_line(MgSpan text)
{
    MgStraceLine line;
    if (!mg_strace_parse_line(text, &line))
        return false;
    if (line.sort != MG_STRACE_CALL || line.duration >= 0 || line.clock == MG_STRACE_EPOCH)
        return true;
    MgSpan result = line.result;
    mg_span_take(&result, "-");
    return result.length > 0 && (result.data[0] == '?' || g_ascii_isdigit(result.data[0])) &&
           mg_kernel_has_call(line.name);
}

static bool is_record_or_frame(MgSpan text)
{
    return is_strace_line(text) || mg_strace_parse_frame(text, &(MgSpan){0}) ||
           mg_strace_parse_dump(text, NULL) ||
           mg_strace_find_attachment(text, &(MgStraceAttachment){0});
}

static bool recognise_strace(MgHead head)
{
    const char *table = mg_span_find(head.text, "\n% time ");
    const MgSpan text = table != NULL ? mg_span_between(head.text.data, table) : head.text;
    return mg_lines_match(text, is_strace_line, 1) && mg_lines_match(text, is_record_or_frame, 3);
}

const MgReader mg_strace_reader = {"strace", recognise_strace, read_strace, .shares_tasks = true};

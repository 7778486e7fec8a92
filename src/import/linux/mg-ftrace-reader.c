/* The text of `trace-cmd report`, or of the kernel's own trace file. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-kernel.h"
#include "import/linux/mg-atrace.h"
#include "import/linux/mg-ftrace-line.h"
#include "import/linux/mg-function-graph.h"
#include "import/linux/mg-tracepoint.h"

#define SECOND 1000000000

static const MgRepairSort no_clock = {
    "no-clock", N_("The trace’s clock counts ticks of unknown length; a tick was taken as a "
                   "nanosecond. Record with the clock “mono” or “local”.")};
static const MgRepairSort no_times = {
    "no-times", N_("A function has no time, so it was put just after the one before. Record with "
                   "the options funcgraph-abstime and funcgraph-proc.")};
static const MgRepairSort undated = {
    "undated-record",
    N_("A record is dated 0, long before those that precede it; it was skipped.")};

/* It is announced just before the first event after it. */
typedef struct {
    int64_t cpu; /* or -1 for that event's */
    int64_t count;
} AnnouncedLoss;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgKernel *kernel;
    MgAtrace *atrace;
    MgFunctionGraph *graph;
    MgTime latest;
    MG_VECTOR(MgTime) last_times; /* by CPU */
    MG_VECTOR(AnnouncedLoss) losses;
    uint64_t n_records;

    /* The last event waits for its stack. The builder holds its fields. */
    bool is_open;
    MgTaskEvent event;
    MG_VECTOR(MgKindId) frames;
} FtraceReader;

/* The kernel prints system calls as "sys_read(fd: 3)" and "sys_read -> 0x10". */
static MgKindId cut_event_name(MgBuilder *builder, MgSpan *rest)
{
    /* A stack that is parted from its event. */
    if (mg_span_starts_with(*rest, "<") && mg_span_ends_with(*rest, ">"))
        return mg_builder_intern_kind(builder, mg_span_cut(rest, '\n'));
    size_t length = 0;
    while (length < rest->length && rest->data[length] != ':' && rest->data[length] != '(' &&
           rest->data[length] != ' ')
        length++;
    MgSpan name = {rest->data, length};
    *rest = mg_span_skip(*rest, length);
    if (mg_span_take(rest, ":") || !mg_span_starts_with(name, "sys_"))
        return mg_builder_intern_kind(builder, name);
    /* The function tracer's "sys_read <-system_call" has no exit, so it must not open a call. */
    const char *prefix = mg_span_take(rest, " ->")           ? "sys_exit_"
                         : mg_span_starts_with(*rest, " <-") ? "__sys_"
                                                             : "sys_enter_";
    mg_span_take(&name, "sys_");
    g_autofree char *text = g_strdup_printf("%s%.*s", prefix, (int)name.length, name.data);
    return mg_builder_intern_kind(builder, mg_span(text));
}

static void close_event(FtraceReader *reader)
{
    MgBuilder *builder = reader->job->builder;
    if (!reader->is_open)
        return;
    MgStackId stack = MG_NONE;
    while (reader->frames.length > 0)
        stack =
            mg_builder_intern_stack(builder, stack, reader->frames.items[--reader->frames.length]);
    if (stack != MG_NONE)
        mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(MG_STACK_FIELD)),
                             MG_FIELD_STACK, (MgFieldValue){.stack = stack});
    reader->event.fields = mg_builder_take_fields(builder);
    mg_kernel_add_event(reader->kernel, &reader->event);
    reader->is_open = false;
}

static void repair(FtraceReader *reader, const MgRepairSort *sort)
{
    if (sort != NULL)
        mg_lines_repair(reader->job, reader->input, sort);
}

/* trace-cmd shows a marker as the event "print", and old kernels as "0". */
static bool take_marker_prefix(MgSpan *text)
{
    if (mg_span_take(text, "print:"))
        *text = mg_span_trim(*text);
    const bool is_marker = mg_span_take(text, "tracing_mark_write:") || mg_span_take(text, "0:");
    *text = mg_span_trim(*text);
    return is_marker;
}

static void open_event(FtraceReader *reader, MgFtraceLine *line)
{
    MgBuilder *builder = reader->job->builder;
    if (line->event.tid == MG_NO_TID || line->clock == MG_FTRACE_NO_TIME)
        mg_function_graph_place(reader->graph, line);
    MgSpan marker = line->rest;
    if (take_marker_prefix(&marker))
        repair(reader, mg_atrace_add(reader->atrace, &line->event, marker));
    else if (mg_span_starts_with(line->rest, "sched_process_exit:"))
        mg_atrace_end_thread(reader->atrace, &line->event);
    reader->is_open = true;
    reader->event = line->event;
    reader->event.name = cut_event_name(builder, &line->rest);
    mg_tracepoint_add_fields(
        builder, mg_span(mg_builder_get_kind_name(builder, reader->event.name)), line->rest);
}

/* A stack is a record of its own, which follows its event unless another CPU's came between. */
static bool begins_stack_of_event(const FtraceReader *reader, const MgFtraceLine *line)
{
    return reader->is_open && line->event.cpu == reader->event.cpu &&
           line->event.tid == reader->event.tid &&
           (mg_span_ends_with(line->rest, "stack trace>") ||
            mg_span_ends_with(line->rest, "<stack trace >") ||
            mg_span_is(line->rest, "user_stack:"));
}

static void mark_losses(FtraceReader *reader, int64_t next_cpu, MgTime until)
{
    for (size_t i = 0; i < reader->losses.length; i++) {
        const AnnouncedLoss loss = reader->losses.items[i];
        const int64_t cpu = loss.cpu >= 0 ? loss.cpu : next_cpu;
        mg_vector_cover(&reader->last_times, (size_t)cpu, -MG_TIME_MAX);
        mg_kernel_add_gap(
            reader->kernel, cpu,
            (MgGap){reader->last_times.items[cpu], until, .count = (uint64_t)MAX(loss.count, 0)});
    }
    reader->losses.length = 0;
}

static void take_record(FtraceReader *reader, MgFtraceLine *line)
{
    reader->n_records++;
    if (begins_stack_of_event(reader, line))
        return;
    close_event(reader);
    if (line->event.time == 0 && line->clock != MG_FTRACE_NO_TIME) {
        /* Converters add this line, which only relates two clocks. */
        if (mg_span_contains(line->rest, "trace_event_clock_sync"))
            return;
        if (reader->latest > SECOND) {
            repair(reader, &undated);
            return;
        }
    }
    if (line->clock != MG_FTRACE_SECONDS && line->sort != MG_FTRACE_TURN)
        repair(reader, line->clock == MG_FTRACE_TICKS ? &no_clock : &no_times);
    mark_losses(reader, line->event.cpu, line->event.time);
    if (line->clock != MG_FTRACE_NO_TIME) {
        mg_vector_cover(&reader->last_times, (size_t)line->event.cpu, -MG_TIME_MAX);
        reader->last_times.items[line->event.cpu] = line->event.time;
        reader->latest = MAX(reader->latest, line->event.time);
    }
    if (line->event.tid != MG_NO_TID && !mg_span_is(line->command, "<...>"))
        line->event.command = mg_builder_intern(reader->job->builder, line->command);
    if (line->sort == MG_FTRACE_EVENT)
        open_event(reader, line);
    else
        repair(reader, mg_function_graph_add(reader->graph, line));
}

/* "4/9404": so many events are left of so many written. */
static bool parse_overwritten(MgSpan word, AnnouncedLoss *loss)
{
    int64_t left = 0;
    int64_t written = 0;
    if (!mg_text_parse_integer(mg_span_cut(&word, '/'), &left) ||
        !mg_text_parse_integer(mg_span_cut(&word, ','), &written) || left < 0 || written <= left)
        return false;
    loss->count = written - left;
    return true;
}

static bool parse_loss(MgSpan text, AnnouncedLoss *loss)
{
    *loss = (AnnouncedLoss){.cpu = -1};
    if (mg_span_take(&text, "# entries-in-buffer/entries-written:"))
        return parse_overwritten(mg_span_cut_word(&text), loss);
    if (mg_span_take(&text, "# latency:")) {
        mg_span_cut(&text, '#');
        return parse_overwritten(mg_span_cut_word(&text), loss);
    }
    /* "##### CPU 1 buffer started ####", "CPU:1 [LOST 12 EVENTS]" or "CPU:1 [12 EVENTS DROPPED]" */
    const bool is_start = mg_span_take(&text, "##### CPU ");
    if ((!is_start && !mg_span_take(&text, "CPU:")) ||
        !mg_text_parse_integer(mg_span_cut_word(&text), &loss->cpu) || loss->cpu < 0 ||
        loss->cpu >= MG_MAX_CPUS)
        return false;
    if (is_start)
        return mg_span_starts_with(text, "buffer started");
    mg_span_take(&text, "[");
    mg_span_take(&text, "LOST ");
    const bool is_loss = mg_span_contains(text, "EVENTS");
    mg_text_parse_integer(mg_span_cut_word(&text), &loss->count);
    return is_loss;
}

/* Headings, and the rules and arrows of a graph. */
static bool is_decoration(MgSpan text)
{
    return text.length == 0 || text.data[0] == '#' || mg_span_starts_with(text, "cpus=") ||
           mg_span_starts_with(text, "version =") || mg_span_ends_with(text, " is empty") ||
           mg_span_is(text, "TRACE:") || mg_span_starts_with(text, "capturing trace...") ||
           mg_span_starts_with(text, "----------") || mg_span_contains(text, "==========>") ||
           mg_span_contains(text, "<==========");
}

/* "=> schedule", "=> schedule+0x3b/0xa0" or "=> schedule (ffffffff81a01010)". */
static bool take_frame(FtraceReader *reader, MgSpan text)
{
    if (!reader->is_open || !mg_span_take(&text, "=> "))
        return false;
    MgSpan word = mg_span_cut_word(&text);
    mg_vector_push(&reader->frames,
                   mg_builder_intern_kind(reader->job->builder, mg_span_cut(&word, '+')));
    return true;
}

static bool parse_line(const void *unused, MgSpan text, void *record)
{
    return mg_ftrace_parse_line(text, record);
}

static void take_line(void *data, MgSpan text, void *record)
{
    FtraceReader *reader = data;
    AnnouncedLoss loss;
    if (record != NULL)
        take_record(reader, record);
    else if (parse_loss(mg_span_trim(text), &loss))
        mg_vector_push(&reader->losses, loss);
    else if (!take_frame(reader, mg_span_trim(text)) && !is_decoration(mg_span_trim(text)))
        repair(reader, &mg_repair_unknown_line);
}

static bool read_ftrace(const MgImportJob *job, MgInput *bytes, GError **error)
{
    MgTasks *tasks = mg_job_get_tasks(job, mg_span(""));
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_autoptr(MgKernel) kernel = mg_kernel_new(tasks);
    g_autoptr(MgAtrace) atrace = mg_atrace_new(tasks);
    g_autoptr(MgFunctionGraph) graph = mg_function_graph_new(tasks);
    FtraceReader reader = {job, input, kernel, atrace, graph};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(MgFtraceLine), parse_line, take_line},
                  &reader);
    close_event(&reader);
    mark_losses(&reader, 0, reader.latest);
    mg_kernel_finish(kernel);
    mg_atrace_finish(atrace, reader.latest);
    mg_function_graph_finish(graph);
    g_free(reader.last_times.items);
    g_free(reader.losses.items);
    g_free(reader.frames.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

/* perf shows a thread that has no id as "name -1", and a numbered list of functions may look like a
 * graph that has no durations. */
static bool is_ftrace_line(MgSpan text)
{
    MgFtraceLine line;
    if (!mg_ftrace_parse_line(text, &line))
        return false;
    if (line.sort != MG_FTRACE_EVENT || line.event.tid == MG_NO_TID)
        return line.sort != MG_FTRACE_TURN && mg_span_contains(text, "|");
    return !mg_span_ends_with(line.command, " ") && !mg_span_ends_with(line.command, "/") &&
           (line.clock != MG_FTRACE_TICKS || mg_span_contains(line.rest, ":") ||
            mg_span_contains(line.rest, " <-"));
}

static bool has_heading(MgSpan text)
{
    const char *heading = mg_span_find(text, "# tracer: ");
    return heading == text.data ||
           (heading != NULL && heading[-1] == '\n' &&
            mg_lines_match(mg_span_between(heading, mg_span_end(text)), is_ftrace_line, 1));
}

static bool recognise_ftrace(MgHead head)
{
    return head.text.length > 0 &&
           (has_heading(head.text) || mg_lines_match(head.text, is_ftrace_line, 2));
}

const MgReader mg_ftrace_reader = {
    "ftrace",
    recognise_ftrace,
    read_ftrace,
    .shares_tasks = true,
    .converter = {"\x17\x08\x44tracing", "trace-cmd", {"trace-cmd", "report", "-t", "-i"}},
};

/* The text of `trace-cmd report`, or of the kernel's own trace file:
 *
 *     bash-232 (  232) [000] d..2.  21.810587: sched_switch: prev_comm=bash ...
 *
 * The process id in brackets and the flags are optional. */
#include "import/text/mg-lines.h"

#include "base/mg-text.h"
#include "derive/mg-kernel.h"
#include "import/linux/mg-tracepoint.h"

typedef struct {
    MgSpan command;
    MgTaskEvent event;
    MgSpan rest;
} FtraceLine;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgKernel *kernel;
    MG_VECTOR(MgTime) last_times; /* by CPU */
    int64_t losing_cpu;
    int64_t n_lost;
    uint64_t n_records;
} FtraceReader;

static bool parse_task(MgSpan text, FtraceLine *line)
{
    const char *bracket = mg_span_ends_with(text, ")") ? mg_span_find_last(text, "(") : NULL;
    if (bracket != NULL) {
        mg_text_parse_integer(mg_span_trim(mg_span_between(bracket + 1, mg_span_end(text) - 1)),
                              &line->event.pid);
        text = mg_span_trim(mg_span_between(text.data, bracket));
    }
    const char *dash = mg_span_find_last(text, "-");
    line->command = mg_span_between(text.data, dash != NULL ? dash : text.data);
    return dash != NULL &&
           mg_text_parse_integer(mg_span_between(dash + 1, mg_span_end(text)), &line->event.tid);
}

static bool parse_line(MgSpan text, FtraceLine *line)
{
    *line = (FtraceLine){.event = {.pid = MG_NO_TID, .command = MG_NONE}, .rest = text};
    MgSpan word;
    do
        word = mg_span_cut_word(&line->rest);
    while (word.length > 0 && !mg_tracepoint_parse_cpu(word, &line->event.cpu));
    return word.length > 0 &&
           parse_task(mg_span_trim(mg_span_between(text.data, word.data)), line) &&
           (mg_tracepoint_parse_time(mg_span_cut_word(&line->rest), &line->event.time) ||
            mg_tracepoint_parse_time(mg_span_cut_word(&line->rest), &line->event.time)) &&
           line->rest.length > 0;
}

/* The kernel prints system calls as "sys_read(fd: 3)" and "sys_read -> 0x10". */
static char *cut_event_name(MgSpan *rest)
{
    size_t length = 0;
    while (length < rest->length && strchr(":( ", rest->data[length]) == NULL)
        length++;
    MgSpan name = {rest->data, length};
    *rest = mg_span_skip(*rest, length);
    const bool is_call = !mg_span_take(rest, ":") && mg_span_take(&name, "sys_");
    return g_strdup_printf("%s%.*s",
                           !is_call                    ? ""
                           : mg_span_take(rest, " ->") ? "sys_exit_"
                                                       : "sys_enter_",
                           (int)name.length, name.data);
}

static void add_event(MgBuilder *builder, MgKernel *kernel, FtraceLine *line)
{
    g_autofree char *name = cut_event_name(&line->rest);
    mg_tracepoint_add_fields(builder, mg_span(name), line->rest);
    line->event.fields = mg_builder_take_fields(builder);
    line->event.name = mg_builder_intern_kind(builder, mg_span(name));
    if (!mg_span_is(line->command, "<...>"))
        line->event.command = mg_builder_intern(builder, line->command);
    mg_kernel_add_event(kernel, &line->event);
}

/* "CPU:1 [LOST 12 EVENTS]", or "CPU:1 [12 EVENTS DROPPED]". */
static bool parse_loss(MgSpan text, int64_t *cpu, int64_t *count)
{
    if (!mg_span_take(&text, "CPU:") || !mg_text_parse_integer(mg_span_cut_word(&text), cpu) ||
        !mg_span_take(&text, "[") || !mg_span_contains(text, "EVENTS"))
        return false;
    mg_span_take(&text, "LOST ");
    mg_text_parse_integer(mg_span_cut_word(&text), count);
    return true;
}

static bool is_preamble(MgSpan text)
{
    return text.length == 0 || text.data[0] == '#' || mg_span_starts_with(text, "cpus=") ||
           mg_span_starts_with(text, "version =") || mg_span_ends_with(text, " is empty") ||
           mg_span_starts_with(text, "=> ");
}

static bool parse_event(const void *unused, MgSpan text, void *record)
{
    FtraceLine *line = record;
    text = mg_span_trim(text);
    return !is_preamble(text) && parse_line(text, line) && line->event.cpu >= 0 &&
           line->event.cpu < MG_MAX_CPUS;
}

static void take_line(void *data, MgSpan text, void *record)
{
    FtraceReader *reader = data;
    FtraceLine *line = record;
    if (line == NULL) {
        text = mg_span_trim(text);
        if (!is_preamble(text) && !parse_loss(text, &reader->losing_cpu, &reader->n_lost))
            mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
        return;
    }
    /* A loss is announced just before the first event after it. */
    mg_vector_cover(&reader->last_times, (size_t)line->event.cpu, -MG_TIME_MAX);
    MgTime *last_time = &reader->last_times.items[line->event.cpu];
    if (reader->losing_cpu >= 0)
        mg_kernel_add_gap(
            reader->kernel, reader->losing_cpu,
            (MgGap){*last_time, line->event.time, .count = (uint64_t)MAX(reader->n_lost, 0)});
    *last_time = line->event.time;
    reader->losing_cpu = -1;
    reader->n_lost = 0;
    add_event(reader->job->builder, reader->kernel, line);
    reader->n_records++;
}

static bool read_ftrace(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_autoptr(MgKernel) kernel = mg_kernel_new(mg_job_get_tasks(job, mg_span("")));
    FtraceReader reader = {job, input, kernel, .losing_cpu = -1};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(FtraceLine), parse_event, take_line}, &reader);
    g_free(reader.last_times.items);
    mg_kernel_finish(kernel);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool is_ftrace_line(MgSpan text)
{
    FtraceLine line;
    return parse_line(text, &line);
}

static bool recognise_ftrace(MgHead head)
{
    return mg_span_starts_with(head.text, "# tracer: ") ||
           mg_lines_match(head.text, is_ftrace_line, 2);
}

const MgReader mg_ftrace_reader = {
    "ftrace",
    recognise_ftrace,
    read_ftrace,
    .shares_tasks = true,
    .converter = {"\x17\x08\x44tracing", "trace-cmd", {"trace-cmd", "report", "-t", "-i"}},
};

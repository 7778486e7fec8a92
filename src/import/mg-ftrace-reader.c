/* The text of `trace-cmd report`, or of the kernel's own trace file:
 *
 *     bash-232 (  232) [000] d..2.  21.810587: sched_switch: prev_comm=bash ...
 *
 * The process id in brackets and the flags are optional. */
#include "import/mg-reader.h"

#include "base/mg-text.h"
#include "derive/mg-kernel.h"
#include "import/mg-tracepoint.h"

typedef struct {
    MgSpan command;
    MgTaskEvent event;
    MgSpan rest;
} Line;

static bool parse_task(MgSpan text, Line *line)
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

static bool parse_line(MgSpan text, Line *line)
{
    *line = (Line){.event = {.pid = MG_NO_TID, .command = MG_NONE}, .rest = text};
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

static void add_event(MgBuilder *builder, MgKernel *kernel, Line *line)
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

static bool read_ftrace(const MgImportJob *job, MgInput *input, GError **error)
{
    g_autoptr(MgKernel) kernel = mg_kernel_new(mg_job_get_tasks(job, mg_span("")));
    MG_VECTOR(MgTime) last_times = {0}; /* by CPU */
    int64_t losing_cpu = -1;
    int64_t n_lost = 0;
    uint64_t n_records = 0;
    MgSpan text;
    while (mg_job_next_line(job, input, &text)) {
        Line line;
        text = mg_span_trim(text);
        if (is_preamble(text) || parse_loss(text, &losing_cpu, &n_lost))
            continue;
        if (!parse_line(text, &line) || line.event.cpu < 0 || line.event.cpu >= MG_MAX_CPUS) {
            mg_job_repair(job, input, &mg_repair_unknown_line);
            continue;
        }
        /* A loss is announced just before the first event after it. */
        mg_vector_cover(&last_times, (size_t)line.event.cpu, -MG_TIME_MAX);
        if (losing_cpu >= 0)
            mg_kernel_add_gap(kernel, losing_cpu,
                              (MgGap){last_times.items[line.event.cpu], line.event.time,
                                      .count = (uint64_t)MAX(n_lost, 0)});
        last_times.items[line.event.cpu] = line.event.time;
        losing_cpu = -1;
        n_lost = 0;
        add_event(job->builder, kernel, &line);
        n_records++;
    }
    g_free(last_times.items);
    mg_kernel_finish(kernel);
    return mg_job_finish(job, input, n_records, error);
}

static bool is_ftrace_line(MgSpan text)
{
    Line line;
    return parse_line(text, &line);
}

static bool recognise_ftrace(MgSpan head)
{
    return mg_span_starts_with(head, "# tracer: ") || mg_head_has_lines(head, is_ftrace_line, 2);
}

const MgReader mg_ftrace_reader = {"ftrace", recognise_ftrace, read_ftrace, .shares_tasks = true};

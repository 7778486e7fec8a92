/* The text of `perf script`. Each record is a heading, then perhaps a stack, innermost first:
 *
 *     server 19357/19360 [001] 992.872867: 100000 cpu-clock: ...
 *             55d0c1 compare_keys+0x1d (/srv/server)
 *
 * A tracepoint is a kernel event with a stack; anything else is a sample. */
#include "import/text/mg-lines.h"

#include "base/mg-text.h"
#include "derive/mg-estimates.h"
#include "derive/mg-kernel.h"
#include "derive/mg-symbols.h"
#include "import/linux/mg-tracepoint.h"

typedef struct {
    MgSpan command;
    MgTaskEvent event;
    int64_t period; /* 0 if not printed */
    MgSpan name;
    MgSpan rest;
} Heading;

typedef struct {
    uint64_t address;
    MgSpan symbol;
} PerfFrame;

typedef struct {
    bool is_heading;
    union {
        Heading heading;
        PerfFrame frame;
    };
} PerfLine;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgTasks *tasks;
    MgKernel *kernel;
    MgStrings symbols;
    MG_VECTOR(MgKindId) functions; /* by symbol */
    MgKindId unknown;

    /* The record being read. */
    bool is_open;
    bool is_tracepoint;
    MgTaskEvent event;
    int64_t period;
    MG_VECTOR(MgKindId) frames;
    uint64_t n_records;
    MgEstimates *estimates;
    MG_VECTOR(MgKindId) user_frames; /* those with names */
} PerfReader;

static bool parse_heading(MgSpan text, Heading *heading)
{
    *heading = (Heading){.event = {.cpu = -1, .pid = MG_NO_TID, .command = MG_NONE},
                         .name = mg_span(""),
                         .rest = text};
    MgSpan word;
    do
        word = mg_span_cut_word(&heading->rest);
    while (word.length > 0 && !mg_tracepoint_parse_time(word, &heading->event.time));
    if (word.length == 0)
        return false;

    heading->command = mg_span_between(text.data, word.data);
    MgSpan ids = mg_tracepoint_cut_last_word(&heading->command);
    if (mg_tracepoint_parse_cpu(ids, &heading->event.cpu))
        ids = mg_tracepoint_cut_last_word(&heading->command);
    if (mg_span_contains(ids, "/") &&
        !mg_text_parse_integer(mg_span_cut(&ids, '/'), &heading->event.pid))
        return false;

    MgSpan rest = heading->rest;
    word = mg_span_cut_word(&rest);
    if (mg_text_parse_integer(word, &heading->period) &&
        (rest.length == 0 || mg_span_contains(rest, ":"))) {
        heading->rest = rest;
        word = mg_span_cut_word(&rest);
    }
    if (mg_span_ends_with(word, ":")) {
        heading->name = (MgSpan){word.data, word.length - 1};
        heading->rest = rest;
    }
    return mg_text_parse_integer(ids, &heading->event.tid);
}

/* After the colon, a counter has only one-letter modifiers, as in "cycles:ppp". */
static bool is_tracepoint(MgSpan name)
{
    mg_span_cut(&name, ':');
    for (size_t i = 0; i < name.length; i++) {
        if (strchr("ukhIGHpPSDWe:/", name.data[i]) == NULL)
            return true;
    }
    return false;
}

static bool parse_frame(MgSpan text, PerfFrame *frame)
{
    if (!mg_text_parse_hex(mg_span_cut_word(&text), &frame->address))
        return false;
    const char *binary = !mg_span_ends_with(text, ")")            ? NULL
                         : mg_span_ends_with(text, " (deleted))") ? mg_span_find(text, " (/")
                                                                  : mg_span_find_last(text, " (");
    text.length = binary != NULL                   ? (size_t)(binary - text.data)
                  : mg_span_starts_with(text, "(") ? 0
                                                   : text.length;
    const char *offset = mg_span_find_last(text, "+0x");
    text.length = offset != NULL ? (size_t)(offset - text.data) : text.length;
    frame->symbol = text;
    return true;
}

static void add_frame(PerfReader *reader, const PerfFrame *frame)
{
    const MgSpan text = frame->symbol;
    const MgStringId symbol = mg_strings_intern(&reader->symbols, text);
    if (symbol >= reader->functions.length) {
        g_autofree char *name = mg_demangle(text);
        mg_vector_push(&reader->functions,
                       text.length > 0 ? mg_builder_intern_kind(reader->job->builder, mg_span(name))
                                       : reader->unknown);
    }
    mg_vector_push(&reader->frames, reader->functions.items[symbol]);
    if (frame->address <= INT64_MAX && reader->functions.items[symbol] != reader->unknown)
        mg_vector_push(&reader->user_frames, reader->functions.items[symbol]);
}

static void close_record(PerfReader *reader)
{
    MgBuilder *builder = reader->job->builder;
    if (!reader->is_open)
        return;
    MgStackId stack = MG_NONE;
    MgKindId innermost = reader->frames.length > 0 ? reader->unknown : reader->event.name;
    while (reader->frames.length > 0) {
        const MgKindId function = reader->frames.items[--reader->frames.length];
        stack = mg_builder_intern_stack(builder, stack, function);
        innermost = function != reader->unknown ? function : innermost;
    }
    if (reader->is_tracepoint) {
        if (stack != MG_NONE)
            mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(MG_STACK_FIELD)),
                                 MG_FIELD_STACK, (MgFieldValue){.stack = stack});
        reader->event.fields = mg_builder_take_fields(builder);
        mg_kernel_add_event(reader->kernel, &reader->event);
        /* A stack of one frame means that the unwinder gave up, so it tells nothing of the
         * callers. */
        if (reader->event.tid > 0 && reader->user_frames.length > 1)
            mg_estimates_add(reader->estimates,
                             mg_tasks_get_resource(reader->tasks,
                                                   mg_tasks_find(reader->tasks, reader->event.tid)),
                             reader->event.time, reader->user_frames.items,
                             reader->user_frames.length);
    } else {
        const MgThreadId thread = mg_tasks_note_event(reader->tasks, &reader->event);
        const MgResourceId resource =
            thread != MG_NONE ? mg_tasks_get_resource(reader->tasks, thread)
                              : mg_tasks_get_cpu(reader->tasks, MAX(reader->event.cpu, 0));
        mg_builder_add_sample(builder, resource, reader->event.time, innermost, stack,
                              (double)MAX(reader->period, 1));
    }
    reader->user_frames.length = 0;
    reader->is_open = false;
    reader->n_records++;
}

static void open_record(PerfReader *reader, const Heading *heading)
{
    MgBuilder *builder = reader->job->builder;
    close_record(reader);
    reader->is_open = true;
    reader->is_tracepoint = is_tracepoint(heading->name);
    reader->period = heading->period;
    reader->event = heading->event;
    reader->event.command =
        heading->command.length > 0 ? mg_builder_intern(builder, heading->command) : MG_NONE;
    reader->event.name =
        heading->name.length > 0 ? mg_builder_intern_kind(builder, heading->name) : reader->unknown;
    if (reader->is_tracepoint) {
        mg_tracepoint_add_fields(builder, heading->name, heading->rest);
        return;
    }
    if (heading->name.length > 0)
        mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("event")), heading->name);
    if (heading->period > 0 && mg_span_contains(heading->name, "-clock"))
        mg_builder_note_timed_weights(builder);
    /* Without call graphs, the one frame is on the heading. */
    PerfFrame frame;
    if (parse_frame(heading->rest, &frame))
        add_frame(reader, &frame);
}

static bool parse_line(const void *unused, MgSpan text, void *record)
{
    PerfLine *line = record;
    const MgSpan trimmed = mg_span_trim(text);
    if (trimmed.length == 0 || text.data[0] == '#')
        return false;
    line->is_heading = text.data[0] != '\t' && parse_heading(trimmed, &line->heading);
    return line->is_heading ||
           (g_ascii_isspace(text.data[0]) && parse_frame(trimmed, &line->frame));
}

static void take_line(void *data, MgSpan text, void *record)
{
    PerfReader *reader = data;
    const PerfLine *line = record;
    if (line != NULL && line->is_heading)
        open_record(reader, &line->heading);
    else if (line != NULL && reader->is_open)
        add_frame(reader, &line->frame);
    else if (mg_span_trim(text).length > 0 && text.data[0] != '#')
        mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
}

static bool read_perf(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    MgTasks *tasks = mg_job_get_tasks(job, mg_span(""));
    g_autoptr(MgKernel) kernel = mg_kernel_new(tasks);
    PerfReader reader = {job,
                         input,
                         tasks,
                         kernel,
                         .unknown = mg_builder_intern_kind(job->builder, mg_span("[unknown]")),
                         .estimates = mg_estimates_new(job->builder)};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(PerfLine), parse_line, take_line}, &reader);
    close_record(&reader);
    mg_kernel_finish(kernel);
    mg_estimates_finish(reader.estimates);
    g_free(reader.user_frames.items);
    mg_strings_clear(&reader.symbols);
    g_free(reader.functions.items);
    g_free(reader.frames.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool is_heading(MgSpan line)
{
    Heading heading;
    return parse_heading(line, &heading);
}

static bool recognise_perf(MgHead head)
{
    return mg_lines_match(head.text, is_heading, 1);
}

const MgReader mg_perf_script_reader = {
    "perf-script",   recognise_perf,
    read_perf,       .shares_tasks = true,
    .alias = "perf", .converter = {"PERFILE2", "linux-perf", {"perf", "script", "--ns", "-i"}},
};

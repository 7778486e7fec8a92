/* The text of `perf script`, whose lines mg-perf-line.h describes. A tracepoint is a kernel event
 * with a stack; anything else is a sample. Without times, the samples make a profile. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-estimates.h"
#include "derive/mg-symbols.h"
#include "import/linux/mg-perf-line.h"
#include "import/linux/mg-tracepoint.h"

static const MgRepairSort side_record = {
    "side-record", N_("A record is one of perf’s notes on tasks, mappings or switches, and no "
                      "sample; it was skipped.")};

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgTasks *tasks;
    MgKernel *kernel;
    MgEstimates *estimates;
    MgPerfLayout layout;
    MgStrings symbols;
    MG_VECTOR(MgKindId) functions; /* by symbol */
    MgKindId unknown;
    MgIntMap track_by_event;      /* for all but the main one */
    MG_VECTOR(MgTime) last_times; /* by CPU */
    MG_VECTOR(MgTableCell) cells; /* of a profile */
    uint64_t n_records;
    bool follows_blank;

    /* The record being read. */
    bool is_open;
    bool is_tracepoint;
    bool has_stack; /* on lines of its own */
    MgTaskEvent event;
    MgStringId event_name;
    int64_t period;
    MG_VECTOR(MgKindId) frames;
    MG_VECTOR(MgKindId) user_frames; /* those with names */
} PerfReader;

static MgStringId intern(const PerfReader *reader, const char *name)
{
    return mg_builder_intern(reader->job->builder, mg_span(name));
}

static void add_frame(PerfReader *reader, const MgPerfFrame *frame)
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

static void add_stack_field(const PerfReader *reader, MgStackId stack)
{
    if (stack != MG_NONE)
        mg_builder_add_field(reader->job->builder, intern(reader, MG_STACK_FIELD), MG_FIELD_STACK,
                             (MgFieldValue){.stack = stack});
}

static void add_tracepoint(PerfReader *reader, MgStackId stack)
{
    add_stack_field(reader, stack);
    reader->event.fields = mg_builder_take_fields(reader->job->builder);
    mg_kernel_add_event(reader->kernel, &reader->event);
    /* A stack of one frame means that the unwinder gave up, so it tells nothing of the callers. */
    if (reader->event.tid > 0 && reader->user_frames.length > 1)
        mg_estimates_add(
            reader->estimates,
            mg_tasks_get_resource(reader->tasks, mg_tasks_find(reader->tasks, reader->event.tid)),
            reader->event.time, reader->user_frames.items, reader->user_frames.length);
}

/* The thread, or else whatever the columns tell of where the sample was taken. */
static MgResourceId find_sampled_resource(const PerfReader *reader)
{
    MgBuilder *builder = reader->job->builder;
    const MgTaskEvent *event = &reader->event;
    const MgThreadId thread = mg_tasks_note_event(reader->tasks, event);
    if (thread != MG_NONE)
        return mg_tasks_get_resource(reader->tasks, thread);
    const bool has_command = event->command != MG_NONE;
    if (event->tid == 0 || event->cpu >= 0)
        return mg_tasks_get_cpu(reader->tasks, MAX(event->cpu, 0));
    g_autofree char *name =
        g_strdup(has_command ? mg_builder_get_string(builder, event->command) : "profile");
    return mg_builder_ensure_resource(builder, MG_ROOT, mg_span(name), mg_span(""));
}

/* Cycles and page faults do not add up, so each further event has a track of its own. */
static MgStringId get_other_track(PerfReader *reader)
{
    MgBuilder *builder = reader->job->builder;
    MgStringId track = mg_int_map_get(&reader->track_by_event, reader->event_name);
    if (track == MG_NONE) {
        g_autofree char *name = g_strconcat(
            MG_SAMPLE_TRACK " of ", mg_builder_get_kind_name(builder, reader->event.name), NULL);
        track = intern(reader, name);
        mg_builder_set_track_role(builder, track, MG_TRACK_ASIDE);
        mg_int_map_set(&reader->track_by_event, reader->event_name, track);
    }
    return track;
}

static void add_sample(PerfReader *reader, MgKindId function, MgStackId stack)
{
    MgBuilder *builder = reader->job->builder;
    const MgResourceId resource = find_sampled_resource(reader);
    const double weight = (double)MAX(reader->period, 1);
    if (reader->event_name == *reader->job->sampled_event) {
        mg_builder_add_sample(builder, resource, reader->event.time, function, stack, weight);
        if (reader->layout != MG_PERF_TIMES)
            mg_vector_push(&reader->cells, (MgTableCell){resource, function, 0, weight});
        return;
    }
    mg_builder_add_field(builder, intern(reader, MG_WEIGHT_FIELD), MG_FIELD_REAL,
                         (MgFieldValue){.real = weight});
    add_stack_field(reader, stack);
    const MgLaneId lane =
        mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, get_other_track(reader));
    mg_builder_add_event(builder, lane, reader->event.time, function,
                         mg_builder_take_fields(builder));
}

static void close_record(PerfReader *reader)
{
    if (!reader->is_open)
        return;
    MgStackId stack = MG_NONE;
    MgKindId innermost = reader->frames.length > 0 ? reader->unknown : reader->event.name;
    while (reader->frames.length > 0) {
        const MgKindId function = reader->frames.items[--reader->frames.length];
        stack = mg_builder_intern_stack(reader->job->builder, stack, function);
        innermost = function != reader->unknown ? function : innermost;
    }
    if (reader->is_tracepoint)
        add_tracepoint(reader, stack);
    else
        add_sample(reader, innermost, stack);
    reader->user_frames.length = 0;
    reader->is_open = false;
    reader->n_records++;
}

static void open_sample(PerfReader *reader, const MgPerfHeading *heading)
{
    MgBuilder *builder = reader->job->builder;
    MgStringId *main_event = reader->job->sampled_event;
    reader->event_name = mg_builder_intern(builder, heading->name);
    *main_event = *main_event != MG_NONE ? *main_event : reader->event_name;
    if (heading->name.length > 0)
        mg_builder_add_field(builder, intern(reader, "event"), MG_FIELD_TEXT,
                             (MgFieldValue){.text = reader->event_name});
    if (heading->period > 0 && reader->event_name == *main_event && mg_perf_is_clock(heading->name))
        mg_builder_set_weight_unit(builder, MG_WEIGHT_TIME);
    MgPerfFrame frame;
    if (mg_perf_find_own_frame(heading, &frame))
        add_frame(reader, &frame);
}

static void open_record(PerfReader *reader, const MgPerfHeading *heading)
{
    MgBuilder *builder = reader->job->builder;
    reader->is_open = true;
    reader->has_stack = false;
    reader->is_tracepoint = reader->layout == MG_PERF_TIMES && mg_perf_is_tracepoint(heading->name);
    reader->period = heading->period;
    reader->event = heading->event;
    reader->event.command =
        heading->command.length > 0 ? mg_builder_intern(builder, heading->command) : MG_NONE;
    reader->event.name =
        heading->name.length > 0 ? mg_builder_intern_kind(builder, heading->name) : reader->unknown;
    if (reader->is_tracepoint)
        mg_tracepoint_add_fields(builder, heading->name, heading->rest);
    else
        open_sample(reader, heading);
}

static void take_heading(PerfReader *reader, const MgPerfHeading *heading)
{
    close_record(reader);
    const size_t cpu = (size_t)CLAMP(heading->event.cpu, 0, MG_MAX_CPUS - 1);
    mg_vector_cover(&reader->last_times, cpu, -MG_TIME_MAX);
    MgSpan rest = mg_span_trim(heading->rest);
    int64_t n_lost = 0;
    if (mg_span_take(&rest, "PERF_RECORD_LOST lost ") && mg_text_parse_integer(rest, &n_lost)) {
        /* The kernel tells of a loss just before the first record after it. */
        mg_kernel_add_gap(reader->kernel, heading->event.cpu,
                          (MgGap){reader->last_times.items[cpu], heading->event.time,
                                  .count = (uint64_t)MAX(n_lost, 0)});
    } else if (mg_span_starts_with(rest, "PERF_RECORD_") || mg_span_is(heading->name, "metric")) {
        mg_lines_repair(reader->job, reader->input, &side_record);
    } else {
        reader->last_times.items[cpu] = heading->event.time;
        open_record(reader, heading);
    }
}

static bool take_frame(PerfReader *reader, MgSpan text, const MgPerfFrame *frame)
{
    /* With no other column, a stack begins after a blank line, and a lone frame has no tab. */
    if (reader->layout == MG_PERF_BARE &&
        (!reader->is_open || (reader->has_stack && reader->follows_blank) || text.data[0] != '\t'))
        take_heading(reader, &(MgPerfHeading){.command = mg_span(""),
                                              .event = {.cpu = -1, .tid = MG_NO_TID},
                                              .name = mg_span(""),
                                              .rest = mg_span("")});
    if (!reader->is_open)
        return false;
    /* Above a stack, an address on the heading is that of the data. */
    if (!reader->has_stack)
        reader->frames.length = reader->user_frames.length = 0;
    reader->has_stack = true;
    add_frame(reader, frame);
    return true;
}

static bool parse_line(const void *reader, MgSpan text, void *record)
{
    return mg_perf_parse_line(text, ((const PerfReader *)reader)->layout, record);
}

static void take_line(void *data, MgSpan text, void *record)
{
    PerfReader *reader = data;
    const MgPerfLine *line = record;
    const bool is_blank = line == NULL && mg_span_trim(text).length == 0;
    if (line != NULL && line->sort == MG_PERF_HEADING) {
        take_heading(reader, &line->heading);
    } else if (line != NULL) {
        if (line->sort == MG_PERF_FRAME ? !take_frame(reader, text, &line->frame)
                                        : !reader->is_open)
            mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
    } else if (!is_blank && text.data[0] != '#') {
        /* It may be a damaged heading, whose frames must not join the stack before it. */
        if (reader->follows_blank)
            close_record(reader);
        mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
    }
    reader->follows_blank = is_blank;
}

static bool read_perf(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    const MgPerfOutline outline = mg_perf_outline(mg_text_input_get_head(input));
    if (outline.layout != MG_PERF_TIMES && !mg_job_check_alone(job, error))
        return false;
    if (*job->sampled_event == MG_NONE && outline.main_event.length > 0)
        *job->sampled_event = mg_builder_intern(job->builder, outline.main_event);
    MgTasks *tasks = mg_job_get_tasks(job, mg_span(""));
    g_autoptr(MgKernel) kernel = mg_kernel_new(tasks);
    PerfReader reader = {job,
                         input,
                         tasks,
                         kernel,
                         mg_estimates_new(job->builder),
                         outline.layout,
                         .unknown = mg_builder_intern_kind(job->builder, mg_span("[unknown]"))};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(MgPerfLine), parse_line, take_line}, &reader);
    close_record(&reader);
    mg_kernel_finish(kernel);
    mg_estimates_finish(reader.estimates);
    if (reader.layout != MG_PERF_TIMES)
        mg_builder_take_table(job->builder,
                              (MgModelTable){1, NULL, reader.cells.length, reader.cells.items});
    mg_strings_clear(&reader.symbols);
    mg_int_map_clear(&reader.track_by_event);
    g_free(reader.functions.items);
    g_free(reader.last_times.items);
    g_free(reader.frames.items);
    g_free(reader.user_frames.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool recognise_perf(MgHead head)
{
    return mg_perf_outline(head.text).is_perf;
}

static bool lacks_times(MgHead head)
{
    return mg_perf_outline(head.text).layout != MG_PERF_TIMES;
}

const MgReader mg_perf_script_reader = {
    "perf-script",
    recognise_perf,
    read_perf,
    .shares_tasks = true,
    .alias = "perf",
    .lacks_clock = lacks_times,
    .converter = {"PERFILE2", "linux-perf", {"perf", "script", "--ns", "-i"}, "--show-lost-events"},
};

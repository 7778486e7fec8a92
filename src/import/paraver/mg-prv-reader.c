/* Paraver's .prv, as Extrae and Dimemas write it: a header, and then a record of numbers on each
 * line.
 *
 *     #Paraver (date):duration_ns:nodes(cpus):applications:tasks(threads:node,...),communicators
 *     1:WHO:begin:end:state
 *     2:WHO:time:type:value:type:value...
 *     3:WHO:logical:physical:WHO:logical:physical:bytes:tag
 *
 * WHO is cpu:application:task:thread, each counted from 1. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "import/paraver/mg-prv-timeline.h"

#include <inttypes.h>

#define STATE_FIELDS 7
#define EVENT_FIELDS 5 /* before its pairs */
#define MESSAGE_FIELDS 14

static const MgRepairSort unknown_thread = {
    "unknown-thread",
    N_("A record names a thread that the header does not declare; it was skipped.")};
static const MgRepairSort global_record = {
    "global-record",
    N_("A record is a global communication, which Paraver no longer reads; it was skipped.")};
static const MgRepairSort ends_early = {
    "ends-early",
    N_("The records stop well before the end that the header gives; the file may be cut short.")};

typedef struct {
    char sort;
    uint64_t fields[MESSAGE_FIELDS];
    MgSpan pairs;
} PrvLine;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgPrvThreads *threads;
    MgPrvEvents *events;
    uint64_t header_line; /* 0 until it is met */
    bool has_header;
    MgTime tick; /* the file's unit */
    MgTime declared_end;
    MgTime last_time;
    MgIntMap kind_by_state;
    MG_VECTOR(MgPrvMessage) messages;
    MgStringId bytes_field;
    MgStringId tag_field;
    uint64_t n_records;
    bool is_cut;
} PrvReader;

static bool scale_time(const PrvReader *reader, uint64_t ticks, MgTime *time)
{
    return !__builtin_mul_overflow(ticks, reader->tick, time) && *time <= MG_TIME_MAX;
}

static bool parse_line(const void *unused, MgSpan text, void *record)
{
    PrvLine *line = record;
    text = mg_span_trim(text);
    if (text.length == 0 || text.data[0] < '1' || text.data[0] > '3')
        return false;
    line->sort = text.data[0];
    line->pairs = mg_span_skip(text, 1);
    const int count = line->sort == '1'   ? STATE_FIELDS
                      : line->sort == '2' ? EVENT_FIELDS
                                          : MESSAGE_FIELDS;
    for (int i = 0; i < count; i++) {
        if (!mg_prv_cut_field(&line->pairs, &line->fields[i]))
            return false;
    }
    return line->sort == '2' || line->pairs.length == 0;
}

static void observe(PrvReader *reader, MgPrvThread *thread, MgTime time)
{
    thread->last_time = MAX(thread->last_time, time);
    reader->last_time = MAX(reader->last_time, time);
}

static MgKindId get_state_kind(PrvReader *reader, uint64_t state)
{
    MgKindId kind = mg_int_map_get(&reader->kind_by_state, state);
    if (kind != MG_NONE)
        return kind;
    const MgPrvLabels *labels = reader->threads->labels;
    const char *label = mg_prv_labels_get(labels, MG_PRV_STATE, state);
    g_autofree char *name =
        label != NULL ? g_strdup(label) : g_strdup_printf("State %" PRIu64, state);
    kind = mg_builder_intern_kind(reader->job->builder, mg_span(name));
    if (mg_prv_labels_get_colour(labels, state) != MG_NONE)
        mg_builder_set_colour(reader->job->builder, kind, mg_prv_labels_get_colour(labels, state));
    mg_int_map_set(&reader->kind_by_state, state, kind);
    return kind;
}

/* An end of -1 leaves the state open. */
static bool take_state(PrvReader *reader, MgPrvThread *thread, MgTime start, const PrvLine *line)
{
    MgTime end = MG_PRV_OPEN_END;
    if (line->fields[5] != UINT64_MAX &&
        (!scale_time(reader, line->fields[5], &end) || end < start))
        return false;
    mg_vector_push(&thread->states,
                   (MgPrvState){start, end, get_state_kind(reader, line->fields[6])});
    observe(reader, thread, end != MG_PRV_OPEN_END ? end : start);
    return true;
}

static bool take_message(PrvReader *reader, MgPrvMessage message, const PrvLine *line)
{
    MgBuilder *builder = reader->job->builder;
    if (!scale_time(reader, line->fields[10], &message.logical_receive) ||
        !scale_time(reader, line->fields[11], &message.physical_receive))
        return false;
    mg_builder_add_integer(builder, reader->bytes_field, (int64_t)line->fields[12]);
    mg_builder_add_integer(builder, reader->tag_field, (int64_t)line->fields[13]);
    message.fields = mg_builder_take_fields(builder);
    mg_vector_push(&reader->messages, message);
    return true;
}

/* Returns why the record cannot be used, or NULL. */
static const MgRepairSort *take_record(PrvReader *reader, const PrvLine *line)
{
    const uint32_t index = mg_prv_threads_find(reader->threads, &line->fields[1]);
    const uint32_t receiver =
        line->sort == '3' ? mg_prv_threads_find(reader->threads, &line->fields[7]) : index;
    if (index == MG_NONE || receiver == MG_NONE)
        return &unknown_thread;
    MgPrvThread *thread = &reader->threads->items.items[index];
    MgTime time = 0;
    const bool is_taken =
        scale_time(reader, line->fields[4], &time) &&
        (line->sort == '1'   ? take_state(reader, thread, time, line)
         : line->sort == '2' ? mg_prv_events_add(reader->events, thread, time, line->pairs)
                             : take_message(reader, (MgPrvMessage){index, receiver, time}, line));
    if (!is_taken)
        return &mg_repair_unknown_line;
    observe(reader, thread, time);
    reader->n_records++;
    return NULL;
}

/* The lines "c:" and "i:" list the members of communicators, which their calls show too. */
static const MgRepairSort *take_other_line(PrvReader *reader, MgSpan text)
{
    if (mg_span_starts_with(text, "#")) {
        reader->is_cut |= mg_span_contains(text, ":CUTTER:");
        return NULL;
    }
    if (text.length == 0 ||
        (text.length > 1 && text.data[1] == ':' && strchr("cCiI", text.data[0]) != NULL))
        return NULL;
    return mg_span_starts_with(text, "4:") ? &global_record : &mg_repair_unknown_line;
}

static bool parse_header(PrvReader *reader, MgSpan text)
{
    static const MgTime ticks[] = {
        [MG_UNIT_NS] = 1, [MG_UNIT_US] = 1000, [MG_UNIT_MS] = 1000000, [MG_UNIT_S] = 1000000000};
    const MgImportOptions *options = reader->job->options;
    uint64_t duration = 0;
    if (!mg_span_take(&text, "#Paraver"))
        return false;
    mg_span_cut(&text, ')'); /* the date */
    if (!mg_prv_cut_field(&text, &duration))
        return false;
    reader->tick = ticks[mg_span_take(&text, "_ns")   ? MG_UNIT_NS
                         : mg_span_take(&text, "_us") ? MG_UNIT_US
                         : mg_span_take(&text, "_ms") ? MG_UNIT_MS
                         : options->has_time_unit     ? options->time_unit
                                                      : MG_UNIT_US];
    return scale_time(reader, duration, &reader->declared_end) && mg_span_take(&text, ":") &&
           mg_prv_threads_declare(reader->threads, text, reader->job->root);
}

static void take_line(void *data, MgSpan text, void *record)
{
    PrvReader *reader = data;
    const MgRepairSort *fault = NULL;
    if (reader->has_header) {
        fault = record != NULL ? take_record(reader, record)
                               : take_other_line(reader, mg_span_trim(text));
    } else if (reader->header_line == 0 && mg_span_trim(text).length > 0) {
        reader->header_line = mg_text_input_get_line_number(reader->input);
        reader->has_header = parse_header(reader, mg_span_trim(text));
    }
    if (fault != NULL)
        mg_lines_repair(reader->job, reader->input, fault);
}

static bool refuse_header(const PrvReader *reader, GError **error)
{
    return mg_text_input_finish(reader->input, error) &&
           mg_text_input_fail(reader->input, reader->header_line, error,
                              _("this is no header of a Paraver trace, such as “#Paraver "
                                "(date):90_ns:1(2):1:2(1:1,1:1)”. Merge the trace again."));
}

static bool read_paraver(const MgImportJob *job, MgInput *bytes, GError **error)
{
    MgBuilder *builder = job->builder;
    g_autoptr(MgPrvLabels) labels = mg_prv_labels_read(job, error);
    if (labels == NULL)
        return false;
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_autoptr(MgPrvEvents) events = mg_prv_events_new(builder, labels);
    g_auto(MgPrvThreads) threads = {builder, labels};
    PrvReader reader = {job, input, &threads, events};
    reader.bytes_field = mg_builder_intern(builder, mg_span("bytes"));
    reader.tag_field = mg_builder_intern(builder, mg_span("tag"));
    mg_lines_read(job, input, &(MgLineFormat){sizeof(PrvLine), parse_line, take_line}, &reader);
    if (!reader.has_header)
        return refuse_header(&reader, error);
    mg_prv_timeline_add(job, &threads, events, reader.is_cut);
    mg_prv_timeline_add_messages(&threads, reader.messages.items, reader.messages.length);
    /* Efficiencies are shares of the declared duration, unless much of it was never observed. */
    if (reader.last_time >= reader.declared_end - reader.declared_end / 100)
        mg_builder_cover(builder, reader.declared_end);
    else
        mg_builder_repair(builder, &ends_early, 1, (MgPlace){job->label, 0});
    mg_int_map_clear(&reader.kind_by_state);
    g_free(reader.messages.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool recognise_paraver(MgHead head)
{
    return mg_span_starts_with(mg_span_trim(head.text), "#Paraver");
}

const MgReader mg_paraver_reader = {"paraver", recognise_paraver, read_paraver, .alias = "prv",
                                    .allows_disorder = true};

#include "import/trace-event/mg-json-events.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/trace-event/mg-json-pairs.h"
#include "import/trace-event/mg-json-threads.h"

#define MAX_STACK_DEPTH 10000

static const MgRepairSort missing_fields = {
    "missing-fields", N_("An event lacks its phase or a usable time; it was skipped.")};
static const MgRepairSort unknown_phase = {
    "unknown-event", N_("An event has an unknown phase; it was kept as a point event.")};
static const MgRepairSort bad_duration = {
    "bad-duration",
    N_("A complete event has no duration, or a negative one; it was given no length.")};
static const MgRepairSort missing_frame = {
    "missing-frame",
    N_("A sample refers to a stack frame that the file lacks; its stack stops there.")};

typedef struct {
    MgKindId function; /* MG_NONE until the frame is defined */
    MgStringId parent; /* or MG_NONE */
    MgStackId stack;   /* MG_NONE until needed */
} JsonFrame;

typedef struct {
    MgTime time;
    double weight;
    uint32_t process; /* or MG_NONE */
    MgStringId tid;
    MgStringId frame; /* or MG_NONE */
    MgKindId name;
} JsonSample;

struct MgJsonEvents {
    MgBuilder *builder;
    GString *buffer;
    MgJsonThreads threads;
    MgTime last_time;
    MgStringId slice_track;
    MgStringId total_track;
    MgStringId event_track;
    MgStringId category_field;
    MgJsonPoints slices;
    MgJsonPoints flows;
    MgStrings frame_ids;
    MG_VECTOR(JsonFrame) frames; /* by id */
    MG_VECTOR(JsonSample) samples;
};

/* An event, with the values that every phase needs already parsed. */
typedef struct {
    const MgJsonRecord *record;
    char phase;
    MgTime time;
    uint32_t process;
    uint32_t thread;
} JsonEvent;

MgJsonEvents *mg_json_events_new(const MgImportJob *job)
{
    g_return_val_if_fail(job != NULL, NULL);
    MgBuilder *builder = job->builder;
    MgJsonEvents *events = g_new(MgJsonEvents, 1);
    *events = (MgJsonEvents){builder, g_string_new(NULL), {builder, job->root}, -MG_TIME_MAX};
    events->slice_track = mg_builder_intern(builder, mg_span("Slices"));
    events->total_track = mg_builder_intern(builder, mg_span("Totals"));
    events->event_track = mg_builder_intern(builder, mg_span("Events"));
    events->category_field = mg_builder_intern(builder, mg_span("cat"));
    mg_builder_set_track_role(builder, events->total_track, MG_TRACK_ASIDE);
    return events;
}

void mg_json_events_free(MgJsonEvents *events)
{
    g_return_if_fail(events != NULL);
    g_string_free(events->buffer, TRUE);
    mg_json_threads_clear(&events->threads);
    g_free(events->slices.items);
    g_free(events->flows.items);
    mg_strings_clear(&events->frame_ids);
    g_free(events->frames.items);
    g_free(events->samples.items);
    g_free(events);
}

bool mg_json_events_has_any(const MgJsonEvents *events)
{
    return events->threads.tasks.length > 0;
}

static inline MgJson get(const JsonEvent *event, MgJsonKey key)
{
    return mg_json_record_get(event->record, key);
}

static inline MgStringId intern(MgJsonEvents *events, MgJson value)
{
    return mg_builder_intern(events->builder, mg_json_get_text(value, events->buffer));
}

static inline MgKindId get_kind(MgJsonEvents *events, const MgJsonRecord *record)
{
    return mg_builder_intern_kind(
        events->builder, mg_json_get_text(mg_json_record_get(record, MG_KEY_NAME), events->buffer));
}

static inline bool get_time(const MgJsonRecord *record, MgJsonKey key, MgTime *time)
{
    return (record->present >> key & 1) != 0 &&
           mg_time_parse(record->values[key].text, MG_UNIT_US, time) == MG_TIME_OK;
}

static inline MgResourceId get_resource(MgJsonEvents *events, uint32_t task)
{
    return mg_json_threads_get_resource(&events->threads, task);
}

/* Nested arguments are kept as the JSON that they are written in. */
static MgFieldsId take_fields(MgJsonEvents *events, const JsonEvent *event)
{
    MgBuilder *builder = events->builder;
    const MgJson args = get(event, MG_KEY_ARGS);
    MgJson key;
    MgJson value;
    MgJsonCursor cursor = mg_json_enter(args);
    while (args.type == MG_JSON_OBJECT && mg_json_next_member(&cursor, &key, &value)) {
        const MgStringId name = intern(events, key);
        if (value.type == MG_JSON_WORD)
            mg_builder_add_spelled(builder, name, value.text);
        else
            mg_builder_add_text(builder, name, mg_json_get_text(value, events->buffer));
    }
    if (event->phase != 'E' && event->phase != 'e' && get(event, MG_KEY_CAT).text.length > 0)
        mg_builder_add_text(builder, events->category_field,
                            mg_json_get_text(get(event, MG_KEY_CAT), events->buffer));
    MgTime cpu_time = 0;
    if (event->phase == 'X' && get_time(event->record, MG_KEY_TDUR, &cpu_time))
        mg_builder_add_integer(builder, mg_builder_intern(builder, mg_span(MG_CPU_FIELD)),
                               cpu_time);
    return mg_builder_take_fields(builder);
}

static uint64_t mix(uint64_t hash, MgJson value)
{
    return (hash ^ mg_hash_bytes(value.text)) * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

/* A plain id is local to its process for nestable slices, and global for the older S and F slices
 * and for flows. */
static uint64_t identify(const JsonEvent *event)
{
    const MgJson global = mg_json_find(get(event, MG_KEY_ID2), "global");
    const MgJson local = mg_json_find(get(event, MG_KEY_ID2), "local");
    const bool is_local =
        local.type != MG_JSON_ABSENT ||
        (global.type == MG_JSON_ABSENT && (event->phase == 'b' || event->phase == 'e'));
    const MgJson id = global.type != MG_JSON_ABSENT  ? global
                      : local.type != MG_JSON_ABSENT ? local
                                                     : get(event, MG_KEY_ID);
    return mix(mix(mix(is_local ? event->process + 1 : 0, id), get(event, MG_KEY_CAT)),
               get(event, MG_KEY_SCOPE));
}

static void add_point(MgJsonEvents *events, MgJsonPoints *points, const JsonEvent *event,
                      uint64_t id, MgPointSort sort, MgFieldsId fields)
{
    const MgJsonPoint point = {id,
                               event->time,
                               fields,
                               get_resource(events, event->thread),
                               get_kind(events, event->record),
                               sort,
                               get(event, MG_KEY_NAME).text.length > 0};
    mg_vector_push(points, point);
    mg_builder_cover(events->builder, event->time);
}

static void add_bound_flow(MgJsonEvents *events, const JsonEvent *event)
{
    const bool comes_in = mg_span_is(get(event, MG_KEY_FLOW_IN).text, "true");
    const bool goes_out = mg_span_is(get(event, MG_KEY_FLOW_OUT).text, "true");
    if (comes_in || goes_out)
        add_point(events, &events->flows, event, mix(0, get(event, MG_KEY_BIND_ID)),
                  !comes_in  ? MG_POINT_BEGIN
                  : goes_out ? MG_POINT_STEP
                             : MG_POINT_END,
                  MG_NO_FIELDS);
}

static void add_slice(MgJsonEvents *events, const JsonEvent *event)
{
    MgBuilder *builder = events->builder;
    const MgSpan name = get(event, MG_KEY_NAME).text;
    /* Clang lists its sums as slices on made-up threads. */
    const bool is_total = mg_span_starts_with(name, "Total ") &&
                          mg_json_find(get(event, MG_KEY_ARGS), "avg ms").type != MG_JSON_ABSENT;
    const MgLaneId lane =
        mg_builder_get_lane(builder, MG_RECORD_STATE, get_resource(events, event->thread),
                            is_total ? events->total_track : events->slice_track);
    if (event->phase == 'E' && name.length == 0) {
        mg_builder_pop_state(builder, lane, event->time);
        return;
    }
    const MgKindId kind = get_kind(events, event->record);
    const MgFieldsId fields = take_fields(events, event);
    MgTime duration = 0;
    if (event->phase == 'X' && (!get_time(event->record, MG_KEY_DUR, &duration) || duration < 0))
        mg_builder_repair(builder, &bad_duration, 1, event->record->place);
    if (event->phase == 'X')
        mg_builder_add_state(builder, lane, event->time, event->time + duration, kind, fields);
    else if (event->phase == 'B')
        mg_builder_push_state(builder, lane, event->time, kind, fields);
    else
        mg_builder_end_state(builder, lane, event->time, kind, fields);
    events->last_time = MAX(events->last_time, event->time + duration);
    if (get(event, MG_KEY_BIND_ID).type != MG_JSON_ABSENT)
        add_bound_flow(events, event);
}

static void add_instant(MgJsonEvents *events, const JsonEvent *event)
{
    const MgSpan scope = get(event, MG_KEY_S).text;
    const MgResourceId resource =
        mg_span_is(scope, "g")
            ? events->threads.root
            : get_resource(events, mg_span_is(scope, "p") ? event->process : event->thread);
    const MgLaneId lane =
        mg_builder_get_lane(events->builder, MG_RECORD_EVENT, resource, events->event_track);
    const MgKindId kind = get_kind(events, event->record);
    mg_builder_add_event(events->builder, lane, event->time, kind, take_fields(events, event));
}

/* Each argument of a counter is a variable of the process. */
static void add_counters(MgJsonEvents *events, const JsonEvent *event)
{
    MgBuilder *builder = events->builder;
    const MgJson args = get(event, MG_KEY_ARGS);
    const MgSpan id = get(event, MG_KEY_ID).text;
    const MgSpan stem = mg_json_get_text(get(event, MG_KEY_NAME), events->buffer);
    g_autoptr(GString) name = g_string_new_len(stem.data, (gssize)stem.length);
    if (id.length > 0)
        g_string_append_printf(name, "[%.*s]", (int)id.length, id.data);
    const size_t stem_length = name->len;
    MgJson key;
    MgJson value;
    MgJsonCursor cursor = mg_json_enter(args);
    while (args.type == MG_JSON_OBJECT && mg_json_next_member(&cursor, &key, &value)) {
        double number = 0;
        if (!mg_text_parse_double(value.text, &number)) {
            mg_builder_repair(builder, &mg_repair_bad_value, 1, event->record->place);
            continue;
        }
        const MgSpan series = mg_json_get_text(key, events->buffer);
        g_string_truncate(name, stem_length);
        if (!mg_span_is(series, "value"))
            g_string_append_len(g_string_append_c(name, ' '), series.data, (gssize)series.length);
        const MgStringId track = mg_builder_intern(builder, (MgSpan){name->str, name->len});
        mg_builder_set_variable(builder,
                                mg_builder_get_lane(builder, MG_RECORD_VARIABLE,
                                                    get_resource(events, event->process), track),
                                event->time, number);
    }
}

static void add_metadata(MgJsonEvents *events, const JsonEvent *event)
{
    const MgSpan subject = get(event, MG_KEY_NAME).text;
    const MgJson name = mg_json_find(get(event, MG_KEY_ARGS), "name");
    if (name.type != MG_JSON_ABSENT &&
        (mg_span_is(subject, "process_name") || mg_span_is(subject, "thread_name")))
        events->threads.tasks.items[subject.data[0] == 'p' ? event->process : event->thread].name =
            mg_builder_intern(events->builder,
                              mg_span_trim(mg_json_get_text(name, events->buffer)));
}

static void add_timed(MgJsonEvents *events, const JsonEvent *event)
{
    const char phase = event->phase;
    events->last_time = MAX(events->last_time, event->time);
    if (phase == 'X' || phase == 'B' || phase == 'E')
        add_slice(events, event);
    else if (phase == 'b' || phase == 'S' || phase == 'e' || phase == 'F')
        add_point(events, &events->slices, event, identify(event),
                  phase == 'b' || phase == 'S' ? MG_POINT_BEGIN : MG_POINT_END,
                  take_fields(events, event));
    else if (phase == 's' || phase == 't' || phase == 'f')
        add_point(events, &events->flows, event, identify(event),
                  phase == 's'   ? MG_POINT_BEGIN
                  : phase == 't' ? MG_POINT_STEP
                                 : MG_POINT_END,
                  phase != 'f' ? take_fields(events, event) : MG_NO_FIELDS);
    else if (phase == 'C')
        add_counters(events, event);
    else if (phase == 'P' && get(event, MG_KEY_SF).type != MG_JSON_ABSENT)
        mg_json_events_add_sample(events, event->record);
    else
        add_instant(events, event);
    mg_builder_repair(events->builder, &unknown_phase,
                      phase != 'X' && strchr("BEbeSFstfCPiInTpNODRcvV()=", phase) == NULL,
                      event->record->place);
}

void mg_json_events_add(MgJsonEvents *events, const MgJsonRecord *record)
{
    JsonEvent event = {record};
    const MgSpan phase = get(&event, MG_KEY_PH).text;
    event.phase = phase.length > 0 ? phase.data[0] : '\0';
    if (event.phase == '\0' || (event.phase != 'M' && !get_time(record, MG_KEY_TS, &event.time))) {
        mg_builder_repair(events->builder, &missing_fields, 1, record->place);
        return;
    }
    /* uftrace leaves out the id of a main thread. */
    const MgStringId pid = intern(events, get(&event, MG_KEY_PID));
    const MgJson tid = get(&event, MG_KEY_TID);
    event.process = mg_json_threads_find_process(&events->threads, pid);
    event.thread = mg_json_threads_find(&events->threads, event.process,
                                        tid.type != MG_JSON_ABSENT ? intern(events, tid) : pid);
    if (event.phase == 'M')
        add_metadata(events, &event);
    else
        add_timed(events, &event);
}

static MgStringId find_frame(MgJsonEvents *events, MgJson id)
{
    if (id.type == MG_JSON_ABSENT || mg_span_is(id.text, "null"))
        return MG_NONE;
    const MgStringId frame = mg_strings_intern(&events->frame_ids, id.text);
    mg_vector_cover(&events->frames, frame, (JsonFrame){MG_NONE, MG_NONE, MG_NONE});
    return frame;
}

void mg_json_events_add_frame(MgJsonEvents *events, MgJson id, const MgJsonRecord *record)
{
    const MgStringId parent = find_frame(events, mg_json_record_get(record, MG_KEY_PARENT));
    const MgStringId frame = find_frame(events, id);
    if (frame != MG_NONE)
        events->frames.items[frame] = (JsonFrame){get_kind(events, record), parent, MG_NONE};
}

void mg_json_events_add_sample(MgJsonEvents *events, const MgJsonRecord *record)
{
    const MgJson pid = mg_json_record_get(record, MG_KEY_PID);
    JsonSample sample = {
        .process = pid.type != MG_JSON_ABSENT
                       ? mg_json_threads_find_process(&events->threads, intern(events, pid))
                       : MG_NONE};
    if (!get_time(record, MG_KEY_TS, &sample.time)) {
        mg_builder_repair(events->builder, &missing_fields, 1, record->place);
        return;
    }
    if (!mg_text_parse_double(mg_json_record_get(record, MG_KEY_WEIGHT).text, &sample.weight))
        sample.weight = 1;
    sample.tid = intern(events, mg_json_record_get(record, MG_KEY_TID));
    sample.frame = find_frame(events, mg_json_record_get(record, MG_KEY_SF));
    sample.name = get_kind(events, record);
    mg_vector_push(&events->samples, sample);
}

static MgStackId resolve_stack(MgJsonEvents *events, MgStringId id, int depth)
{
    if (id == MG_NONE)
        return MG_NONE;
    JsonFrame *frame = &events->frames.items[id];
    if (frame->function == MG_NONE || depth == MAX_STACK_DEPTH) {
        mg_builder_repair(events->builder, &missing_frame, 1, MG_NOWHERE);
        return MG_NONE;
    }
    if (frame->stack == MG_NONE)
        frame->stack = mg_builder_intern_stack(
            events->builder, resolve_stack(events, frame->parent, depth + 1), frame->function);
    return frame->stack;
}

void mg_json_events_finish(MgJsonEvents *events)
{
    g_return_if_fail(events != NULL);
    mg_json_join_slices(&events->slices, events->builder, events->last_time);
    mg_json_join_flows(&events->flows, events->builder);
    for (size_t i = 0; i < events->samples.length; i++) {
        const JsonSample *sample = &events->samples.items[i];
        const MgStackId stack = resolve_stack(events, sample->frame, 0);
        const MgResourceId resource = get_resource(
            events, mg_json_threads_find(&events->threads, sample->process, sample->tid));
        mg_builder_add_sample(events->builder, resource, sample->time,
                              stack != MG_NONE ? events->frames.items[sample->frame].function
                                               : sample->name,
                              stack, sample->weight);
    }
    mg_json_threads_finish(&events->threads);
}

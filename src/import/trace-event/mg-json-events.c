#include "import/trace-event/mg-json-events.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/trace-event/mg-json-metadata.h"
#include "import/trace-event/mg-json-pairs.h"
#include "import/trace-event/mg-json-profiles.h"

static const MgRepairSort missing_fields = {
    "missing-fields", N_("An event lacks its phase or a usable time; it was skipped.")};
static const MgRepairSort unknown_phase = {
    "unknown-event", N_("An event has an unknown phase; it was kept as a point event.")};
static const MgRepairSort bad_duration = {
    "bad-duration",
    N_("A complete event has no duration, or a negative one; it was given no length.")};

struct MgJsonEvents {
    MgBuilder *builder;
    GString *buffer;
    MgJsonThreads threads;
    MgTime last_time;
    MgStringId slice_track;
    MgStringId total_track;
    MgStringId profiler_track;
    MgStringId event_track;
    MgStringId category_field;
    MgJsonPoints slices;
    MgJsonPoints flows;
    MgJsonSamples samples;
    MgJsonProfiles profiles;
    MgJsonZeros zeros;
};

/* An event, with the values that every phase needs already parsed. */
typedef struct {
    const MgJsonRecord *record;
    char phase;
    MgTime time;
    uint32_t process;
    uint32_t thread;
    MgTime duration; /* of a complete event; 0 if it has no usable one */
    bool lacks_duration;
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
    events->profiler_track = mg_builder_intern(builder, mg_span("Profiler"));
    mg_builder_set_track_role(builder, events->profiler_track, MG_TRACK_ASIDE);
    events->samples.threads = &events->threads;
    events->profiles = (MgJsonProfiles){&events->samples, events->buffer};
    return events;
}

void mg_json_events_free(MgJsonEvents *events)
{
    g_return_if_fail(events != NULL);
    g_string_free(events->buffer, TRUE);
    mg_json_threads_clear(&events->threads);
    g_free(events->slices.items);
    g_free(events->flows.items);
    mg_json_samples_clear(&events->samples);
    mg_json_profiles_clear(&events->profiles);
    mg_json_zeros_clear(&events->zeros);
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

static inline MgSpan get_text(const MgJsonEvents *events, MgJson value)
{
    return value.type == MG_JSON_ESCAPED_STRING ? mg_json_get_text(value, events->buffer)
                                                : value.text;
}

static inline MgStringId intern(MgJsonEvents *events, MgJson value)
{
    return mg_builder_intern(events->builder, get_text(events, value));
}

static inline MgKindId get_kind(MgJsonEvents *events, const MgJsonRecord *record)
{
    return mg_builder_intern_kind(events->builder,
                                  get_text(events, mg_json_record_get(record, MG_KEY_NAME)));
}

static inline bool has_stack(const MgJsonRecord *record)
{
    return (record->present & (1U << MG_KEY_SF | 1U << MG_KEY_STACK)) != 0;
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
    const bool is_end =
        event->phase == 'E' || event->phase == 'e' || event->phase == 'F' || event->phase == 'f';
    const uint32_t frame =
        has_stack(event->record)
            ? mg_json_samples_find_stack(&events->samples, event->record, events->buffer)
            : MG_NONE;
    if (frame != MG_NONE)
        mg_builder_add_text(
            builder, mg_builder_intern(builder, mg_span(is_end ? "end_stack" : MG_STACK_FIELD)),
            get(event, MG_KEY_SF).text);
    if (args.type != MG_JSON_OBJECT && args.text.length > 0 && !mg_span_is(args.text, "null"))
        mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("args")),
                            get_text(events, args));
    for (size_t i = 0; i < event->record->n_arguments; i++) {
        const MgStringId name = intern(events, event->record->arguments[2 * i]);
        const MgJson value = event->record->arguments[2 * i + 1];
        if (value.type == MG_JSON_WORD)
            mg_builder_add_spelled(builder, name, value.text);
        else
            mg_builder_add_text(builder, name, get_text(events, value));
    }
    if (!is_end && get(event, MG_KEY_CAT).text.length > 0)
        mg_builder_add_text(builder, events->category_field,
                            get_text(events, get(event, MG_KEY_CAT)));
    MgTime cpu_time = 0;
    if (event->phase == 'X' && mg_json_record_get_time(event->record, MG_KEY_TDUR, &cpu_time))
        mg_builder_add_integer(builder, mg_builder_intern(builder, mg_span(MG_CPU_FIELD)),
                               cpu_time);
    const MgFieldsId fields = mg_builder_take_fields(builder);
    if (frame != MG_NONE)
        mg_vector_push(&events->samples.uses, (MgJsonStackUse){fields, frame});
    return fields;
}

static uint64_t mix(uint64_t hash, MgJson value)
{
    return (hash ^ mg_hash_bytes(value.text)) * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

/* Only id2.local belongs to a process. */
static uint64_t identify(const JsonEvent *event)
{
    const MgJson global = mg_json_find(get(event, MG_KEY_ID2), "global");
    const MgJson local = mg_json_find(get(event, MG_KEY_ID2), "local");
    const bool is_local = local.type != MG_JSON_ABSENT;
    const MgJson id = global.type != MG_JSON_ABSENT  ? global
                      : local.type != MG_JSON_ABSENT ? local
                                                     : get(event, MG_KEY_ID);
    return mix(mix(mix(is_local ? event->process + 1 : 0, id), get(event, MG_KEY_CAT)),
               get(event, MG_KEY_SCOPE));
}

static MgJsonPoint make_point(MgJsonEvents *events, const JsonEvent *event, uint64_t id,
                              MgPointSort sort)
{
    mg_builder_cover(events->builder, event->time);
    return (MgJsonPoint){.id = id,
                         .time = event->time,
                         .resource = get_resource(events, event->thread),
                         .kind = get_kind(events, event->record),
                         .sort = sort};
}

static void add_point(MgJsonEvents *events, MgJsonPoints *points, const JsonEvent *event,
                      MgPointSort sort)
{
    MgJsonPoint point = make_point(events, event, identify(event), sort);
    point.fields = take_fields(events, event);
    point.is_named = get(event, MG_KEY_NAME).text.length > 0;
    if (event->phase == 'f' && !mg_span_is(get(event, MG_KEY_BP).text, "e"))
        point.binding = MG_BIND_NEXT;
    mg_vector_push(points, point);
}

/* The names here are those of the slices, so they do not tell flows apart. */
static void add_bound_flow(MgJsonEvents *events, const JsonEvent *event)
{
    const bool comes_in = mg_span_is(get(event, MG_KEY_FLOW_IN).text, "true");
    const bool goes_out = mg_span_is(get(event, MG_KEY_FLOW_OUT).text, "true");
    if (!comes_in && !goes_out)
        return;
    MgJsonPoint point = make_point(events, event, mix(0, get(event, MG_KEY_BIND_ID)),
                                   !comes_in  ? MG_POINT_BEGIN
                                   : goes_out ? MG_POINT_STEP
                                              : MG_POINT_END);
    point.binding = event->phase == 'E' ? MG_BIND_ENDING : MG_BIND_BEGINNING;
    mg_vector_push(&events->flows, point);
}

/* Clang lists its sums as slices on made-up threads, and PyTorch's profiler its own window and
 * costs on made-up processes. None of them is work. */
static MgStringId choose_track(const MgJsonEvents *events, const JsonEvent *event)
{
    const MgSpan pid = get(event, MG_KEY_PID).text;
    const MgSpan category = get(event, MG_KEY_CAT).text;
    if (event->phase == 'X' && ((mg_span_is(category, "Trace") &&
                                 (mg_span_is(pid, "Spans") || mg_span_is(pid, "Traces"))) ||
                                (mg_span_is(category, "overhead") && mg_span_is(pid, "-1"))))
        return events->profiler_track;
    const bool is_total = mg_span_starts_with(get(event, MG_KEY_NAME).text, "Total ") &&
                          mg_json_find(get(event, MG_KEY_ARGS), "avg ms").type != MG_JSON_ABSENT;
    return is_total ? events->total_track : events->slice_track;
}

static void add_slice(MgJsonEvents *events, const JsonEvent *event)
{
    MgBuilder *builder = events->builder;
    const MgLaneId lane = mg_builder_get_lane(
        builder, MG_RECORD_STATE, get_resource(events, event->thread), choose_track(events, event));
    const bool is_bare_end = event->phase == 'E' && get(event, MG_KEY_NAME).text.length == 0;
    const MgKindId kind = is_bare_end ? MG_NONE : get_kind(events, event->record);
    const MgFieldsId fields = take_fields(events, event);
    if (event->lacks_duration)
        mg_builder_repair(builder, &bad_duration, 1, event->record->place);
    if (event->phase == 'X')
        mg_builder_add_state(builder, lane, event->time, event->time + event->duration, kind,
                             fields);
    else if (event->phase == 'B')
        mg_builder_push_state(builder, lane, event->time, kind, fields);
    else
        mg_builder_end_state(builder, lane, event->time, kind, fields);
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
    const MgJson id2 = get(event, MG_KEY_ID2);
    const MgSpan id =
        id2.type != MG_JSON_OBJECT
            ? get(event, MG_KEY_ID).text
            : mg_json_find(id2,
                           mg_json_find(id2, "local").type != MG_JSON_ABSENT ? "local" : "global")
                  .text;
    const MgSpan stem = get_text(events, get(event, MG_KEY_NAME));
    g_autoptr(GString) name = g_string_new_len(stem.data, (gssize)stem.length);
    if (id.length > 0)
        g_string_append_printf(name, "[%.*s]", (int)id.length, id.data);
    const size_t stem_length = name->len;
    for (size_t i = 0; i < event->record->n_arguments; i++) {
        const MgJson key = event->record->arguments[2 * i];
        const MgJson value = event->record->arguments[2 * i + 1];
        double number = 0;
        if (!mg_text_parse_double(value.text, &number)) {
            mg_builder_repair(builder, &mg_repair_bad_value, 1, event->record->place);
            continue;
        }
        const MgSpan series = get_text(events, key);
        g_string_truncate(name, stem_length);
        if (!mg_span_is(series, "value"))
            g_string_append_len(g_string_append_c(name, ' '), series.data, (gssize)series.length);
        const MgStringId track = mg_builder_intern(builder, (MgSpan){name->str, name->len});
        mg_builder_set_variable(builder,
                                mg_builder_get_lane(builder, MG_RECORD_VARIABLE,
                                                    get_resource(events, event->process), track),
                                event->time, number);
    }
    mg_builder_repair(builder, &mg_repair_bad_value, event->record->n_arguments == 0,
                      event->record->place);
}

static void add_timed(MgJsonEvents *events, const JsonEvent *event)
{
    const char phase = event->phase;
    events->last_time = MAX(events->last_time, event->time + event->duration);
    if (get(event, MG_KEY_BIND_ID).type != MG_JSON_ABSENT)
        add_bound_flow(events, event);
    if (phase == 'X' || phase == 'B' || phase == 'E')
        add_slice(events, event);
    else if (phase == 'b' || phase == 'S' || phase == 'e' || phase == 'F')
        add_point(events, &events->slices, event,
                  phase == 'b' || phase == 'S' ? MG_POINT_BEGIN : MG_POINT_END);
    else if (phase == 's' || phase == 't' || phase == 'f')
        add_point(events, &events->flows, event,
                  phase == 's'   ? MG_POINT_BEGIN
                  : phase == 't' ? MG_POINT_STEP
                                 : MG_POINT_END);
    else if (phase == 'C')
        add_counters(events, event);
    else if (phase == 'P' && has_stack(event->record))
        mg_json_events_add_sample(events, event->record);
    else if (!mg_json_profiles_add(&events->profiles, event->record, event->thread, event->time))
        add_instant(events, event);
    if (phase != 'X' && strchr("BEbeSFstfCPiInTpNODRcvV()=", phase) == NULL)
        mg_builder_repair(events->builder, &unknown_phase, 1, event->record->place);
}

static inline bool parse_event(MgJsonEvents *events, const MgJsonRecord *record, JsonEvent *event)
{
    *event = (JsonEvent){record};
    const MgSpan phase = get(event, MG_KEY_PH).text;
    event->phase = phase.length == 1 ? phase.data[0] : '?';
    if (phase.length == 0 ||
        (event->phase != 'M' && !mg_json_record_get_time(record, MG_KEY_TS, &event->time)))
        return false;
    event->lacks_duration =
        event->phase == 'X' &&
        (!mg_json_record_get_time(record, MG_KEY_DUR, &event->duration) || event->duration < 0);
    if (event->lacks_duration)
        event->duration = 0;
    /* uftrace leaves out the id of a main thread. */
    const MgStringId pid = intern(events, get(event, MG_KEY_PID));
    const MgJson tid = get(event, MG_KEY_TID);
    event->process = mg_json_threads_find_process(&events->threads, pid);
    event->thread = mg_json_threads_find(&events->threads, event->process,
                                         tid.type != MG_JSON_ABSENT ? intern(events, tid) : pid);
    return true;
}

static void release_zeros(MgJsonEvents *events)
{
    MgJsonValues arguments = {0};
    for (size_t i = 0; i < events->zeros.held.length; i++) {
        MgJsonZero *zero = events->zeros.held.items[i];
        arguments.length = 0;
        mg_json_record_split_arguments(&zero->record, &arguments);
        JsonEvent event;
        if (mg_json_zeros_is_untimed(&events->zeros, zero->has_length))
            mg_builder_repair(events->builder, &mg_repair_untimed, 1, zero->record.place);
        else if (parse_event(events, &zero->record, &event))
            add_timed(events, &event);
    }
    g_free(arguments.items);
    mg_json_zeros_clear(&events->zeros);
}

/* True if the event is dated 0, and has to wait. */
static bool hold_zero(MgJsonEvents *events, const JsonEvent *event)
{
    if (event->time == 0) {
        mg_json_zeros_hold(&events->zeros, event->record,
                           event->duration > 0 || strchr("BbS", event->phase) != NULL);
        return true;
    }
    /* An end is no evidence: it may be that of a long slice which did begin at 0. */
    if (event->phase != 'E' && event->phase != 'e' && event->phase != 'F')
        mg_json_zeros_note(&events->zeros, event->time, event->time + event->duration);
    if (events->zeros.is_zero_real)
        release_zeros(events);
    return false;
}

void mg_json_events_add(MgJsonEvents *events, const MgJsonRecord *record)
{
    JsonEvent event;
    if (!parse_event(events, record, &event))
        mg_builder_repair(events->builder, &missing_fields, 1, record->place);
    else if (event.phase == 'M')
        mg_json_add_metadata(&events->threads, event.thread, record, events->buffer);
    else if (events->zeros.is_zero_real || !hold_zero(events, &event))
        add_timed(events, &event);
}

void mg_json_events_add_frame(MgJsonEvents *events, MgJson id, const MgJsonRecord *record)
{
    const uint32_t parent =
        mg_json_samples_find_frame(&events->samples, mg_json_record_get(record, MG_KEY_PARENT));
    const uint32_t frame = mg_json_samples_find_frame(&events->samples, id);
    if (frame != MG_NONE)
        events->samples.frames.items[frame] =
            (MgJsonFrame){get_kind(events, record), parent, MG_NONE};
}

void mg_json_events_add_sample(MgJsonEvents *events, const MgJsonRecord *record)
{
    const MgJson pid = mg_json_record_get(record, MG_KEY_PID);
    MgJsonSample sample = {
        .process = pid.type != MG_JSON_ABSENT
                       ? mg_json_threads_find_process(&events->threads, intern(events, pid))
                       : MG_NONE};
    if (!mg_json_record_get_time(record, MG_KEY_TS, &sample.time)) {
        mg_builder_repair(events->builder, &missing_fields, 1, record->place);
        return;
    }
    if (!mg_text_parse_double(mg_json_record_get(record, MG_KEY_WEIGHT).text, &sample.weight))
        sample.weight = 1;
    sample.tid = intern(events, mg_json_record_get(record, MG_KEY_TID));
    sample.frame = mg_json_samples_find_stack(&events->samples, record, events->buffer);
    sample.name = get_kind(events, record);
    mg_vector_push(&events->samples.samples, sample);
    if (sample.time != 0)
        mg_json_zeros_note(&events->zeros, sample.time, sample.time);
}

void mg_json_events_note_overwriting(MgJsonEvents *events)
{
    mg_builder_add_gap(events->builder, (MgGap){-MG_TIME_MAX, -MG_TIME_MAX, events->threads.root});
}

void mg_json_events_finish(MgJsonEvents *events)
{
    g_return_if_fail(events != NULL);
    release_zeros(events);
    const MgTime last_sample = mg_json_profiles_finish(&events->profiles);
    /* First, since joining copies the fields that wait for their stacks. */
    mg_json_samples_finish(&events->samples, &events->zeros);
    mg_json_join_slices(&events->slices, events->builder, MAX(events->last_time, last_sample));
    mg_json_join_flows(&events->flows, events->builder);
    mg_json_threads_finish(&events->threads);
}

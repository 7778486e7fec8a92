#include "import/perfetto/mg-perfetto-events.h"

#include "import/perfetto/mg-perfetto-arguments.h"
#include "import/perfetto/mg-perfetto-flows.h"

#include <math.h>

enum {
    DELTA_US = 1,
    CATEGORY_IDS = 3,
    ARGUMENT,
    TASK,
    LEGACY,
    TYPE = 9,
    NAME_ID,
    TRACK,
    COUNTER_VALUES,
    ABSOLUTE_US = 16,
    LOG_MESSAGE = 21,
    CATEGORY,
    NAME,
    VALUE = 30,
    COUNTERS,
    LOCATION_ID = 34,
    OLD_FLOWS = 36,
    OLD_LAST_FLOWS = 42,
    REAL_VALUE = 44,
    REAL_COUNTERS,
    REAL_COUNTER_VALUES,
    FLOWS,
    LAST_FLOWS,
    STACK_ID = 56,
};
enum {
    LEGACY_NAME_ID = 1,
    LEGACY_PHASE,
    LEGACY_DURATION,
    LEGACY_CPU_DURATION,
    LEGACY_ID = 6,
    LEGACY_BIND_ID = 8,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID,
    LEGACY_BINDS_TO_ENCLOSING,
    LEGACY_FLOW,
    LEGACY_PID = 18,
    LEGACY_TID,
    N_LEGACY_FIELDS,
};
enum {
    TASK_POSTED_FROM = 1,
    LOG_BODY = 2,
    FLOW_IN = 1,
    FLOW_OUT = 2
};

/* The lists that an event may hold. */
enum {
    OWN_COUNTERS,
    OWN_VALUES,
    OWN_REAL_COUNTERS,
    OWN_REAL_VALUES,
    OWN_FLOWS,
    OWN_LAST_FLOWS,
    N_LISTS
};

struct MgPerfettoEvents {
    MgPerfettoPacket *packet;
    MgPerfettoTracks *tracks;
    MgStringId slice_track;
    MgStringId event_track;
    MgStringId category_field;
    MgStringId cpu_field;
    MgPerfettoIds lists[N_LISTS];
    MgJsonPoints named_slices; /* of tracks that are resources */
    MgJsonPoints other_slices;
    MgJsonPoints flows;
    MgJsonPoints legacy_flows;
};

typedef struct {
    char phase; /* as in JSON, or '=' for a new state */
    MgKindId name;
    MgStringId category;
    bool has_track;
    uint64_t track;
    double value;
    double cpu_time;
    MgProtoField legacy;
} TrackEvent;

MgPerfettoEvents *mg_perfetto_events_new(MgPerfettoTracks *tracks)
{
    MgPerfettoPacket *packet = tracks->packet;
    MgPerfettoEvents *events = g_new(MgPerfettoEvents, 1);
    *events = (MgPerfettoEvents){packet,
                                 tracks,
                                 mg_perfetto_name(packet, "Slices"),
                                 mg_perfetto_name(packet, "Events"),
                                 mg_perfetto_name(packet, "cat"),
                                 mg_perfetto_name(packet, MG_CPU_FIELD)};
    return events;
}

void mg_perfetto_events_free(MgPerfettoEvents *events)
{
    for (int i = 0; i < N_LISTS; i++)
        g_free(events->lists[i].items);
    g_free(events->named_slices.items);
    g_free(events->other_slices.items);
    g_free(events->flows.items);
    g_free(events->legacy_flows.items);
    g_free(events);
}

static void add_interned(MgPerfettoPacket *packet, const char *name, MgInternedTable table,
                         uint64_t id)
{
    const uint32_t value = mg_perfetto_look_up(packet, table, id);
    if (value != MG_NONE)
        mg_builder_add_field(packet->builder, mg_perfetto_name(packet, name),
                             table == MG_INTERNED_STACK ? MG_FIELD_STACK : MG_FIELD_TEXT,
                             (MgFieldValue){.text = value});
}

static void add_category(MgPerfettoPacket *packet, TrackEvent *event, MgStringId category)
{
    if (event->category != MG_NONE && category != MG_NONE) {
        g_string_printf(packet->buffer, "%.200s,%.200s",
                        mg_builder_get_string(packet->builder, event->category),
                        mg_builder_get_string(packet->builder, category));
        category = mg_perfetto_name(packet, packet->buffer->str);
    }
    event->category = category;
}

static void set_microseconds(MgPerfettoPacket *packet, uint64_t microseconds)
{
    packet->has_time = mg_perfetto_clocks_convert(&packet->clocks, 0, MG_PERFETTO_MONOTONIC,
                                                  microseconds * 1000, &packet->time);
}

static void read_rare_field(MgPerfettoEvents *events, TrackEvent *event, MgProtoField field)
{
    MgPerfettoPacket *packet = events->packet;
    switch (field.number) {
    case DELTA_US:
        set_microseconds(packet, packet->sequence->microseconds += field.value);
        break;
    case ABSOLUTE_US:
        set_microseconds(packet, field.value);
        break;
    case CATEGORY:
        add_category(packet, event, mg_builder_intern(packet->builder, field.bytes));
        break;
    case TASK:
        add_interned(packet, "posted_from", MG_INTERNED_SOURCE_LOCATION,
                     mg_proto_find(field.bytes, TASK_POSTED_FROM).value);
        break;
    case LOCATION_ID:
        add_interned(packet, "source", MG_INTERNED_SOURCE_LOCATION, field.value);
        break;
    case LOG_MESSAGE:
        add_interned(packet, "message", MG_INTERNED_LOG_MESSAGE,
                     mg_proto_find(field.bytes, LOG_BODY).value);
        break;
    case STACK_ID:
        add_interned(packet, MG_STACK_FIELD, MG_INTERNED_STACK, field.value);
        break;
    case LEGACY:
        event->legacy = field;
        break;
    case VALUE:
    case REAL_VALUE:
        event->value =
            field.number == VALUE ? (double)(int64_t)field.value : mg_proto_get_double(field);
        break;
    case COUNTERS:
    case REAL_COUNTERS:
        mg_perfetto_ids_append(
            &events->lists[field.number == COUNTERS ? OWN_COUNTERS : OWN_REAL_COUNTERS], field,
            MG_PROTO_VARINT);
        break;
    case REAL_COUNTER_VALUES:
        mg_perfetto_ids_append(&events->lists[OWN_REAL_VALUES], field, MG_PROTO_FIXED64);
        break;
    case FLOWS:
    case OLD_FLOWS:
    case LAST_FLOWS:
    case OLD_LAST_FLOWS:
        mg_perfetto_ids_append(
            &events->lists[field.number == FLOWS || field.number == OLD_FLOWS ? OWN_FLOWS
                                                                              : OWN_LAST_FLOWS],
            field, field.number >= FLOWS ? MG_PROTO_FIXED64 : MG_PROTO_VARINT);
        break;
    default:
        if (field.wire == MG_PROTO_BYTES)
            mg_perfetto_count_unread(packet, "typed arguments");
    }
}

/* Its arguments go to the builder as they come. */
static TrackEvent read_event(MgPerfettoEvents *events, MgSpan bytes)
{
    MgPerfettoPacket *packet = events->packet;
    TrackEvent event = {'i', MG_NONE, MG_NONE, .cpu_time = NAN};
    for (int i = 0; i < N_LISTS; i++)
        events->lists[i].length = 0;
    MgProtoCursor cursor = mg_proto_open(bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == TYPE) {
            event.phase = "iBEiC="[field.value < 6 ? field.value : 0];
        } else if (field.number == NAME_ID) {
            event.name = mg_perfetto_look_up(packet, MG_INTERNED_EVENT_NAME, field.value);
        } else if (field.number == NAME) {
            event.name = mg_builder_intern_kind(packet->builder, field.bytes);
        } else if (field.number == TRACK) {
            event.has_track = true;
            event.track = field.value;
        } else if (field.number == CATEGORY_IDS) {
            MgProtoList list = mg_proto_open_list(field, MG_PROTO_VARINT);
            for (uint64_t id = 0; mg_proto_next_number(&list, &id);)
                add_category(packet, &event, mg_perfetto_look_up(packet, MG_INTERNED_CATEGORY, id));
        } else if (field.number == ARGUMENT) {
            mg_perfetto_add_argument(packet, field.bytes);
        } else if (field.number == COUNTER_VALUES) {
            mg_perfetto_ids_append(&events->lists[OWN_VALUES], field, MG_PROTO_VARINT);
        } else {
            read_rare_field(events, &event, field);
        }
    }
    return event;
}

static void add_extra_counters(MgPerfettoEvents *events, TrackEvent *event, bool are_real)
{
    const MgPerfettoSequence *sequence = events->packet->sequence;
    const MgPerfettoIds *values = &events->lists[are_real ? OWN_REAL_VALUES : OWN_VALUES];
    const MgPerfettoIds *uuids = &events->lists[are_real ? OWN_REAL_COUNTERS : OWN_COUNTERS];
    if (uuids->length == 0)
        uuids = are_real ? &sequence->real_counters : &sequence->counters;
    for (size_t i = 0; i < values->length; i++) {
        if (i >= uuids->length) {
            mg_perfetto_count_unread(events->packet, "extra_counter_values");
            continue;
        }
        MgPerfettoTrack *track = mg_perfetto_tracks_find(events->tracks, uuids->items[i]);
        const double value = mg_perfetto_tracks_count(
            events->tracks, track,
            are_real ? mg_proto_get_double((MgProtoField){0, MG_PROTO_FIXED64, values->items[i]})
                     : (double)(int64_t)values->items[i]);
        event->cpu_time = track->is_thread_time ? value : event->cpu_time;
    }
}

static MgPerfettoTrack *find_track(MgPerfettoEvents *events, const TrackEvent *event,
                                   const uint64_t *legacy)
{
    const MgPerfettoSequence *sequence = events->packet->sequence;
    if (legacy[LEGACY_TID] != 0 && !event->has_track)
        return mg_perfetto_tracks_find_thread(
            events->tracks, mg_perfetto_find_thread(events->packet, (int32_t)legacy[LEGACY_PID],
                                                    (int32_t)legacy[LEGACY_TID]));
    if (!event->has_track && sequence->track == 0 && sequence->thread != MG_NONE)
        return mg_perfetto_tracks_find_thread(events->tracks, sequence->thread);
    return mg_perfetto_tracks_find(events->tracks,
                                   event->has_track ? event->track : sequence->track);
}

/* A thread's own clock, read at both ends of a slice, gives its time on a CPU. */
static void add_cpu_time(MgPerfettoEvents *events, const TrackEvent *event, MgPerfettoTrack *track)
{
    if (event->phase == 'B' && (!isnan(event->cpu_time) || track->cpu_starts.length > 0)) {
        mg_vector_push(&track->cpu_starts, event->cpu_time);
    } else if (event->phase == 'E' && track->cpu_starts.length > 0) {
        const double spent = event->cpu_time - track->cpu_starts.items[--track->cpu_starts.length];
        if (spent >= 0 && spent < (double)MG_TIME_MAX)
            mg_builder_add_integer(events->packet->builder, events->cpu_field, (int64_t)spent);
    }
}

/* Tracks that are merged may overlap, so their slices are paired track by track at the end. */
static void add_slice(MgPerfettoEvents *events, const TrackEvent *event, MgPerfettoTrack *track,
                      MgJsonPoint *point)
{
    MgBuilder *builder = events->packet->builder;
    const bool has_own_lane =
        track->thread != MG_NONE || track->was_used_early || event->phase == '=';
    if (!has_own_lane) {
        point->id = track->uuid;
        point->sort = event->phase == 'B' ? MG_POINT_BEGIN : MG_POINT_END;
        mg_builder_cover(builder, point->time);
        mg_vector_push(track->name != MG_NONE && track->pid == MG_NO_TID ? &events->named_slices
                                                                         : &events->other_slices,
                       *point);
        return;
    }
    if (track->slices == MG_NONE)
        track->slices =
            mg_builder_get_lane(builder, MG_RECORD_STATE, point->resource, events->slice_track);
    if (event->phase == 'B')
        mg_builder_push_state(builder, track->slices, point->time, point->kind, point->fields);
    else if (event->phase == 'E')
        mg_builder_end_state(builder, track->slices, point->time, MG_NONE, point->fields);
    else if (event->name != MG_NONE)
        mg_builder_set_state(builder, track->slices, point->time, point->kind, point->fields);
    else
        mg_builder_reset_states(builder, track->slices, point->time);
}

static void add_flows(MgPerfettoEvents *events, char phase, MgJsonPoint point,
                      const uint64_t *legacy)
{
    point.fields = MG_NO_FIELDS;
    point.binding = phase == 'B' || phase == 'X' ? MG_BIND_BEGINNING
                    : phase == 'E'               ? MG_BIND_ENDING
                                                 : MG_BIND_ENCLOSING;
    for (int list = OWN_FLOWS; list <= OWN_LAST_FLOWS; list++) {
        point.sort = list == OWN_FLOWS ? MG_POINT_STEP : MG_POINT_END;
        for (size_t i = 0; i < events->lists[list].length; i++) {
            point.id = events->lists[list].items[i];
            mg_vector_push(&events->flows, point);
        }
    }
    if (legacy[LEGACY_FLOW] == 0)
        return;
    point.id = legacy[LEGACY_BIND_ID];
    point.sort = legacy[LEGACY_FLOW] == FLOW_IN    ? MG_POINT_END
                 : legacy[LEGACY_FLOW] == FLOW_OUT ? MG_POINT_BEGIN
                                                   : MG_POINT_STEP;
    mg_vector_push(&events->legacy_flows, point);
}

/* An asynchronous slice or a flow, of those that JSON has. */
static void add_legacy_point(MgPerfettoEvents *events, const TrackEvent *event,
                             const MgPerfettoTrack *track, MgJsonPoint point,
                             const uint64_t *legacy)
{
    const bool is_local = legacy[LEGACY_LOCAL_ID] != 0 && track->thread != MG_NONE;
    const int64_t pid = is_local ? events->packet->tasks->threads.items[track->thread].pid : 0;
    point.id = (legacy[LEGACY_ID] ^ legacy[LEGACY_LOCAL_ID] ^ legacy[LEGACY_GLOBAL_ID]) +
               mg_pair_key((uint32_t)pid, event->category) * UINT64_C(0x9E3779B97F4A7C15);
    point.is_named = event->name != MG_NONE;
    point.sort = strchr("bSs", event->phase) != NULL ? MG_POINT_BEGIN
                 : event->phase == 't'               ? MG_POINT_STEP
                                                     : MG_POINT_END;
    if (event->phase == 'f' && legacy[LEGACY_BINDS_TO_ENCLOSING] == 0)
        point.binding = MG_BIND_NEXT;
    mg_builder_cover(events->packet->builder, point.time);
    mg_vector_push(
        strchr("stf", event->phase) != NULL ? &events->legacy_flows : &events->other_slices, point);
}

static void read_legacy(MgPerfettoEvents *events, TrackEvent *event, uint64_t *legacy)
{
    MgPerfettoPacket *packet = events->packet;
    MgProtoCursor cursor = mg_proto_open(event->legacy.bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);)
        legacy[field.number < N_LEGACY_FIELDS ? field.number : 0] = field.value;
    const char phase = (char)(legacy[LEGACY_PHASE] & 0x7F);
    if (phase != '\0' && event->phase == 'i' && strchr("BEXbeSFstf", phase) != NULL)
        event->phase = phase;
    if (legacy[LEGACY_NAME_ID] != 0)
        event->name = mg_perfetto_look_up(packet, MG_INTERNED_EVENT_NAME, legacy[LEGACY_NAME_ID]);
    if (legacy[LEGACY_CPU_DURATION] != 0)
        mg_builder_add_integer(packet->builder, events->cpu_field,
                               (int64_t)(legacy[LEGACY_CPU_DURATION] * 1000));
}

static void add_event(MgPerfettoEvents *events, TrackEvent *event, const uint64_t *legacy)
{
    MgBuilder *builder = events->packet->builder;
    MgPerfettoTrack *track = find_track(events, event, legacy);
    const char phase = event->phase;
    if (phase == 'C') {
        mg_builder_take_fields(builder);
        mg_perfetto_tracks_count(events->tracks, track, event->value);
        return;
    }
    if (event->category != MG_NONE && phase != 'E')
        mg_builder_add_field(builder, events->category_field, MG_FIELD_TEXT,
                             (MgFieldValue){.text = event->category});
    if (track->thread != MG_NONE)
        add_cpu_time(events, event, track);
    const bool has_flows = events->lists[OWN_FLOWS].length > 0 ||
                           events->lists[OWN_LAST_FLOWS].length > 0 || legacy[LEGACY_FLOW] != 0;
    MgJsonPoint point = {.time = events->packet->time,
                         .fields = mg_builder_take_fields(builder),
                         .resource = mg_perfetto_tracks_get_resource(events->tracks, track)};
    if (event->name != MG_NONE || phase != 'E' || has_flows)
        point.kind = event->name != MG_NONE ? event->name
                                            : mg_builder_intern_kind(builder, mg_span("[unnamed]"));
    if (has_flows)
        add_flows(events, phase, point, legacy);
    if (phase == 'B' || phase == 'E' || phase == '=')
        add_slice(events, event, track, &point);
    else if (phase == 'i')
        mg_builder_add_event(
            builder,
            mg_builder_get_lane(builder, MG_RECORD_EVENT, point.resource, events->event_track),
            point.time, point.kind, point.fields);
    else if (phase == 'X')
        mg_builder_add_state(
            builder,
            mg_builder_get_lane(builder, MG_RECORD_STATE, point.resource, events->slice_track),
            point.time,
            point.time + 1000 * CLAMP((int64_t)legacy[LEGACY_DURATION], 0, MG_TIME_MAX / 1000),
            point.kind, point.fields);
    else
        add_legacy_point(events, event, track, point, legacy);
}

void mg_perfetto_events_add(MgPerfettoEvents *events, MgSpan bytes)
{
    static const uint64_t no_legacy[N_LEGACY_FIELDS];
    TrackEvent event = read_event(events, bytes);
    events->packet->n_records++;
    if (!mg_perfetto_check_time(events->packet)) {
        mg_builder_take_fields(events->packet->builder);
        return;
    }
    add_extra_counters(events, &event, false);
    add_extra_counters(events, &event, true);
    if (event.legacy.number == 0) {
        add_event(events, &event, no_legacy);
        return;
    }
    uint64_t legacy[N_LEGACY_FIELDS] = {0};
    read_legacy(events, &event, legacy);
    add_event(events, &event, legacy);
}

void mg_perfetto_events_finish(MgPerfettoEvents *events, MgTime last_time)
{
    MgBuilder *builder = events->packet->builder;
    mg_json_join_slices_on(&events->named_slices, builder, events->slice_track, last_time);
    mg_json_join_slices(&events->other_slices, builder, last_time);
    mg_perfetto_join_flows(&events->flows, builder);
    mg_json_join_flows(&events->legacy_flows, builder);
}

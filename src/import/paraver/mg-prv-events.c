#include "import/paraver/mg-prv-events.h"

#include "derive/mg-calls.h"

#include <inttypes.h>

/* Extrae's types. A stack has one for each level, innermost first. */
#define N_LEVELS 100
#define FIRST_SAMPLED_FUNCTION 30000000
#define FIRST_SAMPLED_LINE 30000100
#define FIRST_PRESET_COUNTER 42000000
#define FIRST_NATIVE_COUNTER 44000000
#define N_COUNTERS 1000000
#define FIRST_COLLECTIVE_DETAIL 50100001 /* in the order of MgPrvMarkSort */
#define PARALLEL_FUNCTION 60000018
#define USER_FUNCTION 60000019
#define FIRST_CALLER 70000001
#define FIRST_CALLER_LINE 80000001

/* A thread's counters are searched one by one. Any further ones stay point events. */
#define MAX_COUNTERS 256

typedef struct {
    uint64_t type;
    uint64_t value;
} EventPair;

struct MgPrvEvents {
    MgBuilder *builder;
    const MgPrvLabels *labels;
    MG_VECTOR(EventPair) pairs; /* of the record being read */
    MgIntMap kind_by_type;
    MgIntMap kind_by_pair;
    MgStringId track;
    MgStringId function_track;
    MgStringId value_field;
    MgStringId mark_fields[MG_PRV_N_MARKS];
};

MgPrvEvents *mg_prv_events_new(MgBuilder *builder, const MgPrvLabels *labels)
{
    static const char *const fields[MG_PRV_N_MARKS] = {
        "", "sent_bytes", "received_bytes", "is_root", "communicator", MG_STACK_FIELD, "line"};
    MgPrvEvents *events = g_new(MgPrvEvents, 1);
    *events =
        (MgPrvEvents){builder, labels, .track = mg_builder_intern(builder, mg_span("Events"))};
    events->function_track = mg_builder_intern(builder, mg_span(MG_FUNCTION_TRACK));
    events->value_field = mg_builder_intern(builder, mg_span("value"));
    for (int i = 0; i < MG_PRV_N_MARKS; i++)
        events->mark_fields[i] = mg_builder_intern(builder, mg_span(fields[i]));
    return events;
}

void mg_prv_events_free(MgPrvEvents *events)
{
    g_free(events->pairs.items);
    mg_int_map_clear(&events->kind_by_type);
    mg_int_map_clear(&events->kind_by_pair);
    g_free(events);
}

static char *dup_type_name(const MgPrvEvents *events, uint64_t type)
{
    const char *label = mg_prv_labels_get(events->labels, MG_PRV_EVENT_TYPE, type);
    return label != NULL ? g_strdup(label) : g_strdup_printf("Event %" PRIu64, type);
}

static MgKindId get_type_kind(MgPrvEvents *events, uint64_t type)
{
    MgKindId kind = mg_int_map_get(&events->kind_by_type, type);
    if (kind == MG_NONE) {
        g_autofree char *name = dup_type_name(events, type);
        kind = mg_builder_intern_kind(events->builder, mg_span(name));
        mg_int_map_set(&events->kind_by_type, type, kind);
    }
    return kind;
}

/* Extrae shortens a long name, and gives the whole after it: "__mpi_ro..mal_init [whole]". */
static MgSpan get_whole_name(MgSpan label)
{
    const char *bracket = mg_span_ends_with(label, "]") ? mg_span_find(label, " [") : NULL;
    return bracket != NULL && mg_span_contains(mg_span_between(label.data, bracket), "..")
               ? mg_span_between(bracket + strlen(" ["), mg_span_end(label) - 1)
               : label;
}

/* The call or function that a value stands for. */
static MgKindId get_function(MgPrvEvents *events, EventPair pair)
{
    const bool has_key = pair.value <= UINT32_MAX;
    const uint64_t key = mg_pair_key((uint32_t)pair.type, (uint32_t)pair.value);
    MgKindId kind = has_key ? mg_int_map_get(&events->kind_by_pair, key) : MG_NONE;
    if (kind != MG_NONE)
        return kind;
    const char *label = mg_prv_labels_get_value(events->labels, pair.type, pair.value);
    g_autofree char *numbered = g_strdup_printf(
        "%s%" PRIu64, mg_prv_is_mpi_type(pair.type) ? "MPI_call_" : "function ", pair.value);
    kind = mg_builder_intern_kind(events->builder,
                                  get_whole_name(mg_span(label != NULL ? label : numbered)));
    if (has_key)
        mg_int_map_set(&events->kind_by_pair, key, kind);
    return kind;
}

static void add_event(const MgPrvEvents *events, const MgPrvThread *thread, MgTime time,
                      MgKindId kind)
{
    MgBuilder *builder = events->builder;
    const MgLaneId lane =
        mg_builder_get_lane(builder, MG_RECORD_EVENT, thread->resource, events->track);
    mg_builder_add_event(builder, lane, time, kind, mg_builder_take_fields(builder));
}

static void add_point(MgPrvEvents *events, const MgPrvThread *thread, MgTime time, EventPair pair)
{
    const char *label = mg_prv_labels_get_value(events->labels, pair.type, pair.value);
    if (label != NULL)
        mg_builder_add_text(events->builder, events->value_field, mg_span(label));
    else
        mg_builder_add_integer(events->builder, events->value_field, (int64_t)pair.value);
    add_event(events, thread, time, get_type_kind(events, pair.type));
}

static void add_function_edge(MgPrvEvents *events, const MgPrvThread *thread, MgTime time,
                              EventPair pair)
{
    MgBuilder *builder = events->builder;
    mg_builder_set_track_role(builder, events->function_track, MG_TRACK_ASIDE);
    const MgLaneId lane =
        mg_builder_get_lane(builder, MG_RECORD_STATE, thread->resource, events->function_track);
    if (pair.value != 0)
        mg_builder_push_state(builder, lane, time, get_function(events, pair), MG_NO_FIELDS);
    else
        mg_builder_pop_state(builder, lane, time);
}

/* Each reading of a counter is its growth since the one before. */
static bool add_to_counter(MgPrvThread *thread, EventPair pair)
{
    if (pair.type - FIRST_PRESET_COUNTER >= N_COUNTERS &&
        pair.type - FIRST_NATIVE_COUNTER >= N_COUNTERS)
        return false;
    for (size_t i = 0; i < thread->counters.length; i++) {
        MgPrvCounter *counter = &thread->counters.items[i];
        if (counter->type == pair.type) {
            counter->sum += MIN(pair.value, UINT64_MAX - counter->sum);
            return true;
        }
    }
    if (thread->counters.length == MAX_COUNTERS)
        return false;
    mg_vector_push(&thread->counters, (MgPrvCounter){pair.type, pair.value});
    return true;
}

static void add_mark(MgPrvThread *thread, MgTime time, MgPrvMarkSort sort, uint64_t type,
                     uint64_t value)
{
    mg_vector_push(&thread->marks, (MgPrvMark){time, value, sort, (uint32_t)type});
}

/* The stack that the record spells with the types from `first_type` on. */
static MgStackId make_stack(MgPrvEvents *events, uint64_t first_type, MgKindId *innermost)
{
    uint64_t values[N_LEVELS] = {0};
    size_t depth = 0;
    for (size_t i = 0; i < events->pairs.length; i++) {
        const uint64_t level = events->pairs.items[i].type - first_type;
        if (level < N_LEVELS) {
            values[level] = events->pairs.items[i].value;
            depth = MAX(depth, level + 1);
        }
    }
    MgStackId stack = MG_NONE;
    while (depth-- > 0) {
        if (values[depth] == 0)
            continue;
        *innermost = get_function(events, (EventPair){first_type + depth, values[depth]});
        stack = mg_builder_intern_stack(events->builder, stack, *innermost);
    }
    return stack;
}

static void add_pair(MgPrvEvents *events, MgPrvThread *thread, MgTime time, EventPair pair)
{
    const uint64_t detail = pair.type - FIRST_COLLECTIVE_DETAIL;
    const char *line = pair.type == FIRST_CALLER_LINE
                           ? mg_prv_labels_get_value(events->labels, pair.type, pair.value)
                           : NULL;
    if (mg_prv_is_mpi_type(pair.type))
        add_mark(thread, time, MG_PRV_EDGE, pair.type,
                 pair.value != 0 ? get_function(events, pair) : MG_NONE);
    else if (detail <= MG_PRV_COMMUNICATOR - MG_PRV_SENT_BYTES)
        add_mark(thread, time, (MgPrvMarkSort)(MG_PRV_SENT_BYTES + detail), pair.type, pair.value);
    else if (line != NULL)
        add_mark(thread, time, MG_PRV_CALLER_LINE, pair.type,
                 mg_builder_intern(events->builder, mg_span(line)));
    else if (pair.type == USER_FUNCTION || pair.type == PARALLEL_FUNCTION)
        add_function_edge(events, thread, time, pair);
    /* The other lines only say where in a stack's functions it was. */
    else if (pair.type - FIRST_CALLER_LINE >= N_LEVELS &&
             pair.type - FIRST_SAMPLED_LINE >= N_LEVELS && !add_to_counter(thread, pair))
        add_point(events, thread, time, pair);
}

bool mg_prv_events_add(MgPrvEvents *events, MgPrvThread *thread, MgTime time, MgSpan pairs)
{
    events->pairs.length = 0;
    do {
        EventPair pair;
        if (!mg_prv_cut_field(&pairs, &pair.type) || !mg_prv_cut_field(&pairs, &pair.value))
            return false;
        mg_vector_push(&events->pairs, pair);
    } while (pairs.length > 0);

    bool has_callers = false;
    bool has_sample = false;
    for (size_t i = 0; i < events->pairs.length; i++) {
        const EventPair pair = events->pairs.items[i];
        if (pair.type - FIRST_CALLER < N_LEVELS)
            has_callers = true;
        else if (pair.type - FIRST_SAMPLED_FUNCTION < N_LEVELS)
            has_sample = true;
        else
            add_pair(events, thread, time, pair);
    }
    MgKindId function = 0;
    MgStackId stack = has_callers ? make_stack(events, FIRST_CALLER, &function) : MG_NONE;
    if (stack != MG_NONE)
        add_mark(thread, time, MG_PRV_CALLERS, FIRST_CALLER, stack);
    stack = has_sample ? make_stack(events, FIRST_SAMPLED_FUNCTION, &function) : MG_NONE;
    if (stack != MG_NONE)
        mg_builder_add_sample(events->builder, thread->resource, time, function, stack, 1);
    return true;
}

void mg_prv_events_add_field(MgPrvEvents *events, const MgPrvMark *mark)
{
    const MgStringId name = events->mark_fields[mark->sort];
    if (mark->sort == MG_PRV_CALLERS)
        mg_builder_add_field(events->builder, name, MG_FIELD_STACK,
                             (MgFieldValue){.stack = (MgStackId)mark->value});
    else if (mark->sort == MG_PRV_CALLER_LINE)
        mg_builder_add_field(events->builder, name, MG_FIELD_TEXT,
                             (MgFieldValue){.text = (MgStringId)mark->value});
    else
        mg_builder_add_integer(events->builder, name, (int64_t)mark->value);
}

void mg_prv_events_add_mark(MgPrvEvents *events, const MgPrvThread *thread, const MgPrvMark *mark)
{
    mg_prv_events_add_field(events, mark);
    add_event(events, thread, mark->time, get_type_kind(events, mark->type));
}

void mg_prv_events_end_thread(MgPrvEvents *events, const MgPrvThread *thread)
{
    MgBuilder *builder = events->builder;
    mg_builder_stop_lane(
        builder,
        mg_builder_get_lane(builder, MG_RECORD_STATE, thread->resource, events->function_track),
        thread->last_time);
    for (size_t i = 0; i < thread->counters.length; i++) {
        const MgPrvCounter *counter = &thread->counters.items[i];
        g_autofree char *label = dup_type_name(events, counter->type);
        mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(label)),
                             counter->sum <= INT64_MAX ? MG_FIELD_INTEGER : MG_FIELD_UNSIGNED,
                             (MgFieldValue){.bits = counter->sum});
    }
    if (thread->counters.length > 0)
        add_event(events, thread, thread->last_time,
                  mg_builder_intern_kind(builder, mg_span("Hardware counters")));
}

#include "derive/mg-system-calls.h"

#include "base/mg-text.h"
#include "derive/mg-kernel.h"
#include "derive/mg-vocabulary.h"
#include "trace/mg-item.h"

/* uftrace shows a thread's time off the CPU as calls of these names. */
#define SCHEDULED_OUT "linux:schedule"
#define PREEMPTED "linux:schedule (pre-empted)"

typedef struct {
    MgKernelEvent event;
    MgStringId call; /* MG_NONE until known, or if only a number tells */
    bool is_stall;
    MgStallSort stall;
} CallKind;

typedef struct {
    MgSystemCalls *calls;
    const MgTrace *trace;
    CallKind *meanings; /* by kind */
    MgIntMap names_by_number;
    MgStringId number_field;
    MgStringId result_field;
} CallReader;

MgCallSource mg_trace_find_call_source(const MgTrace *trace)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    for (uint32_t i = 0; i < states->n_lanes; i++) {
        if (states->lanes[i].track == mg_trace_find_string(trace, MG_STRACE_TRACK))
            return MG_CALLS_FROM_STRACE;
    }
    const bool is_kernel = mg_kernel_was_traced(trace);
    MgCallSource source = MG_CALLS_NONE;
    for (MgKindId kind = 0; kind < mg_strings_count(&trace->kinds) && states->n_rows > 0; kind++) {
        const char *name = mg_strings_get(&trace->kinds, kind);
        if (is_kernel && mg_kernel_classify(mg_span(name), &(MgSpan){0}) == MG_KERNEL_CALL_ENTRY)
            return MG_CALLS_FROM_KERNEL;
        if (source == MG_CALLS_NONE && mg_call_classify(name) != MG_CLASS_OTHER)
            source = MG_CALLS_OF_LIBRARIES;
    }
    return source;
}

static CallKind read_meaning(MgSystemCalls *calls, const char *name)
{
    MgSpan call;
    CallKind meaning = {mg_kernel_classify(mg_span(name), &call), MG_NONE};
    if (call.length > 0 && calls->source == MG_CALLS_FROM_KERNEL)
        meaning.call = mg_strings_intern(&calls->names, call);
    meaning.is_stall = mg_kernel_is_off_cpu(name) || g_str_has_prefix(name, SCHEDULED_OUT);
    meaning.stall = strcmp(name, MG_KIND_BLOCKED) == 0 || strcmp(name, SCHEDULED_OUT) == 0
                        ? MG_STALL_BLOCKED
                    : strcmp(name, MG_KIND_RUNNABLE) == 0 || strcmp(name, PREEMPTED) == 0
                        ? MG_STALL_RUNNABLE
                        : MG_STALL_INTERRUPTED;
    return meaning;
}

static MgStringId name_by_number(CallReader *reader, MgFieldsId fields)
{
    int64_t number = -1;
    mg_fields_find_integer(reader->trace, fields, reader->number_field, &number);
    MgStringId name = mg_int_map_get(&reader->names_by_number, (uint64_t)number);
    if (name == MG_NONE) {
        g_autofree char *text = mg_kernel_dup_call_name(number);
        name = mg_strings_intern(&reader->calls->names, mg_span(text));
        mg_int_map_set(&reader->names_by_number, (uint64_t)number, name);
    }
    return name;
}

/* An exit without its entry is kept if it yielded something, as an accept that was under way when
 * the trace began. */
static void read_kernel_calls(CallReader *reader, const MgLane *lane)
{
    MgSystemCalls *calls = reader->calls;
    const MgRecords *events = &reader->trace->records[MG_RECORD_EVENT];
    bool is_open = false;
    for (MgRow row = lane->first_row; row < lane->end_row; row++) {
        const CallKind meaning = reader->meanings[events->kind[row]];
        const MgTime time = events->start[row];
        const bool is_entry = meaning.event == MG_KERNEL_CALL_ENTRY;
        if (is_open && !is_entry)
            mg_vector_last(&calls->list).end = time;
        if (!is_entry && meaning.event != MG_KERNEL_CALL_EXIT)
            continue;
        const MgFieldsId fields = mg_records_get_fields(events, row);
        int64_t result = 0;
        const bool is_stray =
            !is_entry && (!is_open || (meaning.call != MG_NONE &&
                                       meaning.call != mg_vector_last(&calls->list).name));
        if (is_stray)
            mg_fields_find_integer(reader->trace, fields, reader->result_field, &result);
        if (is_entry || result > 0) {
            const MgStringId name =
                meaning.call != MG_NONE ? meaning.call : name_by_number(reader, fields);
            mg_vector_push(&calls->list,
                           (MgSystemCall){time, time, name, is_entry ? fields : MG_NO_FIELDS});
        }
        if (!is_entry && (!is_stray || result > 0))
            mg_vector_last(&calls->list).exit_fields = fields;
        is_open = is_entry;
    }
}

/* The calls are the states that hold no other, except stalls. */
static void read_states(CallReader *reader, MgCaller *caller, const MgLane *lane, bool has_calls)
{
    MgSystemCalls *calls = reader->calls;
    const MgRecords *states = &reader->trace->records[MG_RECORD_STATE];
    MgTime called_until = 0;
    MgTime stalled_until = 0;
    for (MgRow row = lane->first_row; row < lane->end_row; row++) {
        CallKind *meaning = &reader->meanings[states->kind[row]];
        if (meaning->is_stall && states->start[row] >= stalled_until) {
            stalled_until = states->end[row];
            caller->knows_stalls |= has_calls;
            mg_vector_push(&calls->stalls, (MgStall){states->start[row], stalled_until,
                                                     meaning->stall, MG_NONE, MG_NONE});
        }
        if (meaning->is_stall || !has_calls)
            continue;
        MgRow next = row + 1;
        while (next < lane->end_row && reader->meanings[states->kind[next]].is_stall)
            next++;
        if (calls->source == MG_CALLS_OF_LIBRARIES && next < lane->end_row &&
            states->depth[next] > states->depth[row])
            continue;
        if (meaning->call == MG_NONE)
            meaning->call = mg_strings_intern(
                &calls->names, mg_strings_get_span(&reader->trace->kinds, states->kind[row]));
        const MgTime start = MAX(states->start[row], called_until);
        const MgFieldsId fields = mg_records_get_fields(states, row);
        called_until = MAX(start, states->end[row]);
        mg_vector_push(&calls->list,
                       (MgSystemCall){start, called_until, meaning->call, fields, fields});
    }
}

/* Undoes mg_task_dup_label(). */
static int64_t split_label(const char *label, MgSpan *name)
{
    *name = mg_span(label);
    const char *space = mg_span_find_last(*name, " ");
    MgSpan number = mg_span(space != NULL ? space + 1 : "");
    if (mg_span_ends_with(number, ")") && mg_span_take(&number, "("))
        number.length--;
    int64_t id = -1;
    if (!mg_text_parse_integer(number, &id))
        return -1;
    *name = mg_span_between(label, space);
    return id;
}

static MgCaller describe_caller(MgSystemCalls *calls, MgResourceId resource)
{
    const MgTrace *trace = calls->trace;
    const MgResource *resources = trace->resources;
    const MgResourceId parent = resources[resource].parent;
    MgCaller caller = {resource, resource, resource, .label = MG_NONE};
    if (parent != MG_NONE && resources[parent].type == mg_trace_find_string(trace, "process"))
        caller.process = parent;
    while (caller.host != MG_ROOT &&
           resources[caller.host].type != mg_trace_find_string(trace, "host"))
        caller.host = resources[caller.host].parent;
    MgSpan name;
    caller.tid = split_label(mg_trace_get_resource_name(trace, resource), &name);
    if (resources[resource].type == mg_trace_find_string(trace, "cpu"))
        caller.tid = -1;
    split_label(mg_trace_get_resource_name(trace, caller.process), &name);
    caller.program = mg_strings_intern(&calls->names, name);
    return caller;
}

/* By resource: its lane on `track`, or with MG_NONE its longest. */
static const MgLane **find_lanes(const MgTrace *trace, MgRecordType type, MgStringId track)
{
    const MgRecords *records = &trace->records[type];
    const MgLane **lanes = g_new0(const MgLane *, trace->n_resources);
    for (uint32_t i = 0; i < records->n_lanes; i++) {
        const MgLane *lane = &records->lanes[i];
        const MgLane *best = lanes[lane->resource];
        if ((track == MG_NONE || lane->track == track) &&
            (best == NULL || lane->end_row - lane->first_row > best->end_row - best->first_row))
            lanes[lane->resource] = lane;
    }
    return lanes;
}

static void read_callers(CallReader *reader)
{
    MgSystemCalls *calls = reader->calls;
    const MgTrace *trace = reader->trace;
    const bool is_kernel = calls->source == MG_CALLS_FROM_KERNEL ||
                           (calls->source != MG_CALLS_FROM_STRACE && mg_kernel_saw_switches(trace));
    const MgStringId kernel_track = mg_trace_find_string(trace, MG_KERNEL_TRACK);
    g_autofree const MgLane **any_states = find_lanes(trace, MG_RECORD_STATE, MG_NONE);
    g_autofree const MgLane **any_events = find_lanes(trace, MG_RECORD_EVENT, MG_NONE);
    g_autofree const MgLane **events = find_lanes(trace, MG_RECORD_EVENT, kernel_track);
    g_autofree const MgLane **states =
        find_lanes(trace, MG_RECORD_STATE,
                   is_kernel ? kernel_track : mg_trace_find_string(trace, MG_STRACE_TRACK));
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        calls->by_resource[resource] = MG_NONE;
        if (any_states[resource] == NULL && any_events[resource] == NULL)
            continue;
        MgCaller caller = describe_caller(calls, resource);
        caller.events = events[resource];
        caller.knows_stalls = is_kernel && mg_kernel_saw_switches(trace);
        caller.first_call = (MgCallId)calls->list.length;
        caller.first_stall = calls->stalls.length;
        if (calls->source == MG_CALLS_FROM_KERNEL && caller.events != NULL)
            read_kernel_calls(reader, caller.events);
        if (states[resource] != NULL)
            read_states(reader, &caller, states[resource],
                        !is_kernel && calls->source != MG_CALLS_NONE);
        caller.end_call = (MgCallId)calls->list.length;
        caller.end_stall = calls->stalls.length;
        calls->by_resource[resource] = (MgCallerId)calls->callers.length;
        mg_vector_push(&calls->callers, caller);
    }
}

static void name_wakers(MgSystemCalls *calls)
{
    const MgLinks *links = &calls->trace->links;
    const MgStringId track = mg_trace_find_string(calls->trace, MG_KERNEL_TRACK);
    for (MgRow row = 0; row < links->n_rows; row++) {
        const MgCallerId waker = calls->by_resource[links->source[row]];
        const MgCallerId woken = calls->by_resource[links->target[row]];
        if (links->track[row] != track || woken == MG_NONE)
            continue;
        const MgCaller *caller = &calls->callers.items[woken];
        const size_t found = mg_caller_find_stall(calls, caller, links->start[row] - 1);
        MgStall *stall = &calls->stalls.items[found];
        if (found == caller->end_stall || stall->end > links->end[row] ||
            (stall->sort != MG_STALL_BLOCKED && found > caller->first_stall))
            continue;
        stall->wake_up = row;
        if (stall->sort == MG_STALL_BLOCKED && waker != MG_NONE &&
            calls->callers.items[waker].tid >= 0)
            stall->waker = waker;
    }
}

MgSystemCalls *mg_system_calls_new(MgTrace *trace)
{
    MgSystemCalls *calls = g_new(MgSystemCalls, 1);
    *calls = (MgSystemCalls){mg_trace_ref(trace), mg_trace_find_call_source(trace),
                             .by_resource = g_new(MgCallerId, trace->n_resources)};
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    g_autofree CallKind *meanings = g_new0(CallKind, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        meanings[kind] = read_meaning(calls, mg_strings_get(&trace->kinds, kind));
    CallReader reader = {calls, trace, meanings, .number_field = mg_trace_find_string(trace, "id"),
                         mg_trace_find_string(trace, "ret")};
    mg_vector_reserve(&calls->list, 1);
    mg_vector_reserve(&calls->stalls, 1);
    read_callers(&reader);
    mg_int_map_clear(&reader.names_by_number);
    name_wakers(calls);
    calls->classes = g_new0(MgCallClass, mg_strings_count(&calls->names) + 1);
    for (MgStringId name = 0; name < mg_strings_count(&calls->names); name++)
        calls->classes[name] = mg_call_classify(mg_system_calls_get_name(calls, name));
    return calls;
}

void mg_system_calls_free(MgSystemCalls *calls)
{
    mg_trace_unref(calls->trace);
    mg_strings_clear(&calls->names);
    g_free(calls->classes);
    g_free(calls->callers.items);
    g_free(calls->list.items);
    g_free(calls->stalls.items);
    g_free(calls->by_resource);
    g_free(calls);
}

void mg_system_calls_shift(MgSystemCalls *calls, MgResourceId host, MgTime offset)
{
    for (size_t i = 0; i < calls->callers.length; i++) {
        MgCaller *caller = &calls->callers.items[i];
        if (caller->host != host)
            continue;
        caller->offset += offset;
        for (MgCallId call = caller->first_call; call < caller->end_call; call++) {
            calls->list.items[call].start += offset;
            calls->list.items[call].end += offset;
        }
        for (size_t stall = caller->first_stall; stall < caller->end_stall; stall++) {
            calls->stalls.items[stall].start += offset;
            calls->stalls.items[stall].end += offset;
        }
    }
}

MgCallId mg_caller_find_call(const MgSystemCalls *calls, const MgCaller *caller, MgTime time)
{
    MgCallId low = caller->first_call;
    for (MgCallId high = caller->end_call; low < high;) {
        const MgCallId middle = low + (high - low) / 2;
        if (calls->list.items[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

size_t mg_caller_find_stall(const MgSystemCalls *calls, const MgCaller *caller, MgTime time)
{
    size_t low = caller->first_stall;
    for (size_t high = caller->end_stall; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (calls->stalls.items[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

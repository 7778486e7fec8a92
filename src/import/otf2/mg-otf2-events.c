#include "import/otf2/mg-otf2-events.h"

#include "base/mg-i18n.h"

/* What every event's callback takes first. */
#define EVENT                                                                                      \
    OTF2_LocationRef id, OTF2_TimeStamp ticks, uint64_t position, void *data,                      \
        OTF2_AttributeList *attributes

static const MgRepairSort unfinished_collective = {
    "start-without-end", N_("A collective operation never ends; it was left out.")};

static MgTime convert(const MgOtf2Location *location, OTF2_TimeStamp ticks)
{
    const uint64_t second = 1000000000;
    const uint64_t rate = location->definitions->ticks_per_second;
    const uint64_t rest = ticks % rate;
    /* The product overflows only for clocks above 18 GHz, where a long double is ample. */
    const uint64_t fraction = rest < UINT64_MAX / second - rate / second
                                  ? (rest * second + rate / 2) / rate
                                  : (uint64_t)((long double)rest * second / rate);
    return (MgTime)(MIN(ticks / rate, MG_TIME_MAX / second - 1) * second + fraction);
}

/* Converts ticks to nanoseconds. Call it once for each event, since it also counts the event as
 * understood. */
static inline MgTime understand(MgOtf2Location *location, OTF2_TimeStamp ticks)
{
    const MgTime time = convert(location, ticks);
    location->n_understood++;
    location->last_time = MAX(location->last_time, time);
    return time;
}

static MgFieldsId take_fields(const MgOtf2Location *location, const OTF2_AttributeList *attributes)
{
    mg_otf2_add_attributes(location->definitions, attributes);
    return mg_builder_take_fields(location->definitions->builder);
}

static void add_number(const MgOtf2Location *location, const char *name, uint64_t value)
{
    MgBuilder *builder = location->definitions->builder;
    mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(name)),
                         value > INT64_MAX ? MG_FIELD_UNSIGNED : MG_FIELD_INTEGER,
                         (MgFieldValue){.bits = value});
}

static OTF2_CallbackCode add_event(MgOtf2Location *location, OTF2_TimeStamp ticks,
                                   const OTF2_AttributeList *attributes, const char *name)
{
    MgBuilder *builder = location->definitions->builder;
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span(name));
    mg_builder_add_event(builder, location->events, understand(location, ticks), kind,
                         take_fields(location, attributes));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef region)
{
    MgOtf2Location *location = data;
    location->has_ended = false;
    mg_builder_push_state(
        location->definitions->builder, location->regions, understand(location, ticks),
        mg_otf2_get_region(location->definitions, region), take_fields(location, attributes));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef region)
{
    MgOtf2Location *location = data;
    mg_builder_end_state(
        location->definitions->builder, location->regions, understand(location, ticks),
        mg_otf2_get_region(location->definitions, region), take_fields(location, attributes));
    return OTF2_CALLBACK_SUCCESS;
}

/* Lists a context and its callers, innermost first. */
static void trace_path(MgOtf2Location *location, uint64_t context)
{
    location->path.length = 0;
    for (const MgOtf2Definition *at;
         location->path.length < MG_MAX_STATE_DEPTH &&
         (at = mg_otf2_find(location->definitions, MG_OTF2_CONTEXT, context)) != NULL;
         context = at->parent)
        mg_vector_push(&location->path, context);
}

static MgKindId get_function(const MgOtf2Location *location, uint64_t context)
{
    return mg_otf2_get_region(location->definitions,
                              mg_otf2_find(location->definitions, MG_OTF2_CONTEXT, context)->name);
}

/* Makes the open states those of the path, less its `skipped` innermost contexts. `fields` go to
 * the path's own innermost, if that begins or ends. */
static void follow_path(MgOtf2Location *location, MgTime time, size_t skipped, MgFieldsId fields)
{
    MgBuilder *builder = location->definitions->builder;
    const size_t length = location->path.length;
    const size_t wanted = length - MIN(skipped, length);
    size_t kept = 0;
    while (kept < MIN(wanted, location->open_contexts.length) &&
           location->open_contexts.items[kept] == location->path.items[length - 1 - kept])
        kept++;
    for (; location->open_contexts.length > kept; location->open_contexts.length--)
        mg_builder_end_state(
            builder, location->regions, time, MG_NONE,
            skipped > 0 && location->open_contexts.length == length ? fields : MG_NO_FIELDS);
    for (; kept < wanted; kept++) {
        const uint64_t context = location->path.items[length - 1 - kept];
        mg_builder_push_state(builder, location->regions, time, get_function(location, context),
                              kept + 1 == length ? fields : MG_NO_FIELDS);
        mg_vector_push(&location->open_contexts, context);
    }
}

static OTF2_CallbackCode on_context_enter(EVENT, OTF2_CallingContextRef context, uint32_t distance)
{
    const MgTime time = understand(data, ticks);
    trace_path(data, context);
    follow_path(data, time, 1, MG_NO_FIELDS);
    follow_path(data, time, 0, take_fields(data, attributes));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context_leave(EVENT, OTF2_CallingContextRef context)
{
    trace_path(data, context);
    follow_path(data, understand(data, ticks), 1, take_fields(data, attributes));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_sample(EVENT, OTF2_CallingContextRef context, uint32_t distance,
                                   OTF2_InterruptGeneratorRef generator)
{
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    trace_path(location, context);
    MgStackId stack = MG_NONE;
    MgKindId function = mg_builder_intern_kind(builder, mg_span("[unknown]"));
    for (size_t i = location->path.length; i-- > 0;) {
        function = get_function(location, location->path.items[i]);
        stack = mg_builder_intern_stack(builder, stack, function);
    }
    mg_otf2_add_attributes(location->definitions, attributes);
    mg_builder_add_sample(builder, location->resource, understand(location, ticks), function, stack,
                          1);
    return OTF2_CALLBACK_SUCCESS;
}

/* The process that has `rank` in the communicator, or MG_NONE. */
static MgResourceId find_process(const MgOtf2Location *location, OTF2_CommRef comm, uint32_t rank)
{
    const MgResourceId thread =
        mg_otf2_find_rank(location->definitions, comm, rank, location->resource);
    return thread != MG_NONE ? mg_builder_get_parent(location->definitions->builder, thread)
                             : MG_NONE;
}

typedef struct {
    bool is_send;
    uint32_t rank;
    OTF2_CommRef comm;
    uint32_t tag;
    uint64_t bytes;
    const uint64_t *request; /* NULL for a blocking call */
} MessageRecord;

/* A message is an event too, since some tracers never record its other end. */
static OTF2_CallbackCode add_message(MgOtf2Location *location, OTF2_TimeStamp ticks,
                                     const OTF2_AttributeList *attributes, MessageRecord message)
{
    MgBuilder *builder = location->definitions->builder;
    const bool is_send = message.is_send;
    const MgResourceId there = find_process(location, message.comm, message.rank);
    add_number(location, is_send ? "receiver" : "sender", message.rank);
    add_number(location, "tag", message.tag);
    add_number(location, "bytes", message.bytes);
    const MgOtf2End end = {understand(location, ticks), take_fields(location, attributes),
                           location->resource, mg_builder_count_states(builder, location->regions)};
    mg_builder_add_event(builder, location->events, end.time,
                         mg_builder_intern_kind(builder, mg_span(is_send ? "Send" : "Receive")),
                         end.fields);
    /* Any thread of a process may send for its rank. */
    const MgResourceId here = mg_builder_get_parent(builder, location->resource);
    const MgOtf2Channel channel = {is_send ? here : there, is_send ? there : here, message.comm,
                                   message.tag};
    mg_otf2_messages_add(location->messages, channel, is_send, end, message.request);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(EVENT, uint32_t receiver, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t bytes)
{
    return add_message(data, ticks, attributes, (MessageRecord){true, receiver, comm, tag, bytes});
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t receiver, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    return add_message(data, ticks, attributes,
                       (MessageRecord){true, receiver, comm, tag, bytes, &request});
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t sender, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t bytes)
{
    return add_message(data, ticks, attributes, (MessageRecord){false, sender, comm, tag, bytes});
}

static OTF2_CallbackCode on_ireceive(EVENT, uint32_t sender, OTF2_CommRef comm, uint32_t tag,
                                     uint64_t bytes, uint64_t request)
{
    return add_message(data, ticks, attributes,
                       (MessageRecord){false, sender, comm, tag, bytes, &request});
}

static OTF2_CallbackCode on_request(EVENT, uint64_t request)
{
    add_number(data, "request", request);
    return add_event(data, ticks, attributes, "Request");
}

static OTF2_CallbackCode on_receive_posted(EVENT, uint64_t request)
{
    const MgOtf2Location *location = data;
    mg_otf2_messages_note(location->messages, MG_OTF2_POSTED, location->resource,
                          convert(location, ticks), request);
    return on_request(id, ticks, position, data, attributes, request);
}

static OTF2_CallbackCode on_cancelled(EVENT, uint64_t request)
{
    const MgOtf2Location *location = data;
    mg_otf2_messages_note(location->messages, MG_OTF2_CANCELLED, location->resource,
                          convert(location, ticks), request);
    return on_request(id, ticks, position, data, attributes, request);
}

static OTF2_CallbackCode on_collective_begin(EVENT)
{
    MgOtf2Location *location = data;
    mg_builder_repair(location->definitions->builder, &unfinished_collective,
                      location->collective_start != MG_TIME_MAX, MG_NOWHERE);
    location->collective_start = understand(location, ticks);
    return OTF2_CALLBACK_SUCCESS;
}

static void join_collective(const MgOtf2Location *location, MgKindId operation, OTF2_CommRef comm,
                            uint32_t root, MgTime end)
{
    MgBuilder *builder = location->definitions->builder;
    const MgResourceId process = mg_builder_get_parent(builder, location->resource);
    /* An id is not enough: each process has its own MPI_COMM_SELF, and each archive its own ids. */
    const bool has_two_groups = mg_otf2_joins_two_groups(location->definitions, comm);
    const MgResourceId first = has_two_groups ? MG_NONE : find_process(location, comm, 0);
    const MgCollectiveRecord record = {
        .communicator = mg_pair_key(first != MG_NONE ? first : location->definitions->root, comm),
        .operation = operation,
        .member = process,
        .resource = location->resource,
        .is_root =
            root == OTF2_COLLECTIVE_ROOT_SELF || (root < OTF2_COLLECTIVE_ROOT_THIS_GROUP &&
                                                  find_process(location, comm, root) == process),
        .end = end,
        .hint = mg_builder_count_states(builder, location->regions),
    };
    mg_builder_add_collective_call(builder, &record);
}

/* The region of the MPI call holds the same time, so collectives go on a track aside. */
static OTF2_CallbackCode on_collective_end(EVENT, OTF2_CollectiveOp operation, OTF2_CommRef comm,
                                           uint32_t root, uint64_t sent, uint64_t received)
{
    static const char *const names[] = {"Barrier",
                                        "Bcast",
                                        "Gather",
                                        "Gatherv",
                                        "Scatter",
                                        "Scatterv",
                                        "Allgather",
                                        "Allgatherv",
                                        "Alltoall",
                                        "Alltoallv",
                                        "Alltoallw",
                                        "Allreduce",
                                        "Reduce",
                                        "Reduce_scatter",
                                        "Scan",
                                        "Exscan",
                                        "Reduce_scatter_block",
                                        "Create_handle",
                                        "Destroy_handle",
                                        "Allocate",
                                        "Deallocate",
                                        "Create_handle_and_allocate",
                                        "Destroy_handle_and_deallocate"};
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    const MgTime end = understand(location, ticks);
    const MgStringId track = mg_builder_intern(builder, mg_span("Collectives"));
    mg_builder_set_track_role(builder, track, MG_TRACK_ASIDE);
    add_number(location, "communicator", comm);
    if (root < OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        add_number(location, "root", root);
    add_number(location, "bytes_sent", sent);
    add_number(location, "bytes_received", received);
    const MgKindId kind = mg_builder_intern_kind(
        builder, mg_span(operation < G_N_ELEMENTS(names) ? names[operation] : "Collective"));
    mg_builder_add_state(
        builder, mg_builder_get_lane(builder, MG_RECORD_STATE, location->resource, track),
        MIN(location->collective_start, end), end, kind, take_fields(location, attributes));
    join_collective(location, kind, comm, root, end);
    location->collective_start = MG_TIME_MAX;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric(EVENT, OTF2_MetricRef metric_id, uint8_t count,
                                   const OTF2_Type *types, const OTF2_MetricValue *values)
{
    MgOtf2Location *location = data;
    mg_otf2_metrics_add(location->metrics, location->resource, understand(location, ticks),
                        (MgOtf2Reading){metric_id, count, types, values});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_begin(EVENT, OTF2_StringRef name, uint32_t n_arguments,
                                          const OTF2_StringRef *arguments)
{
    const MgOtf2Definitions *definitions = ((MgOtf2Location *)data)->definitions;
    MgBuilder *builder = definitions->builder;
    mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("program")),
                        mg_otf2_get_string(definitions, name));
    g_autoptr(GString) words = g_string_new(NULL);
    for (uint32_t i = 0; i < n_arguments; i++)
        g_string_append_printf(words, i > 0 ? " %s" : "%s",
                               mg_otf2_get_string(definitions, arguments[i]).data);
    if (n_arguments > 0)
        mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("arguments")),
                            mg_span(words->str));
    return add_event(data, ticks, attributes, "Program begins");
}

static OTF2_CallbackCode on_program_end(EVENT, int64_t status)
{
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    if (status != OTF2_UNDEFINED_INT64)
        mg_builder_add_integer(builder, mg_builder_intern(builder, mg_span("status")), status);
    location->has_ended = true;
    return add_event(data, ticks, attributes, "Program ends");
}

static OTF2_CallbackCode on_thread_begin(EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    ((MgOtf2Location *)data)->has_ended = false;
    return add_event(data, ticks, attributes, "Thread begins");
}

static OTF2_CallbackCode on_thread_end(EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    ((MgOtf2Location *)data)->has_ended = true;
    return add_event(data, ticks, attributes, "Thread ends");
}

static OTF2_CallbackCode on_fork(EVENT, OTF2_Paradigm model, uint32_t n_threads)
{
    add_number(data, "threads", n_threads);
    return add_event(data, ticks, attributes, "Fork");
}

static OTF2_CallbackCode on_join(EVENT, OTF2_Paradigm model)
{
    return add_event(data, ticks, attributes, "Join");
}

static OTF2_CallbackCode on_team(EVENT, OTF2_CommRef team)
{
    return add_event(data, ticks, attributes, "Thread team");
}

/* The time that the tracer takes to write its buffer is not the open region's. */
static OTF2_CallbackCode on_flush(EVENT, OTF2_TimeStamp stop)
{
    const MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    if (stop > ticks && stop != OTF2_UNDEFINED_TIMESTAMP)
        mg_builder_add_state(
            builder, location->regions, convert(location, ticks), convert(location, stop),
            mg_builder_intern_kind(builder, mg_span("Buffer flush")), MG_NO_FIELDS);
    return add_event(data, ticks, attributes, "Buffer flush");
}

/* Nor is the time in which nothing was recorded. */
static void end_pause(MgOtf2Location *location, MgTime time)
{
    MgBuilder *builder = location->definitions->builder;
    if (location->pause_start < time)
        mg_builder_add_state(builder, location->regions, location->pause_start, time,
                             mg_builder_intern_kind(builder, mg_span("Measurement off")),
                             MG_NO_FIELDS);
    location->pause_start = MG_TIME_MAX;
}

static OTF2_CallbackCode on_measurement(EVENT, OTF2_MeasurementMode mode)
{
    MgOtf2Location *location = data;
    if (mode == OTF2_MEASUREMENT_OFF)
        location->pause_start = MIN(location->pause_start, convert(location, ticks));
    else
        end_pause(location, convert(location, ticks));
    return add_event(data, ticks, attributes,
                     mode == OTF2_MEASUREMENT_OFF ? "Measurement off" : "Measurement on");
}

/* A location that just falls silent may be stuck in its last region, so that one runs on. */
void mg_otf2_location_finish(MgOtf2Location *location, bool is_cut)
{
    MgBuilder *builder = location->definitions->builder;
    const bool stops = location->n_understood > 0 &&
                       (is_cut || location->has_ended || location->pause_start != MG_TIME_MAX);
    end_pause(location, location->last_time);
    if (stops)
        mg_builder_stop_lane(builder, location->regions, location->last_time);
    mg_otf2_metrics_end_location(location->metrics, stops ? location->last_time : MG_TIME_MAX);
    mg_builder_repair(builder, &unfinished_collective, location->collective_start != MG_TIME_MAX,
                      MG_NOWHERE);
}

OTF2_EvtReaderCallbacks *mg_otf2_callbacks_new(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(callbacks, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, on_sample);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_ireceive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_receive_posted);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(callbacks, on_request);
    OTF2_EvtReaderCallbacks_SetMpiRequestTestCallback(callbacks, on_request);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, on_cancelled);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(callbacks, on_collective_begin);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_collective_end);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(callbacks, on_program_end);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(callbacks, on_thread_begin);
    OTF2_EvtReaderCallbacks_SetThreadEndCallback(callbacks, on_thread_end);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(callbacks, on_fork);
    OTF2_EvtReaderCallbacks_SetThreadJoinCallback(callbacks, on_join);
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(callbacks, on_team);
    OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(callbacks, on_team);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(callbacks, on_measurement);
    return callbacks;
}

#include "import/otf2/mg-otf2-mpi-events.h"

#include "import/otf2/mg-otf2-location.h"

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
    mg_otf2_add_number(location, is_send ? "receiver" : "sender", message.rank);
    mg_otf2_add_number(location, "tag", message.tag);
    mg_otf2_add_number(location, "bytes", message.bytes);
    const MgOtf2End end = {mg_otf2_get_point(location, mg_otf2_understand(location, ticks)),
                           mg_otf2_take_fields(location, attributes), message.bytes};
    mg_builder_add_event(builder, location->events, end.point.time,
                         mg_builder_intern_kind(builder, mg_span(is_send ? "Send" : "Receive")),
                         end.fields);
    /* Any thread of a process may send for its rank. */
    const MgResourceId here = mg_builder_get_parent(builder, location->resource);
    const MgOtf2Channel channel = {is_send ? here : there, is_send ? there : here, message.comm,
                                   message.tag};
    if (message.request != NULL && is_send)
        mg_otf2_messages_note_start(location->messages);
    /* MPI_PROC_NULL is a negative rank, with which nothing is exchanged. */
    if (message.rank <= INT32_MAX)
        mg_otf2_messages_add(location->messages, channel, is_send, end, message.request);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(MG_OTF2_EVENT, uint32_t receiver, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t bytes)
{
    return add_message(data, ticks, attributes, (MessageRecord){true, receiver, comm, tag, bytes});
}

static OTF2_CallbackCode on_isend(MG_OTF2_EVENT, uint32_t receiver, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    return add_message(data, ticks, attributes,
                       (MessageRecord){true, receiver, comm, tag, bytes, &request});
}

static OTF2_CallbackCode on_receive(MG_OTF2_EVENT, uint32_t sender, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t bytes)
{
    return add_message(data, ticks, attributes, (MessageRecord){false, sender, comm, tag, bytes});
}

static OTF2_CallbackCode on_ireceive(MG_OTF2_EVENT, uint32_t sender, OTF2_CommRef comm,
                                     uint32_t tag, uint64_t bytes, uint64_t request)
{
    return add_message(data, ticks, attributes,
                       (MessageRecord){false, sender, comm, tag, bytes, &request});
}

static OTF2_CallbackCode on_request(MG_OTF2_EVENT, uint64_t request)
{
    mg_otf2_add_number(data, "request", request);
    return mg_otf2_add_event(data, ticks, attributes, "Request");
}

static OTF2_CallbackCode on_receive_posted(MG_OTF2_EVENT, uint64_t request)
{
    const MgOtf2Location *location = data;
    mg_otf2_messages_note(location->messages, MG_OTF2_POSTED, location->resource,
                          mg_otf2_convert(location, ticks), request);
    return on_request(id, ticks, position, data, attributes, request);
}

static OTF2_CallbackCode on_cancelled(MG_OTF2_EVENT, uint64_t request)
{
    const MgOtf2Location *location = data;
    mg_otf2_messages_note(location->messages, MG_OTF2_CANCELLED, location->resource,
                          mg_otf2_convert(location, ticks), request);
    return on_request(id, ticks, position, data, attributes, request);
}

static OTF2_CallbackCode on_collective_begin(MG_OTF2_EVENT)
{
    MgOtf2Location *location = data;
    mg_builder_repair(location->definitions->builder, &mg_repair_unfinished_collective,
                      location->collective_start != MG_TIME_MAX, MG_NOWHERE);
    location->collective_start = mg_otf2_understand(location, ticks);
    return OTF2_CALLBACK_SUCCESS;
}

typedef struct {
    OTF2_CollectiveOp operation;
    OTF2_CommRef comm;
    uint32_t root;
    uint64_t sent;
    uint64_t received;
} CollectiveRecord;

static MgOtf2CollectiveStep complete(MgOtf2Location *location, OTF2_TimeStamp ticks,
                                     const OTF2_AttributeList *attributes, CollectiveRecord record)
{
    const MgResourceId process =
        mg_builder_get_parent(location->definitions->builder, location->resource);
    const bool has_root = record.root < OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    mg_otf2_add_number(location, "communicator", record.comm);
    if (has_root)
        mg_otf2_add_number(location, "root", record.root);
    mg_otf2_add_number(location, "bytes_sent", record.sent);
    mg_otf2_add_number(location, "bytes_received", record.received);
    /* An id is not enough: each process has its own MPI_COMM_SELF, and each archive its own ids. */
    const MgResourceId first = mg_otf2_joins_two_groups(location->definitions, record.comm)
                                   ? MG_NONE
                                   : find_process(location, record.comm, 0);
    return (MgOtf2CollectiveStep){
        .process = process,
        .point = mg_otf2_get_point(location, mg_otf2_understand(location, ticks)),
        .is_completion = true,
        .is_root = record.root == OTF2_COLLECTIVE_ROOT_SELF ||
                   (has_root && find_process(location, record.comm, record.root) == process),
        .operation = record.operation,
        .communicator =
            mg_pair_key(first != MG_NONE ? first : location->definitions->root, record.comm),
        .fields = mg_otf2_take_fields(location, attributes),
    };
}

static OTF2_CallbackCode on_collective_end(MG_OTF2_EVENT, OTF2_CollectiveOp operation,
                                           OTF2_CommRef comm, uint32_t root, uint64_t sent,
                                           uint64_t received)
{
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    const MgOtf2CollectiveStep end = complete(
        location, ticks, attributes, (CollectiveRecord){operation, comm, root, sent, received});
    const MgOtf2Point start = {MIN(location->collective_start, end.point.time), location->resource};
    mg_otf2_add_collective_state(builder, start, end.point.time, operation, end.fields);
    location->collective_start = MG_TIME_MAX;
    /* EZTrace ends some non-blocking collectives in a wait, on some ranks. They have no number. */
    if (location->visits.length > 0 &&
        mg_otf2_completes_requests(mg_vector_last(&location->visits).region.role))
        return OTF2_CALLBACK_SUCCESS;
    mg_builder_add_collective_call(
        builder, &(MgCollectiveRecord){
                     end.communicator, mg_otf2_name_collective(builder, operation), end.process,
                     location->resource, end.is_root, end.point.time, end.point.hint});
    if (mg_otf2_is_meeting(operation) && mg_otf2_spans_world(location->definitions, comm))
        mg_otf2_messages_note_meeting(location->messages, end.process, end.point.time);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_collective_request(MG_OTF2_EVENT, uint64_t request)
{
    MgOtf2Location *location = data;
    const MgOtf2CollectiveStep step = {
        request, mg_builder_get_parent(location->definitions->builder, location->resource),
        mg_otf2_get_point(location, mg_otf2_convert(location, ticks))};
    mg_vector_push(&location->collective_steps, step);
    return on_request(id, ticks, position, data, attributes, request);
}

static OTF2_CallbackCode on_collective_complete(MG_OTF2_EVENT, OTF2_CollectiveOp operation,
                                                OTF2_CommRef comm, uint32_t root, uint64_t sent,
                                                uint64_t received, uint64_t request)
{
    MgOtf2Location *location = data;
    MgOtf2CollectiveStep step = complete(location, ticks, attributes,
                                         (CollectiveRecord){operation, comm, root, sent, received});
    step.request = request;
    mg_vector_push(&location->collective_steps, step);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_comm_create(MG_OTF2_EVENT, OTF2_CommRef comm)
{
    mg_otf2_add_number(data, "communicator", comm);
    return mg_otf2_add_event(data, ticks, attributes, "Communicator created");
}

static OTF2_CallbackCode on_comm_destroy(MG_OTF2_EVENT, OTF2_CommRef comm)
{
    mg_otf2_add_number(data, "communicator", comm);
    return mg_otf2_add_event(data, ticks, attributes, "Communicator destroyed");
}

void mg_otf2_set_mpi_callbacks(OTF2_EvtReaderCallbacks *callbacks)
{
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
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks,
                                                                    on_collective_request);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks,
                                                                     on_collective_complete);
    OTF2_EvtReaderCallbacks_SetCommCreateCallback(callbacks, on_comm_create);
    OTF2_EvtReaderCallbacks_SetCommDestroyCallback(callbacks, on_comm_destroy);
}

#include "import/otf2/mg-otf2-messages.h"

#include "base/mg-i18n.h"

/* How far back a request's end looks for its beginning, among those of its number. */
#define MAX_SEARCH 256
#define WITHDRAWN INT64_MAX

static const MgRepairSort paired_by_order = {
    "link-by-order", N_("The trace does not say where a non-blocking receive ends; its message was "
                        "found by order, and ends at the rank’s next wait.")};

typedef struct {
    MgOtf2End end;
    MgTime posted; /* or WITHDRAWN */
    uint64_t turn; /* orders the postings of one instant */
    uint32_t round;
} MessageEnd;

typedef MG_VECTOR(MessageEnd) MessageEnds;

typedef struct {
    MessageEnds sends;
    MessageEnds receives;
    MgResourceId receiver;
} ChannelEnds;

typedef enum {
    SEND_POSTED,
    RECEIVE_POSTED,
    RECEIVED,
    CANCELLED,
    SETTLED, /* a posting whose end was found */
} RequestAction;

typedef struct {
    uint64_t request;
    MgTime time;
    uint64_t turn;
    MgResourceId process;
    MgResourceId thread;
    RequestAction action;
    uint32_t round;
    uint32_t channel; /* these two for a step that is a message's end */
    size_t position;
} RequestStep;

struct MgOtf2Messages {
    MgBuilder *builder;
    uint64_t n_turns;
    MgStrings numbers; /* of the channels */
    MG_VECTOR(ChannelEnds) channels;
    MG_VECTOR(RequestStep) steps;
    MgOtf2Waits waits;
    MgIntMap unsure_receivers; /* the processes that have postings with no completion */
    uint32_t round;            /* these three are of the current thread */
    bool has_started;          /* a request, since its last wait */
    size_t n_open_receives;
};

MgOtf2Messages *mg_otf2_messages_new(MgBuilder *builder)
{
    MgOtf2Messages *messages = g_new0(MgOtf2Messages, 1);
    messages->builder = builder;
    return messages;
}

void mg_otf2_messages_free(MgOtf2Messages *messages)
{
    for (size_t i = 0; i < messages->channels.length; i++) {
        g_free(messages->channels.items[i].sends.items);
        g_free(messages->channels.items[i].receives.items);
    }
    mg_strings_clear(&messages->numbers);
    g_free(messages->channels.items);
    g_free(messages->steps.items);
    mg_otf2_waits_clear(&messages->waits);
    mg_int_map_clear(&messages->unsure_receivers);
    g_free(messages);
}

void mg_otf2_messages_begin_thread(MgOtf2Messages *messages)
{
    messages->round = 0;
    messages->has_started = false;
    messages->n_open_receives = 0;
}

void mg_otf2_messages_note_start(MgOtf2Messages *messages)
{
    messages->has_started = true;
}

void mg_otf2_messages_note_wait(MgOtf2Messages *messages, MgOtf2Role role, MgTime start,
                                MgOtf2Point end)
{
    messages->round += messages->has_started;
    messages->has_started = false;
    if (messages->n_open_receives > 0)
        mg_vector_push(&messages->waits.waits, (MgOtf2Wait){start, end, messages->round - 1, role});
}

void mg_otf2_messages_note_meeting(MgOtf2Messages *messages, MgResourceId process, MgTime time)
{
    mg_vector_cover(&messages->waits.meetings, process, MG_TIME_MAX);
    messages->waits.meetings.items[process] = MIN(messages->waits.meetings.items[process], time);
}

void mg_otf2_messages_add(MgOtf2Messages *messages, MgOtf2Channel channel, bool is_send,
                          MgOtf2End end, const uint64_t *request)
{
    const uint32_t number =
        mg_strings_intern(&messages->numbers, (MgSpan){(const char *)&channel, sizeof channel});
    mg_vector_cover(&messages->channels, number, (ChannelEnds){.receiver = channel.receiver});
    MessageEnds *ends = is_send ? &messages->channels.items[number].sends
                                : &messages->channels.items[number].receives;
    if (request != NULL)
        mg_vector_push(&messages->steps,
                       (RequestStep){*request, end.point.time, messages->n_turns,
                                     is_send ? channel.sender : channel.receiver,
                                     end.point.resource, is_send ? SEND_POSTED : RECEIVED,
                                     messages->round, number, ends->length});
    mg_vector_push(ends, (MessageEnd){end, end.point.time, messages->n_turns++, messages->round});
    messages->n_open_receives -= request != NULL && !is_send && messages->n_open_receives > 0;
}

void mg_otf2_messages_note(MgOtf2Messages *messages, MgOtf2RequestNews news, MgResourceId thread,
                           MgTime time, uint64_t request)
{
    mg_vector_push(&messages->steps,
                   (RequestStep){request, time, messages->n_turns++,
                                 mg_builder_get_parent(messages->builder, thread), thread,
                                 news == MG_OTF2_POSTED ? RECEIVE_POSTED : CANCELLED,
                                 messages->round});
    messages->has_started |= news == MG_OTF2_POSTED;
    messages->n_open_receives += news == MG_OTF2_POSTED;
}

static int compare_steps(const void *first, const void *second, void *unused)
{
    const RequestStep *a = first;
    const RequestStep *b = second;
    MG_OTF2_ORDER_BY(a, b, process);
    MG_OTF2_ORDER_BY(a, b, request);
    MG_OTF2_ORDER_BY(a, b, time);
    return 0;
}

/* One thread may complete what another posted, but threads may also number their requests alike. */
static RequestStep *find_posting(RequestStep *steps, size_t index)
{
    const RequestStep *end = &steps[index];
    RequestStep *elsewhere = NULL;
    for (size_t i = index; i > 0 && index - i < MAX_SEARCH; i--) {
        RequestStep *step = &steps[i - 1];
        if (step->process != end->process || step->request != end->request)
            break;
        const bool fits = step->action == RECEIVE_POSTED ||
                          (step->action == SEND_POSTED && end->action == CANCELLED);
        if (step->thread == end->thread)
            return fits ? step : elsewhere;
        if (fits && elsewhere == NULL)
            elsewhere = step;
    }
    return elsewhere;
}

static void settle_requests(MgOtf2Messages *messages)
{
    RequestStep *steps = messages->steps.items;
    ChannelEnds *channels = messages->channels.items;
    g_qsort_with_data(steps, (int)messages->steps.length, sizeof *steps, compare_steps, NULL);
    for (size_t i = 0; i < messages->steps.length; i++) {
        RequestStep *posting = steps[i].action == RECEIVED || steps[i].action == CANCELLED
                                   ? find_posting(steps, i)
                                   : NULL;
        if (posting == NULL)
            continue;
        if (steps[i].action == RECEIVED) {
            MessageEnd *receive = &channels[steps[i].channel].receives.items[steps[i].position];
            receive->posted = posting->time;
            receive->turn = posting->turn;
            receive->round = posting->round;
        } else if (posting->action == SEND_POSTED) {
            channels[posting->channel].sends.items[posting->position].posted = WITHDRAWN;
        }
        posting->action = SETTLED;
    }
}

static int compare_ends(const void *first, const void *second, void *unused)
{
    const MessageEnd *a = first;
    const MessageEnd *b = second;
    MG_OTF2_ORDER_BY(a, b, posted);
    MG_OTF2_ORDER_BY(a, b, turn);
    return 0;
}

static void put_in_order(MessageEnds *ends)
{
    size_t n_in_order = 1;
    while (n_in_order < ends->length &&
           compare_ends(&ends->items[n_in_order - 1], &ends->items[n_in_order], NULL) <= 0)
        n_in_order++;
    if (n_in_order < ends->length)
        g_qsort_with_data(ends->items, (int)ends->length, sizeof(MessageEnd), compare_ends, NULL);
    while (ends->length > 0 && mg_vector_last(ends).posted == WITHDRAWN)
        ends->length--;
}

static void list_open_postings(MgOtf2Messages *messages)
{
    for (size_t i = 0; i < messages->steps.length; i++) {
        const RequestStep *step = &messages->steps.items[i];
        if (step->action != RECEIVE_POSTED)
            continue;
        mg_vector_push(&messages->waits.postings,
                       (MgOtf2Posting){step->request, step->thread, step->round});
        mg_int_map_set(&messages->unsure_receivers, step->process, true);
    }
}

/* Where postings with no completion share the channel, a recorded receive leaves them the sends
 * of earlier rounds, and those too long for it. Returns the number of sends that are left. */
static size_t pair_channel(MgOtf2Messages *messages, const ChannelEnds *channel,
                           MgOtf2Linker linker)
{
    const bool is_unsure =
        mg_int_map_get(&messages->unsure_receivers, channel->receiver) != MG_NONE;
    const size_t n_left =
        channel->sends.length - MIN(channel->sends.length, channel->receives.length);
    size_t n_loose = 0;
    for (size_t i = 0; i < channel->sends.length; i++) {
        const MessageEnd *send = &channel->sends.items[i];
        const MessageEnd *receive =
            i - n_loose < channel->receives.length ? &channel->receives.items[i - n_loose] : NULL;
        if (receive != NULL &&
            (!is_unsure || n_loose == n_left ||
             (send->round >= receive->round && send->end.bytes <= receive->end.bytes)))
            mg_otf2_link(linker, send->end.point, receive->end.point, send->end.fields);
        else if (is_unsure)
            mg_vector_push(&messages->waits.sends,
                           (MgOtf2LooseSend){send->end.point, send->end.fields, channel->receiver,
                                             send->round, n_loose++, n_left});
    }
    return n_left;
}

void mg_otf2_messages_finish(MgOtf2Messages *messages, bool has_all_locations)
{
    MgBuilder *builder = messages->builder;
    if (messages->channels.length == 0)
        return;
    settle_requests(messages);
    if (has_all_locations)
        list_open_postings(messages);
    const MgOtf2Linker linker = mg_otf2_make_linker(builder, "Message", "Messages");
    size_t n_sends = 0; /* that are left over */
    size_t n_receives = 0;
    for (size_t i = 0; i < messages->channels.length; i++) {
        ChannelEnds *channel = &messages->channels.items[i];
        put_in_order(&channel->sends);
        put_in_order(&channel->receives);
        n_sends += pair_channel(messages, channel, linker);
        n_receives +=
            channel->receives.length - MIN(channel->sends.length, channel->receives.length);
        g_clear_pointer(&channel->sends.items, g_free);
        g_clear_pointer(&channel->receives.items, g_free);
    }
    if (!has_all_locations)
        return;
    const size_t n_inferred = mg_otf2_waits_link(&messages->waits, linker);
    mg_builder_repair(builder, &paired_by_order, n_inferred, MG_NOWHERE);
    mg_builder_repair(builder, &mg_repair_link_without_end, n_sends - n_inferred, MG_NOWHERE);
    mg_builder_repair(builder, &mg_repair_link_without_start, n_receives, MG_NOWHERE);
}

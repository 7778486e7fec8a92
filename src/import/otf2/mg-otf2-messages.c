#include "import/otf2/mg-otf2-messages.h"

#include "trace/mg-link-matcher.h"

/* How far back a request's end looks for its beginning, among those of its number. */
#define MAX_SEARCH 256
#define WITHDRAWN INT64_MAX

typedef struct {
    MgOtf2End end;
    MgTime posted; /* or WITHDRAWN */
    uint64_t turn; /* orders the postings of one instant */
} MessageEnd;

typedef MG_VECTOR(MessageEnd) MessageEnds;

typedef struct {
    MessageEnds sends;
    MessageEnds receives;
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
    uint32_t channel; /* these two for a step that is a message's end */
    size_t position;
} RequestStep;

struct MgOtf2Messages {
    MgBuilder *builder;
    uint64_t n_turns;
    MgStrings numbers; /* of the channels */
    MG_VECTOR(ChannelEnds) channels;
    MG_VECTOR(RequestStep) steps;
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
    g_free(messages);
}

void mg_otf2_messages_add(MgOtf2Messages *messages, MgOtf2Channel channel, bool is_send,
                          MgOtf2End end, const uint64_t *request)
{
    const uint32_t number =
        mg_strings_intern(&messages->numbers, (MgSpan){(const char *)&channel, sizeof channel});
    mg_vector_cover(&messages->channels, number, (ChannelEnds){0});
    MessageEnds *ends = is_send ? &messages->channels.items[number].sends
                                : &messages->channels.items[number].receives;
    if (request != NULL)
        mg_vector_push(&messages->steps,
                       (RequestStep){*request, end.time, messages->n_turns,
                                     is_send ? channel.sender : channel.receiver, end.resource,
                                     is_send ? SEND_POSTED : RECEIVED, number, ends->length});
    mg_vector_push(ends, (MessageEnd){end, end.time, messages->n_turns++});
}

void mg_otf2_messages_note(MgOtf2Messages *messages, MgOtf2RequestNews news, MgResourceId thread,
                           MgTime time, uint64_t request)
{
    mg_vector_push(&messages->steps,
                   (RequestStep){request, time, messages->n_turns++,
                                 mg_builder_get_parent(messages->builder, thread), thread,
                                 news == MG_OTF2_POSTED ? RECEIVE_POSTED : CANCELLED});
}

static int compare_steps(const void *first, const void *second, void *unused)
{
    const RequestStep *a = first;
    const RequestStep *b = second;
    if (a->process != b->process)
        return a->process < b->process ? -1 : 1;
    if (a->request != b->request)
        return a->request < b->request ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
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
    if (a->posted != b->posted)
        return a->posted < b->posted ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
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

void mg_otf2_messages_finish(MgOtf2Messages *messages, bool has_all_locations)
{
    MgBuilder *builder = messages->builder;
    if (messages->channels.length == 0)
        return;
    settle_requests(messages);
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span("Message"));
    const MgStringId track = mg_builder_intern(builder, mg_span("Messages"));
    for (size_t i = 0; i < messages->channels.length; i++) {
        ChannelEnds *channel = &messages->channels.items[i];
        put_in_order(&channel->sends);
        put_in_order(&channel->receives);
        const size_t count = MIN(channel->sends.length, channel->receives.length);
        for (size_t k = 0; k < count; k++) {
            const MgOtf2End *from = &channel->sends.items[k].end;
            const MgOtf2End *to = &channel->receives.items[k].end;
            mg_builder_add_link(builder, &(MgLink){from->time,
                                                   to->time,
                                                   from->resource,
                                                   to->resource,
                                                   kind,
                                                   track,
                                                   from->fields,
                                                   {from->hint, to->hint}});
            mg_builder_repair(builder, &mg_repair_link_backwards, to->time < from->time,
                              MG_NOWHERE);
        }
        if (has_all_locations) {
            mg_builder_repair(builder, &mg_repair_link_without_end, channel->sends.length - count,
                              MG_NOWHERE);
            mg_builder_repair(builder, &mg_repair_link_without_start,
                              channel->receives.length - count, MG_NOWHERE);
        }
        g_clear_pointer(&channel->sends.items, g_free);
        g_clear_pointer(&channel->receives.items, g_free);
    }
}

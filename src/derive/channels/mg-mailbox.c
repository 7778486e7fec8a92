#include "derive/channels/mg-mailbox.h"

void mg_mailbox_init(MgMailbox *mailbox, size_t n_ends)
{
    *mailbox = (MgMailbox){.queues = g_new(MgQueue, n_ends), MG_NONE};
    for (size_t i = 0; i < n_ends; i++)
        mailbox->queues[i] = (MgQueue){MG_NONE, MG_NONE};
}

void mg_mailbox_clear(MgMailbox *mailbox)
{
    g_free(mailbox->messages.items);
    g_free(mailbox->queues);
}

void mg_mailbox_post(MgMailbox *mailbox, MgEndId end, MgSending sending, uint32_t topic,
                     int64_t size)
{
    if (mailbox->unused == MG_NONE) {
        mailbox->unused = (uint32_t)mailbox->messages.length;
        mg_vector_push(&mailbox->messages, (MgMessage){.next = MG_NONE});
    }
    const uint32_t id = mailbox->unused;
    MgQueue *queue = &mailbox->queues[end];
    mailbox->unused = mailbox->messages.items[id].next;
    mailbox->messages.items[id] = (MgMessage){sending, topic, size, false, MG_NONE};
    *(queue->first == MG_NONE ? &queue->first : &mailbox->messages.items[queue->last].next) = id;
    queue->last = id;
}

static void drop_first(MgMailbox *mailbox, MgQueue *queue)
{
    const uint32_t id = queue->first;
    queue->first = mailbox->messages.items[id].next;
    mailbox->messages.items[id].next = mailbox->unused;
    mailbox->unused = id;
}

bool mg_mailbox_take(MgMailbox *mailbox, MgEndId end, int64_t size, uint32_t preferred,
                     MgMessage *taken)
{
    MgQueue *queue = &mailbox->queues[end];
    bool is_found = false;
    while (size > 0 && queue->first != MG_NONE) {
        MgMessage *message = &mailbox->messages.items[queue->first];
        if (!is_found || message->topic == taken->topic || taken->topic == MG_NONE ||
            (message->topic == preferred && preferred != MG_NONE))
            *taken = *message;
        is_found = true;
        const int64_t part = MIN(size, message->n_left);
        size -= part;
        message->n_left -= part;
        message->is_begun = true;
        if (message->n_left == 0)
            drop_first(mailbox, queue);
    }
    return is_found;
}

void mg_mailbox_drop(MgMailbox *mailbox, MgEndId end, MgTime time)
{
    MgQueue *queue = &mailbox->queues[end];
    while (queue->first != MG_NONE && mailbox->messages.items[queue->first].sending.start < time)
        drop_first(mailbox, queue);
}

/* The messages that were sent to each endpoint and not yet received, counted in bytes. */
#pragma once

#include "derive/channels/mg-ends.h"

typedef struct {
    uint32_t sender; /* by the user's own numbering */
    MgTime start;
    MgTime end;
} MgSending;

typedef struct {
    MgSending sending;
    uint32_t topic; /* such as its request; or MG_NONE */
    int64_t n_left;
    bool is_begun;
    uint32_t next;
} MgMessage;

typedef struct {
    uint32_t first; /* MG_NONE if it is empty */
    uint32_t last;
} MgQueue;

typedef struct {
    MG_VECTOR(MgMessage) messages;
    MgQueue *queues; /* by endpoint */
    uint32_t unused; /* the first of a chain of messages to use again, or MG_NONE */
} MgMailbox;

void mg_mailbox_init(MgMailbox *mailbox, size_t n_ends);
void mg_mailbox_clear(MgMailbox *mailbox);

void mg_mailbox_post(MgMailbox *mailbox, MgEndId end, MgSending sending, uint32_t topic,
                     int64_t size);
/* Takes `size` bytes. Of the messages that they are from, `taken` is the last of the topic
 * `preferred`, or else of the first one's topic, as it was before. False if there is none. */
bool mg_mailbox_take(MgMailbox *mailbox, MgEndId end, int64_t size, uint32_t preferred,
                     MgMessage *taken);
/* Drops the messages that were sent before `time`. */
void mg_mailbox_drop(MgMailbox *mailbox, MgEndId end, MgTime time);

/* NULL if the queue is empty. */
static inline const MgMessage *mg_mailbox_peek(const MgMailbox *mailbox, MgEndId end)
{
    const uint32_t first = mailbox->queues[end].first;
    return first != MG_NONE ? &mailbox->messages.items[first] : NULL;
}

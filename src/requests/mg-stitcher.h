/* The state of one pass over the steps. A request travels as a token: in messages, to children and
 * to woken threads. Private to the folder. */
#pragma once

#include "derive/channels/mg-mailbox.h"
#include "requests/mg-slicing.h"

/* What is going on at one endpoint. */
typedef struct {
    MgRequestId request; /* the last that used it, or MG_NONE */
    MgToken last_use;
    MgToken opening;
    MgToken closing;
    MgCallerId handler; /* the thread that used it last */
    MgEndId handlers_duty;
    bool is_owed; /* it was asked, and has not answered */
    bool has_answered;
    bool is_closed;
} MgDialogue;

typedef struct {
    MgCallerId origin;
    MgEndId root; /* where it was first sent or received; or MG_NONE */
    bool has_spoken;
    bool is_answered;
    bool is_shared; /* by several threads */
    MgTime answered;
} MgStory;

typedef struct {
    MgToken token; /* that a waker left for it */
    bool has_waited_for_work;
    bool serves;
    bool is_source;        /* each of its exchanges is a request, whoever set it going */
    MgRequestId caller_in; /* the request in which it has been calling others */
    uint32_t n_exchanges;
    MgTime first_exchange;
    MgSliceId child_slice;  /* the one that it was spawned into, or MG_NONE */
    MgSliceId marked_slice; /* the last in which a marker began, or MG_NONE */
} MgHistory;

typedef struct {
    MgToken token;
    MgCallerId caller;
    uint32_t next; /* with the same key, or MG_NONE */
    uint32_t last; /* kept by the first */
} MgPending;

typedef struct {
    MgRequests *requests;
    const MgSteps *steps;
    const MgEnd *ends;
    const MgEvidence *evidence;
    MgSlicing slicing;
    MgMailbox mailbox;
    MgDialogue *dialogues;      /* by endpoint */
    MgHistory *histories;       /* by caller */
    MG_VECTOR(MgStory) stories; /* by request */
    MG_VECTOR(MgPending) pending;
    MgIntMap pending_by_key; /* causes that await their effects; one more than their index */
    MgTime last_loss;        /* the end of the last gap so far */
    bool has_new_sources;
} MgStitcher;

MgRequestId mg_stitcher_begin_request(MgStitcher *stitcher, const MgStep *step, bool has_client);
/* Whether the thread owes its request nothing more. */
bool mg_stitcher_is_done(const MgStitcher *stitcher, MgCallerId caller);
/* Whether it is in a request, and has not finished with it and paused since. */
bool mg_stitcher_is_live(const MgStitcher *stitcher, MgCallerId caller);
/* Ends the thread's slice, and opens one in `request` from `start`. */
void mg_stitcher_switch(MgStitcher *stitcher, const MgStep *step, MgRequestId request,
                        MgToken token, MgTime start);
/* Brings the thread into `request` as the effect of `token`, if any; or keeps it there. Returns
 * whether a slice was opened. */
bool mg_stitcher_join(MgStitcher *stitcher, const MgStep *step, MgRequestId request, MgToken token);
/* Ties the thread to its request, and yields a token from there. */
MgToken mg_stitcher_emit(MgStitcher *stitcher, const MgStep *step);
void mg_stitcher_note_answer(MgStitcher *stitcher, const MgStep *step);

/* Connect, accept, send, receive and close. */
void mg_stitcher_follow_channel(MgStitcher *stitcher, const MgStep *step);
/* Children, wake-ups, rules by fields and markers. */
void mg_stitcher_follow_thread(MgStitcher *stitcher, const MgStep *step);

static inline MgRequestId mg_stitcher_read_token(const MgStitcher *stitcher, MgToken token)
{
    return token.slice != MG_NONE ? stitcher->requests->slices.items[token.slice].request : MG_NONE;
}

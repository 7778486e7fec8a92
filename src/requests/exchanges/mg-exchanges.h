/* Questions on sockets with their answers, as strace shows them. An exchange is seen from one end:
 * it is served there, or it is a call. Private to src/requests. */
#pragma once

#include "base/mg-progress.h"
#include "derive/channels/mg-channels.h"
#include "requests/exchanges/mg-payloads.h"
#include "requests/mg-request-data.h"

typedef uint32_t MgExchangeId;
typedef uint32_t MgTurnId;

typedef enum {
    MG_TURN_ARRIVAL, /* these two are of a served exchange */
    MG_TURN_ANSWER,
    MG_TURN_CALL, /* and these two of a call */
    MG_TURN_REPLY,
    MG_TURN_MORE, /* a piece of a question but its first, or of an answer but its last */
    MG_TURN_POLL,
    MG_TURN_SIGNAL, /* a read from a pipe or a counter */
} MgTurnSort;

/* A thread sends, receives or waits for work. */
typedef struct {
    MgTime start;
    MgTime end;
    MgTurnSort sort;
    MgCallerId caller;
    MgCallId call;
    MgExchangeId exchange; /* or MG_NONE */
    bool is_input;
} MgTurn;

typedef struct {
    MgEndId end;
    MgTurnId question;
    MgTurnId answer; /* MG_NONE if none came */
    MgStringId name; /* these two are among the requests' texts, and 0 where unknown */
    MgStringId text;
    const MgRecogniser *rule; /* or NULL */
    MgExchangeId previous;    /* on its end; these four may be MG_NONE */
    MgExchangeId next;
    MgExchangeId peer;   /* the same exchange, from the other end */
    MgExchangeId parent; /* for which a call was made */
    MgNumbers asked;
    MgNumbers answered;
    bool is_served;
    bool has_failed;
    bool is_guess;     /* another parent was nearly as likely */
    bool is_handshake; /* it has no name, unlike others on its end */
} MgExchange;

typedef struct {
    MgRequests *requests;
    MG_VECTOR(MgExchange) list; /* by question */
    MG_VECTOR(MgTurn) turns;    /* by time */
} MgExchanges;

void mg_exchanges_init(MgExchanges *exchanges, MgRequests *requests, const MgSteps *steps,
                       const MgChannels *channels);
void mg_exchanges_clear(MgExchanges *exchanges);

/* Whether they tell more than following threads would: most that is served has a name, and a server
 * calls on others or has several requests in one thread. */
bool mg_exchanges_tell_requests(const MgExchanges *exchanges);
/* Gives each call its parent. */
void mg_exchanges_attribute(MgExchanges *exchanges, MgProgress *progress);
/* Fills in the requests that start in the range, with their parts, slices and paths. */
void mg_exchanges_make_requests(const MgExchanges *exchanges, MgTime from, MgTime to);
/* For requests that were stitched instead. */
void mg_exchanges_name_requests(const MgExchanges *exchanges);

static inline const MgTurn *mg_exchanges_get_turn(const MgExchanges *exchanges, MgTurnId turn)
{
    return &exchanges->turns.items[turn];
}

static inline MgResourceId mg_exchanges_get_process(const MgExchanges *exchanges, MgTurnId turn)
{
    return mg_requests_get_caller(exchanges->requests, exchanges->turns.items[turn].caller)
        ->process;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgExchanges, mg_exchanges_clear)

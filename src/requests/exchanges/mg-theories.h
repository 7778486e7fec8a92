/* A theory says which request each call so far was made for. It keeps what follows from that for
 * the requests that are open, and weighs what each might do next. Private to the folder. */
#pragma once

#include "requests/exchanges/mg-exchanges.h"
#include "requests/exchanges/mg-habits.h"

/* With more requests open in one process, the oldest gets no more calls. */
#define MG_MAX_OPEN 256
#define MG_MAX_OVERTAKEN 3

/* Where one request stands. */
typedef struct {
    MgExchangeId last; /* its latest call, or MG_NONE */
    uint32_t n_calls;
    MgTurnId ready; /* its arrival, or the last reply to its calls, which may be yet to come */
} MgRequestStanding;

typedef struct {
    double weight;       /* the log of its chance */
    uint64_t digest;     /* of its standings */
    uint32_t choice;     /* its latest, or MG_NONE */
    MgTurnId last_ready; /* of the request that went on last */
    MgRequestStanding standings[MG_MAX_OPEN];
} MgTheory;

/* How many reads have come up to a turn. */
typedef struct {
    uint32_t in_thread;
    uint32_t in_process;
} MgReadCounts;

/* One process at one turn, which is a call or an answer. */
typedef struct {
    const MgExchanges *exchanges;
    const MgReadCounts *reads; /* by turn */
    const MgHabits *habits;
    MgTurnId now;
    uint32_t n_open;
    MgExchangeId open[MG_MAX_OPEN];
    float strictness; /* a move weighs about this many times its log chance */
    bool looks_ahead; /* MG_CLUE_DUE counts */
} MgServerMoment;

/* The earliest turns since which requests are ready: without calls, with calls, and of both. */
typedef struct {
    MgTurnId ready[3][MG_MAX_OVERTAKEN];
} MgQueueHeads;

/* That the turn is of one request. */
typedef struct {
    MgRequestStanding standing;
    MgMove move;
    uint8_t clues[MG_N_CLUES];
    const MgClueTable *table;
    float weight; /* without the clues that depend on other requests */
} MgProspect;

MgQueueHeads mg_theory_find_heads(const MgTheory *theory, const MgServerMoment *scene);
/* The log of the chance that the turn is of the request in `slot`. `prospect` is filled in; it
 * saves work if it is still that of the same turn and slot in another theory. Else zero its table.
 */
float mg_theory_weigh(const MgTheory *theory, const MgServerMoment *scene,
                      const MgQueueHeads *heads, uint32_t slot, MgProspect *prospect);
/* The digest that the theory would have after mg_theory_give(). */
uint64_t mg_theory_foresee(const MgTheory *theory, const MgServerMoment *scene, uint32_t slot);
/* Gives the turn to the request in `slot`. After an answer, the last slot takes its place. */
void mg_theory_give(MgTheory *theory, const MgServerMoment *scene, uint32_t slot);

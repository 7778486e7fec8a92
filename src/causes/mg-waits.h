/* Who waited, in what, and whose work it comes down to. */
#pragma once

#include "causes/mg-time-totals.h"

typedef struct {
    MgInterval span; /* of the work */
    MgTime cost;
    MgKindId kind;
} MgDelay;

typedef struct {
    const MgGraph *graph;
    MgTime waiting;     /* of all actors together */
    MgTimeTotals waits; /* by actor, call and pattern, largest first */
    /* The delay costs, by actor and kind of work, largest first. They add up to `waiting`. */
    MgTimeTotals costs;
    /* Only if they are located: the same costs one by one, and where each actor's begin. */
    MG_VECTOR(MgDelay) delays;
    size_t *first_delay;
} MgWaits;

MgWaits *mg_waits_new(const MgGraph *graph, MgInterval range, bool are_located,
                      MgProgress *progress, GError **error);
void mg_waits_free(MgWaits *waits);

/* Where an actor's `stop` and its releaser last met before it: the first stop of each since. */
void mg_stop_find_last_meeting(const MgGraph *graph, MgStopId stop, MgStopId *waiter_since,
                               MgStopId *releaser_since);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgWaits, mg_waits_free)

/* Who waited, in what, and whose work it comes down to. */
#pragma once

#include "causes/mg-time-totals.h"

typedef struct {
    const MgGraph *graph;
    MgTime waiting;     /* of all actors together */
    MgTimeTotals waits; /* by actor, call and pattern, largest first */
    /* The delay costs, by actor and kind of work, largest first. They add up to `waiting`. */
    MgTimeTotals costs;
} MgWaits;

MgWaits *mg_waits_new(const MgGraph *graph, MgInterval range, MgProgress *progress, GError **error);
void mg_waits_free(MgWaits *waits);

/* Where an actor's `stop` and its releaser last met before it: the first stop of each since. */
void mg_stop_find_last_meeting(const MgGraph *graph, MgStopId stop, MgStopId *waiter_since,
                               MgStopId *releaser_since);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgWaits, mg_waits_free)

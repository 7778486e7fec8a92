/* Runs the program again on paper: each piece of work and each transfer keeps its length, the
 * waiting is dropped, and the dependencies set the times. Unchanged, it gives the run back. */
#pragma once

#include "causes/mg-graph.h"

typedef struct {
    const MgGraph *graph;
    MgInterval range;
    MgTime *savings; /* by stop: how much shorter the work before it is, and then a wait for the
                        outside before that. Starts as 0 */
    const double *transfer_factors; /* by kind of call, or NULL */
    bool is_network_ideal;          /* transfers take no time */
    MgTime *arrivals;               /* by stop: when it began in the last run */
} MgReplay;

MgReplay mg_replay_begin(const MgGraph *graph, MgInterval range);
void mg_replay_clear(MgReplay *replay);

/* How long the range would take. */
MgTime mg_replay_run(const MgReplay *replay);
/* Of an actor's stop, in the last run. */
MgTime mg_replay_get_waiting(const MgReplay *replay, MgStopId stop);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgReplay, mg_replay_clear)

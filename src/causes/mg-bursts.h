/* Lines up the work of peers, so that each piece can be set against what is typical there.
 *
 * Collectives cut a run into epochs that all peers share. Within one, peers complete the same
 * number of receives, or multiples of one number where they have more or fewer neighbours. So an
 * epoch is cut, by counting receives, into the same number of bursts for each peer. */
#pragma once

#include "causes/mg-peers.h"

typedef struct {
    const MgGraph *graph;
    MG_VECTOR(MgPeers) groups;
} MgBursts;

MgBursts *mg_bursts_new(const MgGraph *graph);
void mg_bursts_free(MgBursts *bursts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgBursts, mg_bursts_free)

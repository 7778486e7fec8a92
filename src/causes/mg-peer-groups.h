/* Which actors are each other's peers. Those of a program are, unless its messages part them into a
 * few groups that have different jobs, as the models of a coupled simulation do. */
#pragma once

#include "causes/mg-graph.h"

typedef MG_VECTOR(MgActorId) MgActorList;
typedef MG_VECTOR(MgActorList) MgPeerGroups;

/* Each has two actors or more. `is_collective` is by kind. */
MgPeerGroups mg_peer_groups_find(const MgGraph *graph, const bool *is_collective);

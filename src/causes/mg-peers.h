/* Actors that share one job, with their work cut into bursts that line up. See mg-bursts.h. */
#pragma once

#include "causes/mg-peer-groups.h"

typedef struct {
    MgStopId last_stop; /* it holds the work before the stops after the last burst's, up to this */
    MgTime work;
} MgBurst;

typedef struct {
    MgActorList actors;
    size_t n_places;   /* each actor has this many bursts */
    MgBurst *bursts;   /* actor by actor */
    MgTime *typical;   /* by place: the median work */
    bool *is_singular; /* by actor: it receives far more than any other, as a master does */
    double usual_work; /* of the burst in which the mean nanosecond of typical work lies */
    double noise;      /* how much a burst differs from the typical by chance, as a share */
    double spread;     /* how much the actors' totals differ, as a share */
    size_t period;     /* the places in one step of the program; 0 if it does not repeat */
    size_t n_steps;
    /* Where about half of a program's actors always work longer than the rest, each half is a
     * group. The heavier comes first, and has here the work of the lighter over its own; others
     * have 0. */
    double lighter_share;
} MgPeers;

/* `member` counts among `peers->actors`. */
static inline const MgBurst *mg_peers_get_bursts(const MgPeers *peers, size_t member)
{
    return peers->bursts + member * peers->n_places;
}

/* The stop that a burst follows. It has no work if that is its last stop too. */
static inline MgStopId mg_peers_get_stop_before(const MgGraph *graph, const MgPeers *peers,
                                                size_t member, size_t place)
{
    return place > 0 ? mg_peers_get_bursts(peers, member)[place - 1].last_stop
                     : graph->actors[peers->actors.items[member]].first_stop;
}

/* From the start of its first work to the end of its last. */
MgInterval mg_peers_get_span(const MgGraph *graph, const MgPeers *peers, size_t member,
                             size_t place);
/* Adds to a replay's `savings` what makes the burst `saving` shorter, as far as it lies in `range`.
 * A `sign` of -1 takes that back. */
void mg_peers_shorten(const MgGraph *graph, const MgPeers *peers, size_t member, size_t place,
                      MgTime saving, int sign, MgInterval range, MgTime *savings);

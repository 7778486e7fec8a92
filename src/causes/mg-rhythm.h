/* The habits of a group of peers: how much their work varies, how it repeats, and how it grows. */
#pragma once

#include "causes/mg-peers.h"

/* Sets `usual_work`, `noise` and `spread`. */
void mg_peers_measure_noise(MgPeers *peers);
/* Sets `period` and `n_steps`, by the autocorrelation of the typical work. */
void mg_peers_find_steps(MgPeers *peers);

/* Fills `halves`, the heavier first, if the peers fall into two crowds by their steady work.
 * Returns the work of the lighter over that of the heavier, or else 0. */
double mg_peers_part_crowds(const MgPeers *peers, MgActorList halves[2]);

/* Work that grows step by step. The figures are means per actor and step. */
typedef struct {
    size_t n_steps; /* at each end, that they are taken over; 0 where there is no such growth */
    MgTime first;
    MgTime last;
} MgGrowth;

/* Of the mean of some members, or with none, of the typical work. */
MgGrowth mg_peers_find_growth(const MgPeers *peers, const size_t *members, size_t count);

/* The offsets between hosts' clocks, from TCP packets that one host sent and another received. No
 * packet arrives before it left, so each direction bounds the offset from one side. */
#pragma once

#include "derive/mg-system-calls.h"

typedef struct {
    MgResourceId host;
    bool is_known; /* the first host's is, by definition */
    MgTime offset; /* to add to its times */
    MgTime error;  /* either way */
    bool drifts;   /* no one offset fits every packet */
    size_t n_packets;
} MgClock;

/* One for each host, of MgClock; empty unless there are several. */
GArray *mg_clocks_new(const MgSystemCalls *calls);

/* The efficiencies of the POP centre. Useful time is a rank's time outside its stops. */
#pragma once

#include "causes/mg-graph.h"

typedef struct {
    uint32_t n_actors; /* 0 if none works in the scope; the rest is then 0 too */
    bool are_peers;
    double parallel;      /* load balance times communication */
    double load_balance;  /* mean useful over most useful */
    double communication; /* most useful over the duration: serialisation times transfer */
    double serialisation; /* most useful over the duration on an ideal network */
    double transfer;      /* that duration over the real one */
} MgEfficiency;

/* Of the scope's actors that have peers, or of all its actors where none has. */
MgEfficiency mg_efficiency_measure(const MgGraph *graph, const MgScope *scope);

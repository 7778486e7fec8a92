/* How long a run would take after a change. */
#pragma once

#include "causes/mg-bursts.h"

typedef struct {
    const char *pattern; /* of kinds. It takes the states inside them too */
    double factor;
} MgKindScale;

/* A zeroed one changes nothing. */
typedef struct {
    /* These work no longer than their peers. One with no peers, or a master, does not work at all.
     */
    const MgScope *fixed;
    const MgScope *hastened; /* the work of these is multiplied by `haste` */
    double haste;
    const MgKindScale *scales;
    size_t n_scales;
    bool is_network_ideal;
} MgSupposition;

MgTime mg_what_if(const MgBursts *bursts, MgInterval range, const MgSupposition *supposition);

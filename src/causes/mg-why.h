/* Why one call waited: the chain from it, through the calls that released it and their own waits,
 * back to the work that began it. */
#pragma once

#include "causes/mg-graph.h"
#include "trace/mg-index.h"

typedef enum {
    MG_WHY_WAIT,    /* this call waited */
    MG_WHY_RELEASE, /* this call, or this work, ended the wait before it in the chain */
    MG_WHY_ROOT,    /* this work made the release late */
} MgWhySort;

typedef struct {
    MgWhySort sort;
    MgActorId actor;
    MgKindId kind;
    MgInterval span; /* the waiting, the instant of the release, or the work */
    MgWaitPattern pattern;
    MgItem item; /* the state, or none */
    MgTime lead; /* of the root: how much more its actor worked than the waiter since they met */
} MgWhyStep;

typedef struct {
    const MgGraph *graph;
    MG_VECTOR(MgWhyStep) chain; /* the first is the wait that was asked about */
} MgWhy;

/* NULL unless `state` waited for something. */
MgWhy *mg_why_new(const MgGraph *graph, const MgIndex *index, MgItem state);
MgWhy *mg_why_new_for_stop(const MgGraph *graph, const MgIndex *index, MgStopId stop);
void mg_why_free(MgWhy *why);
/* The place of `item` in the chain; 0 if it has none. */
size_t mg_why_find(const MgWhy *why, MgItem item);

/* How the threads of a process wait for each other. Each has a file of its own, so their steps are
 * collected, and linked at the end. */
#pragma once

#include "import/otf2/mg-otf2-point.h"

typedef enum {
    /* Steps of one object and number belong together. */
    MG_OTF2_TEAM_BEGINS,
    MG_OTF2_TEAM_ENDS,
    MG_OTF2_THREAD_BEGINS,
    MG_OTF2_THREAD_ENDS,
    /* The number is the order of acquisition. */
    MG_OTF2_NUMBERED_LOCK,
    /* EZTrace records only the calls of these. The number is a time. */
    MG_OTF2_TIMED_LOCK,
    MG_OTF2_TIMED_CRITICAL,
    MG_OTF2_TIMED_BEGINNING,
    MG_OTF2_TIMED_END,
    MG_OTF2_TIMED_BARRIER, /* from that time to the point's */
} MgOtf2Tie;

typedef struct {
    MgOtf2Tie tie;
    bool releases; /* others; else it waits for them */
    uint64_t object;
    uint64_t number;
    MgOtf2Point point;
    MgResourceId process; /* is filled in at the end */
} MgOtf2ThreadStep;

typedef MG_VECTOR(MgOtf2ThreadStep) MgOtf2ThreadSteps;

/* Adds the links and barriers, and frees the steps. */
void mg_otf2_threads_finish(MgOtf2ThreadSteps *steps, MgBuilder *builder);

/* EZTrace records that a receive is posted, but neither its peer nor its completion. So the sends
 * that no recorded receive took are shared out among the calls that wait for such postings. The
 * clocks of its ranks differ widely, so order decides wherever it can.
 *
 * A thread's round is some requests that it starts, and the waits and tests that follow them. */
#pragma once

#include "import/otf2/mg-otf2-point.h"
#include "import/otf2/mg-otf2-roles.h"

typedef struct {
    MgTime start;
    MgOtf2Point end;
    uint32_t round;
    MgOtf2Role role;
} MgOtf2Wait;

typedef struct {
    uint64_t request;
    MgResourceId thread;
    uint32_t round;
} MgOtf2Posting;

typedef struct {
    MgOtf2Point point;
    MgFieldsId fields;
    MgResourceId receiver; /* a process */
    uint32_t round;
    size_t number; /* among the loose sends of its channel */
    size_t n_on_channel;
} MgOtf2LooseSend;

/* A zeroed struct is ready. */
typedef struct {
    MG_VECTOR(MgOtf2Wait) waits; /* each thread's in their order, as are its postings */
    MG_VECTOR(MgOtf2Posting) postings;
    MG_VECTOR(MgOtf2LooseSend) sends;
    /* By process: when it left the first collective that all leave together, or MG_TIME_MAX. */
    MG_VECTOR(MgTime) meetings;
} MgOtf2Waits;

void mg_otf2_waits_clear(MgOtf2Waits *waits);
/* Returns the number of sends that found a wait. */
size_t mg_otf2_waits_link(MgOtf2Waits *waits, MgOtf2Linker linker);

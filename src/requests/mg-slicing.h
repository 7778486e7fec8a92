/* Which request each thread is working on, and where its slices begin and end. The stitcher tells
 * of each step that ties a thread to a request. Nothing is closed when a thread begins to wait:
 * only its next tie shows whether that was a wait within the work or for new work. Private to the
 * folder. */
#pragma once

#include "requests/mg-stages.h"

#define MG_NEVER INT64_MAX

typedef enum {
    MG_AS_CLIENT, /* it made the request */
    MG_AS_WORKER,
    MG_AS_GUEST,  /* it was woken from the request, and has yet to do anything for it */
    MG_AS_MARKED, /* it is in a slice that a marker began */
} MgInvolvement;

/* A request as it passes from a slice to some other thread. */
typedef struct {
    MgSliceId slice; /* MG_NONE for none */
    MgTime start;
    MgTime end;
} MgToken;

#define MG_NO_TOKEN ((MgToken){MG_NONE})

typedef struct {
    MgSliceId slice;      /* the open one, or MG_NONE */
    MgSliceId last_slice; /* or MG_NONE */
    MgInvolvement part;
    MgEndId duty; /* the socket on which it was asked, or MG_NONE */
    MgTime tied;  /* the end of its last tie */
    MgTime asked; /* the start of its last send */
    /* Since that tie, each MG_NEVER if there was none: */
    MgTime first_pause;
    MgTime idle_start; /* of the last run of waits for work */
    MgTime idle_end;
    MgCallId idle_call;
    bool has_rested;
    MgTime last_pause_end;
} MgWorker;

typedef struct {
    MgRequests *requests;
    MgWorker *workers; /* by caller */
} MgSlicing;

void mg_slicing_init(MgSlicing *slicing, MgRequests *requests);
void mg_slicing_clear(MgSlicing *slicing);

/* MG_NONE if it has no open slice. */
MgRequestId mg_slicing_get_request(const MgSlicing *slicing, MgCallerId caller);

void mg_slicing_pause(MgSlicing *slicing, const MgStep *step);
void mg_slicing_tie(MgSlicing *slicing, const MgStep *step);
/* Where a slice would start that `step` opens as the effect of `token`, if it has one. */
MgTime mg_slicing_find_start(const MgSlicing *slicing, const MgStep *step, MgToken token);
/* Ends the thread's open slice, if any, before `step`. `is_done`: it owed the request nothing. */
void mg_slicing_close(MgSlicing *slicing, const MgStep *step, MgToken token, bool is_done);
void mg_slicing_open(MgSlicing *slicing, MgCallerId caller, MgRequestId request, MgTime start);
/* From the token's slice to the thread's open one. */
void mg_slicing_add_arrow(MgSlicing *slicing, const MgStep *step, MgToken token, bool opens);

/* The part of a document that holds its requests. */
#pragma once

#include "app/mg-job.h"
#include "requests/mg-request-changes.h"
#include "requests/mg-request-list.h"
#include "workspace/mg-choices.h"

typedef struct {
    uint32_t n_users;
    MgChoices *choices; /* that the results, or the job under way, are for; or NULL */
    MgTrace *other;     /* the same for the second run's trace */
    MgJob *job;
    char *failure;
    MgRequestList runs[MG_MAX_RUNS];
    GArray *changes; /* between two runs, or NULL */

    uint32_t run; /* the one on show */
    MgRequestPick pick;
    MgRequestOrder order;
    bool is_reversed;
    MG_VECTOR(MgRequestId) listed;
    MgRequestId chosen; /* or MG_NONE */
} MgRequesting;

/* NULL until they are known. */
static inline const MgRequestList *mg_requesting_get_list(const MgRequesting *requesting)
{
    return requesting->runs[requesting->run].requests != NULL ? &requesting->runs[requesting->run]
                                                              : NULL;
}

void mg_requesting_clear(MgRequesting *requesting);

/* AppDiff: the clusters of two runs, matched by behaviour, and what changed in each. */
#pragma once

#include "requests/mg-requests.h"

/* Means per request. */
typedef struct {
    MgFeatureSort sort;
    const char *program; /* these two are borrowed from the runs; NULL for all */
    const char *call;
    double before;
    double after;
} MgFeatureChange;

typedef struct {
    uint32_t clusters[2]; /* MG_NONE in the run that lacks it */
    size_t counts[2];
    double means[2]; /* of the latency */
    MgTime medians[2];
    double impact;         /* the time that it added to the requests of the second run, or saved */
    MgFeatureChange time;  /* where the time changed most */
    MgFeatureChange calls; /* the call whose count did; `call` is NULL if none did by one or more */
} MgClusterChange;

/* One number for a pair of clusters: the first run's, or else one that no cluster of it has. */
static inline uint32_t mg_cluster_change_get_number(const uint32_t clusters[2])
{
    return clusters[0] != MG_NONE ? clusters[0] : 100 + clusters[1];
}

/* Of MgClusterChange, the largest impact first. */
GArray *mg_requests_compare(const MgRequests *before, const MgRequests *after);

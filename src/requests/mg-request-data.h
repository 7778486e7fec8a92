/* The requests of a trace: each a set of slices of threads, joined by arrows, with its critical
 * path, its cluster and its score. Immutable once built, and reference-counted. Times are on the
 * first host's clock. */
#pragma once

#include "derive/channels/mg-rules.h"
#include "requests/mg-clocks.h"

/* Clusters count from 1. This one holds the partial requests. */
#define MG_PARTIAL_CLUSTER 0
#define MG_MAX_CLUSTERS 20
/* The score from which a request is anomalous, as a condition for a group. */
#define MG_ANOMALOUS_FILTER "score>=2"

typedef uint32_t MgRequestId;
typedef uint32_t MgSliceId;

typedef struct {
    MgRequestId request;
    MgCallerId caller;
    MgTime start;
    MgTime end;
    MgCallId first_call;
    MgCallId end_call;
    MgSliceId earlier; /* of the same thread and request, or MG_NONE */
} MgSlice;

typedef struct {
    MgSliceId from;
    MgSliceId to;
    MgTime sent;      /* the start of the call that caused it */
    MgTime delivered; /* and its end */
    MgTime received;
    MgTime asked; /* when the receiver last sent; MG_NOT_ASKED if the arrow opens its slice */
} MgArrow;

#define MG_NOT_ASKED INT64_MIN

typedef enum {
    MG_SPENT_COMPUTING,
    MG_SPENT_IN_CALL, /* on a CPU, or in an interrupt */
    MG_SPENT_RUNNABLE,
    MG_SPENT_BLOCKED, /* without scheduler events, any time in a call */
    MG_SPENT_QUEUED,  /* sent, and not yet taken up */
    MG_N_SPENDINGS,
} MgSpending;

/* A piece of a thread's time. */
typedef struct {
    MgTime start;
    MgTime end;
    MgCallerId caller;
    MgCallId call;    /* or MG_NONE */
    MgCallerId waker; /* or MG_NONE */
    MgSpending spending;
} MgStretch;

typedef enum {
    MG_CAUSE_NONE,
    MG_CAUSE_MORE_CALLS,
    MG_CAUSE_SLOW_CALL,
    MG_CAUSE_CPU,
    MG_CAUSE_WAITING_FOR_CPU,
} MgCause;

typedef struct {
    MgCause cause;
    MgStringId program;
    MgStringId call; /* or MG_NONE */
    double amount;   /* of calls, or of nanoseconds */
    double usual;
    bool is_queued;
    /* Set where the program is one that the request's first server called on. */
    MgTime in_program;
    MgTime usually_in_program;
    MgCallerId waker;    /* or MG_NONE */
    MgRequestId culprit; /* the anomalous request that had the CPU, or MG_NONE */
} MgReason;

typedef struct {
    MgTime start; /* these two span all its slices */
    MgTime end;
    MgTime latency;       /* from its start to the last of its answer */
    MgSliceId last_slice; /* where that was */
    bool has_client;      /* whether its first slice is of the thread that made it */
    bool is_partial;
    MgSliceId first_slice; /* in the order in which they joined */
    MgSliceId end_slice;
    size_t first_arrow;
    size_t end_arrow;
    size_t first_stretch; /* of the critical path, which fills its latency */
    size_t end_stretch;
    MgTime spent[MG_N_SPENDINGS];
    uint32_t n_calls;
    uint32_t calls_by_class[MG_N_CLASSES];
    uint32_t cluster;
    double score;
    MgReason reason;
} MgRequest;

/* What a request did of one thing: calls, or nanoseconds. */
typedef struct {
    uint32_t feature;
    double value;
} MgFeatureAmount;

typedef enum {
    MG_FEATURE_SPENT = 0, /* plus an MgSpending */
    MG_FEATURE_CALLS = MG_N_SPENDINGS,
    MG_FEATURE_OWN_TIME, /* on the path, but for waiting for a CPU */
} MgFeatureSort;

typedef struct {
    MgFeatureSort sort;
    MgStringId program; /* MG_NONE for all */
    MgStringId call;    /* MG_NONE for all */
} MgFeature;

/* How a feature is spread over the requests of a cluster. */
typedef struct {
    double median;
    double spread;
    double mean;
    double presence; /* the share that have it at all */
} MgNorm;

typedef struct {
    char *name;
    size_t count;
    size_t n_anomalous;
    double mean; /* these three are of the latency */
    MgTime median;
    MgTime p99;
    MgRequestId typical; /* MG_NONE if it is empty */
    MgNorm *norms;       /* by feature */
} MgCluster;

typedef enum {
    MG_CALL_WAITS = 1 << 0,     /* it may wait for another thread of the request */
    MG_CALL_BY_CHANCE = 1 << 1, /* whether it is made depends on timing */
    MG_CALL_ON_SOCKET = 1 << 2,
} MgCallFlags;

typedef struct {
    MgSystemCalls *calls;
    uint8_t *call_flags;
    GArray *clocks;            /* of MgClock */
    GPtrArray *notes;          /* what the trace lacks, and how to record it; translated */
    MG_VECTOR(MgRequest) list; /* by start */
    MG_VECTOR(MgSlice) slices;
    MG_VECTOR(MgArrow) arrows;
    MG_VECTOR(MgStretch) stretches;
    MG_VECTOR(MgFeature) features;
    MG_VECTOR(MgFeatureAmount) amounts;
    size_t *first_amounts; /* by request, and one more */
    uint32_t n_clusters;
    bool has_others; /* whether the last cluster is of all that fit no other */
    MgCluster clusters[MG_MAX_CLUSTERS];
    MgRequestId *ranking; /* highest score first */
} MgRequests;

typedef void (*MgStretchFunc)(const MgStretch *stretch, void *data);
/* Cuts a thread's time at each call and stall, in order. */
void mg_caller_walk(const MgSystemCalls *calls, MgCallerId caller, MgTime from, MgTime to,
                    MgStretchFunc func, void *data);

static inline const MgCaller *mg_requests_get_caller(const MgRequests *requests, MgCallerId caller)
{
    return &requests->calls->callers.items[caller];
}

/* Whether the request is anomalous by its own doing, and not through waiting for others. */
static inline bool mg_request_is_culprit(const MgRequest *request)
{
    return request->reason.cause != MG_CAUSE_NONE &&
           request->reason.cause != MG_CAUSE_WAITING_FOR_CPU && !request->reason.is_queued;
}

/* "apache2 (200)". */
static inline const char *mg_requests_get_thread_name(const MgRequests *requests, MgCallerId caller)
{
    return mg_trace_get_resource_name(requests->calls->trace,
                                      mg_requests_get_caller(requests, caller)->resource);
}

/* The first slice that is not the client's, or else the request's first slice. */
static inline const MgSlice *mg_request_find_entry(const MgRequests *requests,
                                                   const MgRequest *request)
{
    const MgSlice *slices = requests->slices.items;
    for (MgSliceId id = request->first_slice; id < request->end_slice && request->has_client;
         id++) {
        if (slices[id].caller != slices[request->first_slice].caller)
            return &slices[id];
    }
    return &slices[request->first_slice];
}

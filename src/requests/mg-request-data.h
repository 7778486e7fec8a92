/* The requests of a trace: each a set of slices of threads, joined by arrows, with its critical
 * path, its cluster and its score. Immutable once built, and reference-counted. Times are on the
 * first host's clock. */
#pragma once

#include "derive/channels/mg-rules.h"
#include "requests/mg-clocks.h"

/* Clusters count from 1. This one holds the partial requests. */
#define MG_PARTIAL_CLUSTER 0
#define MG_MAX_CLUSTERS 128
#define MG_MAX_TELLING_VALUES 2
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
    uint32_t part; /* where requests have parts */
} MgStretch;

/* Parts are of one kind if they, and all those above them, have the same names. */
typedef struct {
    uint32_t parent; /* or MG_NONE */
    MgStringId program;
    MgStringId name;
    uint32_t depth;
} MgPartKind;

/* A span, or an exchange on a socket. A request's parts are a tree, laid out depth first. */
typedef struct {
    MgTime start;
    MgTime end;
    MgFieldsId fields; /* of a span */
    uint32_t parent;   /* or MG_NONE */
    MgCallerId caller;
    MgStringId text; /* of an exchange */
    bool is_call;    /* its own time is a wait for another program */
    bool has_failed;
    bool is_guess;    /* that it is of this request */
    bool is_detached; /* the request does not wait for it */
    bool is_on_path;
    uint32_t kind;
    uint32_t after; /* the first part that is not below it */
    MgTime own;     /* that no awaited child covers */
    MgTime on_path; /* its own time there */
} MgRequestPart;

typedef enum {
    MG_CAUSE_NONE,
    MG_CAUSE_MORE_CALLS,
    MG_CAUSE_SLOW_CALL,
    MG_CAUSE_CPU,
    MG_CAUSE_WAITING_FOR_CPU,
    MG_CAUSE_FAILURE,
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
    MgRequestId culprit; /* the anomalous request that it waited behind, or MG_NONE */
    uint32_t part;       /* at fault, where requests have parts */
    bool is_whole;       /* `amount` is the length of such parts, not only their own time */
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
    MgStringId name; /* these three are among the texts, and 0 where unknown */
    MgStringId text;
    MgStringId trace_id;
    uint32_t first_part;
    uint32_t end_part;
    uint32_t n_backend_calls;
    uint32_t n_victims;
    uint32_t odd_group; /* or MG_NONE */
    bool is_on_socket;  /* of a stitched one: it began there, and not with a fork or a pipe */
    bool has_failed;
    bool is_guess; /* some of its calls may be another's */
} MgRequest;

/* What a request did of one thing: calls, or nanoseconds. */
typedef struct {
    uint32_t feature;
    double value;
} MgFeatureAmount;

typedef enum {
    MG_FEATURE_SPENT = 0, /* plus an MgSpending */
    MG_FEATURE_CALLS = MG_N_SPENDINGS,
    MG_FEATURE_OWN_TIME, /* on the path, but for waiting for a CPU; of a part, its length */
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
    size_t n_failed;
    double mean; /* these four are of the latency */
    MgTime median;
    MgTime p90;
    MgTime p99;
    MgRequestId typical; /* MG_NONE if it is empty */
    MgNorm *norms;       /* by feature */
} MgCluster;

typedef enum {
    MG_CALL_WAITS = 1 << 0,     /* it may wait for another thread of the request */
    MG_CALL_BY_CHANCE = 1 << 1, /* whether it is made depends on timing */
    MG_CALL_ON_SOCKET = 1 << 2,
} MgCallFlags;

/* An attribute's value that is far more common in a group than among the rest of its routes. */
typedef struct {
    MgFieldsId field; /* or MG_NO_FIELDS, for passing through `caller` */
    MgCallerId caller;
    double share; /* 0 for none */
    double usual_share;
} MgTellingValue;

/* Anomalous requests with one culprit. */
typedef struct {
    MgRequestId worst;
    uint32_t cluster; /* MG_NONE if they are of several */
    MgTime start;
    MgTime end;
    size_t count;
    size_t n_victims;
    MgTime lost; /* their latencies beyond their clusters' medians */
    MgTellingValue traits[MG_MAX_TELLING_VALUES];
} MgOddGroup;

typedef enum {
    MG_REQUESTS_FROM_THREADS,
    MG_REQUESTS_FROM_EXCHANGES, /* these two have parts */
    MG_REQUESTS_FROM_SPANS,
} MgRequestOrigin;

typedef struct MgRequests {
    MgRequestOrigin origin;
    MgStrings texts; /* the first is empty */
    MG_VECTOR(MgRequestPart) parts;
    MG_VECTOR(MgPartKind) part_kinds;
    MG_VECTOR(MgOddGroup) odd_groups; /* the most time lost first */
    MgSystemCalls *calls;
    uint8_t *call_flags;
    GArray *clocks;            /* of MgClock */
    GPtrArray *notes;          /* what the trace lacks, and how to record it; translated */
    MG_VECTOR(MgRequest) list; /* by start */
    MG_VECTOR(MgSlice) slices;
    MG_VECTOR(MgArrow) arrows;
    MG_VECTOR(MgStretch) stretches;
    MG_VECTOR(MgFeature) features;
    MgIntMap feature_ids;
    MG_VECTOR(MgFeatureAmount) amounts;
    size_t *first_amounts; /* by request, and one more */
    uint32_t n_clusters;
    bool has_routes; /* whether clusters go by name, and not by behaviour */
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

static inline bool mg_requests_have_parts(const MgRequests *requests)
{
    return requests->origin != MG_REQUESTS_FROM_THREADS;
}

static inline const MgPartKind *mg_requests_get_part_kind(const MgRequests *requests, uint32_t part)
{
    return &requests->part_kinds.items[requests->parts.items[part].kind];
}

static inline const char *mg_requests_get_part_name(const MgRequests *requests, uint32_t part)
{
    return mg_system_calls_get_name(requests->calls,
                                    mg_requests_get_part_kind(requests, part)->name);
}

static inline const char *mg_requests_get_text(const MgRequests *requests, MgStringId text)
{
    return mg_strings_get(&requests->texts, text);
}

/* Whether the request is anomalous by its own doing, and not through waiting for others. */
static inline bool mg_request_is_culprit(const MgRequest *request)
{
    return request->reason.cause != MG_CAUSE_NONE &&
           request->reason.cause != MG_CAUSE_WAITING_FOR_CPU && !request->reason.is_queued;
}

/* "apache2 (200)", or "pay (pod-2)" for an instance of a service. */
static inline const char *mg_requests_get_thread_name(const MgRequests *requests, MgCallerId id)
{
    const MgCaller *caller = mg_requests_get_caller(requests, id);
    return caller->label != MG_NONE
               ? mg_strings_get(&requests->calls->names, caller->label)
               : mg_trace_get_resource_name(requests->calls->trace, caller->resource);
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

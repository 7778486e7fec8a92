/* Who could not go on before whom, in a form that knows no format.
 *
 * An actor is a resource that takes part. It alternates work and stops. A stop is a call in which
 * it may wait, or an instant at which it releases another. A dependency says that one stop cannot
 * end before another has begun. From its start to that release a stop is waiting; the rest of it is
 * transfer. The stop of a meeting belongs to no actor: it begins when the last member has come. */
#pragma once

#include "base/mg-progress.h"
#include "derive/channels/mg-processes.h"
#include "trace/mg-scope.h"

typedef uint32_t MgStopId;
typedef uint32_t MgActorId;

/* The kind of a stop that is a mere instant, and of work that lies in no state. */
#define MG_NO_KIND ((MgKindId)((1U << MG_KIND_BITS) - 1))

typedef enum {
    MG_WAIT_NONE,
    MG_WAIT_LATE_SENDER,
    MG_WAIT_LATE_RECEIVER,
    MG_WAIT_COLLECTIVE,
    MG_WAIT_LOCK,
    MG_WAIT_WAKE_UP,
    MG_WAIT_CHILD,
    MG_WAIT_OUTSIDE, /* for a timer, a device or somebody unknown: a cause in itself */
    MG_N_WAIT_PATTERNS,
} MgWaitPattern;

typedef struct {
    MgTime start;
    MgTime end;
    MgActorId actor; /* MG_NONE for a meeting */
    uint32_t kind : MG_KIND_BITS;
    uint32_t pattern : 7;     /* an MgWaitPattern: that of its latest release */
    uint32_t bounds_team : 1; /* a parallel region begins or ends here, on its master or a worker */
    MgStopId releaser; /* the latest of those that it depends on, never a meeting; or MG_NONE */
    uint32_t first_dependency; /* they end where the next stop's begin */
} MgStop;

/* Its first and last stops are instants, where its life begins and ends. If the first depends on
 * others, they started it, and that stop runs from their release to its first sign of life. */
typedef struct {
    MgResourceId resource;
    uint32_t lane; /* of the states that name its work, or MG_NONE */
    MgStopId first_stop;
    MgStopId end_stop;
    bool has_peers; /* it is one of the ranks or threads that share a program's work */
    bool lingers;   /* it is asleep when the recording ends, which did not wait for it */
} MgActor;

typedef struct {
    MgTrace *trace;
    uint32_t n_actors;
    MgActor *actors;
    MgActorId *actor_by_resource; /* or MG_NONE */
    uint32_t n_stops;             /* by actor and then by time, and then the meetings */
    uint32_t first_meeting;
    MgStop *stops;          /* and one more, which ends the last one's dependencies */
    MgStopId *dependencies; /* the stops that must have begun */
    MgStopId *order;        /* every stop, after all that its end depends on */
    bool has_waits; /* some call depends on another actor, or some actor is idle until one acts */
    bool *is_stop_kind;     /* by kind */
    uint64_t n_inferred;    /* collectives whose members or root the trace does not give */
    uint64_t n_dropped;     /* dependencies that closed a circle */
    MgProcesses *processes; /* their commands and parents; NULL unless strace recorded them */
} MgGraph;

/* `wait_kinds` are patterns for the names of the user's own waits, or NULL. */
MgGraph *mg_graph_new(MgTrace *trace, const char *const *wait_kinds, MgProgress *progress,
                      GError **error);
void mg_graph_free(MgGraph *graph);

static inline bool mg_graph_has_dependencies(const MgGraph *graph)
{
    return graph->has_waits;
}

static inline bool mg_stop_is_first(const MgGraph *graph, MgStopId stop)
{
    return stop == graph->actors[graph->stops[stop].actor].first_stop;
}

/* When a stop ceased to wait: its start, if it never did. */
static inline MgTime mg_stop_get_release(const MgGraph *graph, const MgStop *stop)
{
    if (stop->releaser == MG_NONE)
        return stop->pattern == MG_WAIT_OUTSIDE ? stop->end : stop->start;
    return CLAMP(graph->stops[stop->releaser].start, stop->start, stop->end);
}

/* A range of time that an analysis is cut to. */
typedef struct {
    MgTime from;
    MgTime to;
} MgInterval;

static inline MgInterval mg_interval_from_scope(const MgScope *scope, const MgTrace *trace)
{
    const MgTime to = mg_scope_get_end(scope, trace);
    return (MgInterval){MIN(scope->from, to), to};
}

static inline MgTime mg_interval_clamp(MgInterval interval, MgTime time)
{
    return CLAMP(time, interval.from, interval.to);
}

/* How much of the time from `start` to `end` lies in it. */
static inline MgTime mg_interval_overlap(MgInterval interval, MgTime start, MgTime end)
{
    return mg_interval_clamp(interval, end) - mg_interval_clamp(interval, start);
}

static inline MgTime mg_stop_get_waiting(const MgGraph *graph, const MgStop *stop, MgInterval range)
{
    return mg_interval_overlap(range, stop->start, mg_stop_get_release(graph, stop));
}

/* The work between an actor's stop, which is not its first, and the one before. */
static inline MgTime mg_stop_get_work(const MgStop *stop, MgInterval range)
{
    return mg_interval_overlap(range, stop[-1].end, stop->start);
}

/* The actor's first stop that ends after `time`, or else its last. */
MgStopId mg_actor_find_stop(const MgGraph *graph, const MgActor *actor, MgTime time);
/* For scripts: "late-sender". */
const char *mg_wait_pattern_get_name(MgWaitPattern pattern);
/* Work that lies in no state is called "computing", as simulators call it. */
const char *mg_trace_get_work_name(const MgTrace *trace, MgKindId kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgGraph, mg_graph_free)

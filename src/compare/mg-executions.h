/* Runs of one task, each with its call tree, from one trace or more. Calls are known by their paths
 * of names, so that trees from different traces and formats line up. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-scope.h"

#define MG_UNKNOWN_TIME (-1)
#define MG_METRIC_ONE 1000000
/* The path of no call: the execution itself. */
#define MG_ROOT_PATH 0

typedef uint32_t MgPathId;

/* A parent's id is below its children's. */
typedef struct {
    MgPathId parent;
    MgStringId name;
    uint32_t depth;
} MgCallPath;

/* What one execution spent on one path: nanoseconds, or the weight of samples. */
typedef struct {
    MgPathId path;
    uint32_t n_calls;
    double self;
    double total;
} MgPathCost;

typedef struct {
    uint32_t run;
    MgResourceId resource;
    MgTime start;
    MgTime duration;
    MgTime self;
    MgTime cpu; /* or MG_UNKNOWN_TIME */
    bool is_unfinished;
    uint32_t n_costs;
    size_t first_cost;
    int32_t anomaly; /* these two in units of 1 / MG_METRIC_ONE; all five -1 where unknown */
    int32_t score;
    int32_t cluster;
    int32_t pattern; /* its row in the table of patterns, from 1 */
    int32_t phase;   /* in which it starts, from 1; 0 in an outlier */
} MgExecution;

typedef enum {
    MG_EXECUTION_FUNCTION, /* each outermost call */
    MG_EXECUTION_EVENTS,   /* from an event to another, on one resource */
    MG_EXECUTION_THREAD,
    MG_EXECUTION_TRACE,
    MG_EXECUTION_REQUEST, /* these are made in src/requests */
    MG_EXECUTION_AREA,    /* each resource of the scope, even if it has nothing in the range */
} MgExecutionSort;

/* It borrows its patterns. */
typedef struct {
    MgExecutionSort sort;
    const char *pattern; /* of the function, or of the event that begins */
    const char *end_pattern;
} MgDefinition;

typedef struct {
    MgTrace *trace;
    MgScope scope;
    const char *track; /* NULL: functions if there are any, else the usual track, else samples */
    bool takes_rest;   /* for an area: the time outside the scope's range */

} MgTracePart;

/* What is known of the executions from one source. */
typedef struct {
    MgTrace *trace;       /* NULL if it was let go once it had been read */
    double sample_weight; /* 0 where calls are timed */
    double scale;         /* of its means, so that areas of unequal size compare */
    MgWeightUnit unit;    /* of its costs */
    bool is_estimated;
    bool has_finished; /* whether any execution is */
    char *name;        /* of a trace that was let go */
} MgRunFacts;

/* The side that a run is on. A text of these has one for each run. */
#define MG_SIDE_A 'a'
#define MG_SIDE_B 'b'
#define MG_SIDE_NONE '-'

/* Immutable once built, and reference-counted. */
typedef struct {
    MgDefinition definition; /* its patterns are its own */
    uint32_t n_runs;
    MgRunFacts *runs;
    bool is_inverted; /* its paths start at the innermost function */
    MgStrings names;
    MG_VECTOR(MgCallPath) paths;
    MgPathId *paths_by_name;
    MG_VECTOR(MgExecution) list; /* by run, then start */
    MG_VECTOR(MgPathCost) costs;
    MgStrings resources; /* in a run without its trace, an execution's resource is one of these */
    char *sides;         /* NULL leaves it to the filters which runs a group takes */
    GHashTable *former_names; /* by a function's name, the one that it had in A; or NULL */
} MgExecutions;

MgExecutions *mg_executions_ref(MgExecutions *executions);
void mg_executions_unref(MgExecutions *executions);

static inline const char *mg_executions_get_name(const MgExecutions *executions, MgPathId path)
{
    return mg_strings_get(&executions->names, executions->paths.items[path].name);
}

static inline const char *mg_executions_get_run_name(const MgExecutions *executions, uint32_t run)
{
    const MgRunFacts *facts = &executions->runs[run];
    return facts->trace != NULL ? facts->trace->name : facts->name;
}

/* NULL unless the function was renamed. */
const char *mg_executions_get_former_name(const MgExecutions *executions, const char *function);
/* The path of the resource that it ran on. */
char *mg_execution_dup_resource(const MgExecutions *executions, const MgExecution *execution);

/* MG_WEIGHT_COUNT where the runs differ. */
static inline MgWeightUnit mg_executions_get_unit(const MgExecutions *executions)
{
    for (uint32_t run = 1; run < executions->n_runs; run++) {
        if (executions->runs[run].unit != executions->runs[0].unit)
            return MG_WEIGHT_COUNT;
    }
    return executions->runs[0].unit;
}

/* An unfinished one is cut short, and would pull a mean down. It counts only if its run has no
 * other. */
static inline bool mg_execution_counts(const MgExecutions *executions, const MgExecution *execution)
{
    return !execution->is_unfinished || !executions->runs[execution->run].has_finished;
}

/* The names from the outermost to `path`, which they borrow, ending in NULL. */
const char **mg_executions_dup_names(const MgExecutions *executions, MgPathId path);
/* The longest path that `names` begin with. */
MgPathId mg_executions_find_path(const MgExecutions *executions, const char *const *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgExecutions, mg_executions_unref)

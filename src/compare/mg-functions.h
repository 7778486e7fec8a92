/* Two groups compared function by function, whatever the path that led to each. */
#pragma once

#include "compare/mg-noise.h"

typedef enum {
    MG_EVERY_FUNCTION,
    MG_CALLERS, /* of one function, each with the time that this spent for it */
    MG_CALLEES, /* of one function, each with the time that it spent for this */
} MgFunctionSet;

/* Immutable. Its rows are the names of the executions; row 0 is the execution itself. */
typedef struct {
    MgExecutions *executions;
    MgFunctionSet set;
    bool has_both;
    MgPathMean *means[MG_N_GROUPS];
    MgNoise noise;
    /* Those that either group has: by the size of their change, or with one group by their time. */
    MG_VECTOR(MgStringId) ranking;
} MgFunctions;

/* `function` is for callers and callees; one that is never called has none. */
MgFunctions *mg_functions_new(const MgGroups *groups, MgFunctionSet set, const char *function);
void mg_functions_free(MgFunctions *functions);

/* The time that a list is about: a function's own, or all that goes through a call. */
static inline MgCost mg_functions_get_cost(const MgFunctions *functions)
{
    return functions->set == MG_EVERY_FUNCTION ? MG_COST_SELF : MG_COST_TOTAL;
}

static inline MgMeanPair mg_functions_get_pair(const MgFunctions *functions, MgStringId name)
{
    return (MgMeanPair){{&functions->means[MG_GROUP_A][name], &functions->means[MG_GROUP_B][name]},
                        name == 0};
}

/* The function that grows, not within the noise, by more than `share` of A's mean execution: by
 * self time if there is one, else by total time, else 0 for the whole. MG_NONE if nothing does.
 * Among runs, a change whose noise is unknown does not count. */
MgStringId mg_functions_find_regression(const MgFunctions *functions, double share, MgCost *cost);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgFunctions, mg_functions_free)

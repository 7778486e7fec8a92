/* The mean call trees of two groups, path by path. Means, not sums, so that groups of unequal size
 * compare fairly. The method is that of Doray and Dagenais. */
#pragma once

#include "compare/mg-noise.h"

/* Where a path lies along a flame graph, from 0 to 1. It has room for the larger of its two self
 * times, and for its callees, so that nothing of either group is lost. */
typedef struct {
    double offset;
    double width;
} MgPathPlace;

/* Immutable and reference-counted. */
typedef struct {
    MgExecutions *executions;
    size_t counts[MG_N_GROUPS];
    MgPathMean *means[MG_N_GROUPS]; /* these two are by path */
    MgPathPlace *places;
    MgNoise noise;
    uint32_t max_depth;
    /* The paths that either group has, largest change in self time first. */
    MG_VECTOR(MgPathId) ranking;
} MgDifference;

MgDifference *mg_difference_new(const MgGroups *groups);
MgDifference *mg_difference_ref(MgDifference *difference);
void mg_difference_unref(MgDifference *difference);

/* With one group empty there is nothing to compare, only the other to show. */
static inline bool mg_difference_has_both(const MgDifference *difference)
{
    return difference->counts[MG_GROUP_A] > 0 && difference->counts[MG_GROUP_B] > 0;
}

static inline const MgPathMean *mg_difference_get_only(const MgDifference *difference,
                                                       MgPathId path)
{
    return &difference->means[difference->counts[MG_GROUP_A] > 0 ? MG_GROUP_A : MG_GROUP_B][path];
}

/* B less A. */
static inline double mg_difference_get_change(const MgDifference *difference, MgPathId path,
                                              MgCost cost)
{
    return difference->means[MG_GROUP_B][path].means[cost] -
           difference->means[MG_GROUP_A][path].means[cost];
}

static inline MgMeanPair mg_difference_get_pair(const MgDifference *difference, MgPathId path)
{
    return (MgMeanPair){
        {&difference->means[MG_GROUP_A][path], &difference->means[MG_GROUP_B][path]},
        path == MG_ROOT_PATH};
}

MgCertainty mg_difference_judge(const MgDifference *difference, MgPathId path, MgCost cost);
/* The innermost path whose total grows, not within the noise, by more than `share` of A's mean
 * execution; of several, that which grows most. MG_NONE if there is none. */
MgPathId mg_difference_find_regression(const MgDifference *difference, double share);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgDifference, mg_difference_unref)

/* The means of two groups, their spread, and whether chance explains their difference.
 *
 * The executions of one run share that run's luck. So where the runs have sides, or a group has
 * several, the run is the unit: means are over runs, and only their spread counts as noise. */
#pragma once

#include "compare/mg-groups.h"

typedef enum {
    MG_COST_TOTAL,
    MG_COST_SELF,
    MG_N_COSTS,
} MgCost;

/* Per execution of one group, counting 0 for those that lack the path. */
typedef struct {
    bool is_present;
    double n_calls;
    double means[MG_N_COSTS];
    double deviations[MG_N_COSTS]; /* among the units; NAN where a single one gives no idea of it */
} MgPathMean;

typedef enum {
    MG_WITHIN_NOISE,
    MG_BEYOND_NOISE,
    MG_NOISE_UNKNOWN,
} MgCertainty;

/* One path or function, in both groups. */
typedef struct {
    const MgPathMean *sides[MG_N_GROUPS];
    bool is_whole; /* it is the execution itself */
} MgMeanPair;

/* What the tests of one list of paths or functions have in common. */
typedef struct {
    bool is_by_run;
    size_t n_units[MG_N_GROUPS];
    double sample_weight; /* the largest of any run, or 0 */
    size_t n_tests;
    double sums[MG_N_COSTS]; /* of the means that are tested, in both groups */
} MgNoise;

/* Where a path's costs are counted, for a list of something other than paths. */
typedef struct {
    uint32_t row;       /* or MG_NONE; row 0 is the execution itself */
    bool adds_total;    /* false below a path that is in the same row */
    bool adds_self;     /* and its calls */
    bool self_is_total; /* in an inverted tree */
} MgPathShare;

/* Gives each of `means` a new array of `n_rows`. `shares` is by path; NULL gives each its own row.
 */
MgNoise mg_noise_measure(const MgGroups *groups, const MgPathShare *shares, size_t n_rows,
                         MgPathMean *means[MG_N_GROUPS]);

static inline double mg_mean_pair_get_change(MgMeanPair pair, MgCost cost)
{
    return pair.sides[MG_GROUP_B]->means[cost] - pair.sides[MG_GROUP_A]->means[cost];
}

MgCertainty mg_noise_judge(const MgNoise *noise, MgMeanPair pair, MgCost cost);
/* Half the width of the change's interval, which leaves out 0 just if the change is beyond the
 * noise. NAN if that is unknown. */
double mg_noise_get_margin(const MgNoise *noise, MgMeanPair pair, MgCost cost);
/* The runs a side that would, 9 times in 10, show a change of `share` in the whole. 0 if the noise
 * is unknown. */
uint32_t mg_noise_count_runs_needed(const MgNoise *noise, MgMeanPair whole, double share);

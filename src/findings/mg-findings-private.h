#pragma once

#include "findings/mg-findings.h"

#include <math.h>

/* Bits per unit: about what doubling one cell in 10,000 is worth. */
#define MG_LEAST_SCORE 2e-5

/* One odd host is worth naming however many others there are, so for the thresholds an outlier
 * counts as if it were among at most a thousand leaves. */
static inline double mg_get_outlier_boost(const MgModel *model)
{
    return MAX(model->n_leaves / 1000.0, 1);
}

typedef MG_VECTOR(MgFinding) MgCandidates;

/* These add what they find below one node. */
void mg_find_changes(const MgModel *model, MgNodeId node, MgCandidates *found);
void mg_find_outliers(const MgModel *model, MgNodeId node, MgCandidates *found);

typedef struct {
    uint32_t first;
    uint32_t end;
} MgSliceRun;

/* The strongest faint episode among the slices that are not taken, and the run that holds it and
 * its flanks. False if there is none. */
bool mg_scan_for_episode(const MgModel *model, MgNodeId node, const bool *is_taken,
                         MgSliceRun *inside, MgSliceRun *around);

/* The amounts of the series of a node's leaves, in order, over some slices. */
typedef struct {
    double *sums;
    double n_slices;
} MgSample;

/* Fills in who is behind the difference between two samples, and what changed for them. Returns the
 * bits that this account explains: those lost by merging the samples, were the leaves behind it
 * one resource and the rest another. */
double mg_finding_blame(MgFinding *finding, const MgModel *model, MgSample unusual, MgSample usual);

/* Of the kinds, that whose rise, or else fall, tells most. */
MgShift mg_shift_choose(const double *rates, const double *usual, uint32_t n_kinds);

static inline void mg_leaf_runs_add(MgLeafRuns *runs, uint32_t first, uint32_t end)
{
    if (runs->length > 0 && mg_vector_last(runs).end == first)
        mg_vector_last(runs).end = end;
    else
        mg_vector_push(runs, (MgLeafRun){first, end});
}

/* Merging cells loses the sum of this over the parts, less its value for the whole. */
static inline double mg_get_concentration(double amount, double n_cells)
{
    return amount > 0 ? amount * log2(amount / n_cells) : 0;
}

void mg_finding_clear(MgFinding *finding);
double mg_select_median(const double *values, size_t count);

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

/* These add what they find below one node. */
void mg_find_changes(const MgModel *model, MgNodeId node, MgCandidates *found);
void mg_find_trend(const MgModel *model, MgNodeId node, MgCandidates *found);
void mg_find_outliers(const MgModel *model, MgNodeId node, MgCandidates *found);

/* Moves the candidates that are news into the list, and clears the others. They come best first. */
void mg_findings_keep_best(MgFindings *findings, MgCandidates *candidates);
/* Makes a phase change a trend, if it is a stair in a steady slope. */
void mg_finding_try_as_trend(MgFinding *finding, const MgModel *model);
/* Measures a finding's figures afresh, on the very leaves and slices that it will be told with.
 * False if they then show nothing. */
bool mg_finding_settle_figures(MgFinding *finding, const MgModel *model);
/* The amount of a kind per leaf and slice, over `slices` less those in `hole`. */
double mg_leaves_measure_rate(const MgLeafRuns *leaves, const MgModel *model, uint32_t kind,
                              MgSliceRun slices, MgSliceRun hole);

/* The causes, and then the trends in the work of a step. */
void mg_find_causes(const MgModel *model, const MgCauses *causes, MgCandidates *found);
/* False for what only shows the victims of the `leading` findings, or costs next to nothing. */
bool mg_finding_adds_to_causes(const MgFinding *finding, const MgModel *model,
                               const MgCauses *causes, const MgCandidates *leading);
/* Those that take a good part of the time go to `leading`. */
void mg_find_long_instances(const MgModel *model, MgCandidates *leading, MgCandidates *others);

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

/* Merging cells loses the sum of this over the parts, less its value for the whole. */
static inline double mg_get_concentration(double amount, double n_cells)
{
    return amount > 0 ? amount * log2(amount / n_cells) : 0;
}

uint32_t mg_finding_count_leaves_in(const MgFinding *finding, MgLeafRun run);
void mg_finding_clear(MgFinding *finding);
double mg_select_median(const double *values, size_t count);

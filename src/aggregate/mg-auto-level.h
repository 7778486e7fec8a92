/* The level with the shortest description: each part must save more loss than it takes to describe.
 *
 * A loss is a log-likelihood ratio in units of the model's noise, so a part's price is that noise
 * times the logarithm of the number of cells, as in Schwarz's criterion. Simulated runs have almost
 * no noise, so the price also has a floor: a difference too faint to see is not worth a part. */
#pragma once

#include "aggregate/mg-solver.h"

/* No more aggregates than this can be taken in at a glance. */
#define MG_MOST_OPENING_PARTS 200

/* The p of that level, with few digits. If it has more than `most_parts`, and that is not 0, the
 * price rises until it has no more. NAN if cancelled. */
double mg_quality_find_auto_p(MgQuality *quality, size_t most_parts, const MgProgress *progress);

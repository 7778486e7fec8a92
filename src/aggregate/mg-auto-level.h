/* The level with the shortest description: each part must save more loss than it takes to describe.
 *
 * A loss is a log-likelihood ratio in units of the model's noise, so a part's price is that noise
 * times the logarithm of the number of cells, as in Schwarz's criterion. Simulated runs have almost
 * no noise, so the price also has a floor: a difference too faint to see is not worth a part. */
#pragma once

#include "aggregate/mg-solver.h"

/* The p of that level, with few digits. NAN if cancelled. */
double mg_quality_find_auto_p(MgQuality *quality, const MgProgress *progress);

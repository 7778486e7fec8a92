/* The slider's axis: 0 for a single part, 1 for the finest level.
 *
 * It is the logarithm of the number of parts, except that real traces jump, say from 4 parts to
 * 200 with no level between, which would leave half the slider dead. So the widest gaps are probed
 * first, and those proven empty are shortened. The axis is then fixed: it does not move under the
 * thumb as more levels are found. */
#pragma once

#include "aggregate/mg-levels.h"

typedef struct {
    double weight;
    double log_parts;
    double detail;
} MgKnot;

typedef MG_VECTOR(MgKnot) MgDetailAxis;

/* Adds what its probes find to `levels`. Free `axis->items`. */
void mg_detail_axis_init(MgDetailAxis *axis, MgLevels *levels, MgSolver *solver,
                         const MgProgress *progress);
double mg_detail_axis_locate(const MgDetailAxis *axis, const MgMerit *merit);

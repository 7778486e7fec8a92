/* How long a step of a program takes, from the rhythm of a few of its resources. It needs no
 * dependencies, and reads no more than a few lanes. */
#pragma once

#include "aggregate/mg-sources.h"

/* Within `from` to `to`; 0 where the resources do not repeat themselves. */
MgTime mg_find_step_length(const MgTrace *trace, const MgSources *sources, MgTime from, MgTime to);
/* A number of slices of which each holds whole steps; 0 where there are too few steps for that. */
uint32_t mg_fit_slices_to_steps(MgTime length, MgTime step_length, uint32_t most_slices);

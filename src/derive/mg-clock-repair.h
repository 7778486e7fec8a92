/* Corrects the clocks of ranks, where a message arrives before it was sent or a rank leaves a
 * collective before another has entered. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-trace.h"

/* For a trace that was just built, and is not yet shared. It counts what it does as repairs. */
void mg_trace_repair_clocks(MgTrace *trace, MgProgress *progress);

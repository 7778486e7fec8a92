/* Cuts a recorded trace into windows. */
#pragma once

#include "base/mg-progress.h"
#include "phases/mg-windowing.h"
#include "trace/mg-trace.h"

/* The whole windows from `from` up to `to`, or to the end for 0; an error if they are fewer than
 * `least`. Settles the length and the basis that `windowing` leaves open. */
MgTimeWindows *mg_trace_cut_windows(const MgTrace *trace, MgTime from, MgTime to, size_t least,
                                    MgWindowing *windowing, MgProgress *progress, GError **error);

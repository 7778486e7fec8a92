/* What changed from the first run to another, in the selection, by kind and by resource. */
#pragma once

#include "compare/mg-run-changes.h"
#include "compare/mg-time-shift.h"
#include "study/mg-result.h"

/* Of the run against the first; for the first itself, of the second. */
MG_DECLARE_RESULT(changes, MgRunChanges)

/* Of the same two runs, in the zoom; none unless in both some resources wait for others. */
MG_DECLARE_RESULT(time_shift, MgTimeShift)

/* The run that is held against the first when `run` is the one at hand. */
static inline MgRunId mg_run_get_compared(MgRunId run)
{
    return MAX(run, 1);
}

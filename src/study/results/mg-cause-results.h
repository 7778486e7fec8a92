/* Who waits for whom, why, and what a change would gain. */
#pragma once

#include "causes/mg-causes.h"
#include "causes/mg-run-path.h"
#include "study/results/mg-graph-results.h"
#include "study/results/mg-selection-results.h"

/* These are of the zoom. */
MG_DECLARE_RESULT(causes, MgCauses)
MG_DECLARE_RESULT(waits, MgWaits)
MG_DECLARE_RESULT(run_path, MgRunPath)
/* Of the selection. */
MG_DECLARE_RESULT(efficiency, MgEfficiency)

static inline MgInterval mg_get_zoomed_time(const MgInputs *inputs)
{
    return mg_interval_from_scope(&mg_get_zoom(inputs)->scope, mg_get_graph(inputs)->trace);
}

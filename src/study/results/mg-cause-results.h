/* Who waits for whom, why, and what a change would gain. */
#pragma once

#include "causes/mg-causes.h"
#include "causes/mg-run-path.h"
#include "causes/mg-waits.h"
#include "study/results/mg-selection-results.h"

extern const MgSetting mg_wait_kind_setting;

/* These two are of the whole run. */
MG_DECLARE_RESULT(graph, MgGraph)
MG_DECLARE_RESULT(bursts, MgBursts)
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

/* Above two runs side by side: how their times are aligned, and a heading for each. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_RUNS_BAR (mg_runs_bar_get_type())
G_DECLARE_FINAL_TYPE(MgRunsBar, mg_runs_bar, MG, RUNS_BAR, MgPane)

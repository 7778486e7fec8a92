/* The statistics of the selection, as a table that sorts and copies. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_STATS_VIEW (mg_stats_view_get_type())
G_DECLARE_FINAL_TYPE(MgStatsView, mg_stats_view, MG, STATS_VIEW, MgPane)

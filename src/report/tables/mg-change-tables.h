/* What changed from one run to another. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-change-results.h"

extern const MgTableType mg_kind_changes_table;
extern const MgTableType mg_resource_changes_table;
/* The window's lists, by MgStatsTable. */
extern const MgTableType mg_change_list_tables[MG_N_STATS_TABLES];

/* The statistics of the selection. The columns are those of MgStat, less any that the measure
 * lacks.
 */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-record-results.h"

extern const MgTableType mg_kind_stats_table;
extern const MgTableType mg_resource_stats_table;

MgValue mg_stat_get_value(const MgStats *stats, const MgStatsRow *row, MgStat stat);

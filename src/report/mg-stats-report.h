/* Statistics as tables. */
#pragma once

#include "aggregate/mg-stats.h"
#include "report/mg-writer.h"

/* Its label is NULL where the measure has no such figure. */
MgName mg_stat_get_name(MgMeasure measure, MgStatsTable table, MgStat stat);
MgValue mg_stat_get_value(const MgStats *stats, const MgStatsRow *row, MgStat stat);
/* "name", "total", "self", "share", "count", "median", "p95", "p99" or "max". */
bool mg_stat_parse(const char *name, MgStat *stat);

void mg_report_stats(MgWriter *writer, const MgStats *stats, MgStatsTable table, MgStat order,
                     bool is_reversed);

#pragma once

#include "report/mg-table.h"
#include "study/results/mg-series-results.h"

extern const MgTableType mg_series_table;
/* Of an MgTimeShift: each resource's change in work, waiting and transfer. */
extern const MgTableType mg_time_shift_table;

#pragma once

#include "report/mg-table.h"
#include "study/results/mg-cause-results.h"

extern const MgTableType mg_waits_table;
extern const MgTableType mg_delay_costs_table;
extern const MgTableType mg_run_path_table;

/* For scripts one object, which is null where nothing was measured; for people a line each. */
void mg_put_efficiency(MgWriter *writer, const MgEfficiency *efficiency);

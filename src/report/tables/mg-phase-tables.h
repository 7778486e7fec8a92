/* Phases and outliers. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-phase-results.h"

/* These four are of the phases. */
extern const MgTableType mg_phases_table;
extern const MgTableType mg_outliers_table;
extern const MgTableType mg_phase_map_table;
extern const MgTableType mg_phase_windows_table;
/* The window's list. */
extern const MgTableType mg_outlier_list_table;

void mg_put_windowing(MgWriter *writer, const MgWindowing *windowing, size_t n_windows);

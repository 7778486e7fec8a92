/* How well a model foresees outliers. All are tables of an MgPrediction. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-phase-results.h"

/* For one that has scores; the second is the window's list. */
extern const MgTableType mg_scores_table;
extern const MgTableType mg_score_list_table;
/* What became of each window. */
extern const MgTableType mg_decisions_table;

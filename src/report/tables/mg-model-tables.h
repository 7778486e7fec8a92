/* A model, and what aggregation makes of it. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-aggregate-results.h"

/* Reading it back as a trace gives the same leaves, slices and values. */
extern const MgTableType mg_model_table;
/* Its last column is each part's share of every kind. */
extern const MgTableType mg_aggregates_table;
extern const MgTableType mg_levels_table;

/* Its measure, size and range. */
void mg_put_model_facts(MgWriter *writer, const void *model);

/* A model, and what aggregation makes of it. */
#pragma once

#include "aggregate/mg-levels.h"
#include "report/mg-writer.h"

/* Its measure, size and range. */
void mg_report_model_facts(MgWriter *writer, const MgModel *model);
/* The model table. Reading it back gives the same leaves, slices and values. */
void mg_report_model(MgWriter *writer, const MgModel *model);
/* `with_shares` adds each part's share of every kind. */
void mg_report_partition(MgWriter *writer, const MgQuality *quality, const MgPartition *partition,
                         bool with_shares);
/* The `count` coarsest levels, which must be complete. */
void mg_report_levels(MgWriter *writer, const MgLevels *levels, size_t count);

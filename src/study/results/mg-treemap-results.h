/* The zoom's resources over the selected time, aggregated in space alone. */
#pragma once

#include "study/results/mg-aggregate-results.h"

typedef struct {
    MgAggregates *aggregates;
    MgOutliers outliers;
} MgTreemap;

MG_DECLARE_RESULT(treemap, MgTreemap)

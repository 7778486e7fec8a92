/* The outliers among the findings, for pictures in which they would be too small to see. */
#pragma once

#include "aggregate/mg-area.h"

#define MG_MAX_OUTLIERS 12

typedef struct {
    size_t count;
    MgArea areas[MG_MAX_OUTLIERS]; /* the strongest first */
} MgOutliers;

MgOutliers mg_outliers_find(const MgModel *model, MgProgress *progress);

/* Makes a model whose records lie in other processes. */
#pragma once

#include "aggregate/mg-model.h"
#include "aggregate/slicing/mg-series.h"

/* A replacement for mg_series_slice(). A zeroed maker means that function itself. */
typedef struct {
    MgSeriesSet *(*slice)(const MgModel *model, const MgSources *sources, const void *data,
                          MgProgress *progress, GError **error);
    const void *data;
} MgSeriesMaker;

MgModel *mg_model_new_with(MgTrace *trace, const MgModelOptions *options, MgSeriesMaker slicing,
                           MgProgress *progress, GError **error);

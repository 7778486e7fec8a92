/* Fills a model's kinds and series, once its nodes and slices are set. Private to the model. */
#pragma once

#include "aggregate/mg-sources.h"

bool mg_model_fill_series(MgModel *model, const MgSources *sources, MgProgress *progress,
                          GError **error);

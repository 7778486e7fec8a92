/* Fills a model's kinds and series. Private to the model. */
#pragma once

#include "aggregate/mg-slicer.h"
#include "aggregate/mg-sources.h"

/* Once the model has its slices: cuts each resource into series, and lists the kinds. The result
 * is by resource; its keys are the model's kinds, and hidden ones are gone from it. */
MgSeriesSet *mg_series_cut(MgModel *model, const MgSources *sources, MgProgress *progress,
                           GError **error);
/* Once it has its nodes too. */
bool mg_series_add_up(MgModel *model, const MgSeriesSet *sets, GError **error);
void mg_series_free(const MgModel *model, MgSeriesSet *sets);

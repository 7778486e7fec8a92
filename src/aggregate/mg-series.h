/* Fills a model's kinds and series. Private to the model. */
#pragma once

#include "aggregate/mg-slicer.h"
#include "aggregate/mg-sources.h"
#include "base/mg-progress.h"

/* Once the model has its slices: cuts each resource into series. The result is by resource. */
MgSeriesSet *mg_series_slice(const MgModel *model, const MgSources *sources,
                             const MgAmountSource *amounts, MgProgress *progress, GError **error);

/* Lists the model's kinds. They become the keys of `sets`, and hidden ones leave it. */
void mg_series_list_kinds(MgModel *model, MgSeriesSet *sets);
/* Once it has its nodes too. */
bool mg_series_add_up(MgModel *model, const MgSeriesSet *sets, GError **error);
void mg_series_free(const MgModel *model, MgSeriesSet *sets);

/* Makes a model from a trace: chooses the lanes, cuts them into slices and shapes the hierarchy. */
#pragma once

#include "aggregate/mg-model-data.h"
#include "base/mg-progress.h"

MgModel *mg_model_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error);
MgModel *mg_model_ref(MgModel *model);
void mg_model_unref(MgModel *model);

/* Whether making the model with `fit` would have given it the same slices. */
bool mg_model_suits(const MgModel *model, MgFit fit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgModel, mg_model_unref)

/* The mode, slices, measure and track. A change activates the window's action of that name. */
#pragma once

#include "workspace/mg-analysis.h"

#include <adwaita.h>

#define MG_TYPE_MODEL_CONTROLS (mg_model_controls_get_type())
G_DECLARE_FINAL_TYPE(MgModelControls, mg_model_controls, MG, MODEL_CONTROLS, AdwBin)

void mg_model_controls_show(MgModelControls *self, const MgAnalysis *analysis);

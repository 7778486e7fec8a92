/* The settings that shape the model, other than its filters. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_MODEL_CONTROLS (mg_model_controls_get_type())
G_DECLARE_FINAL_TYPE(MgModelControls, mg_model_controls, MG, MODEL_CONTROLS, MgPane)

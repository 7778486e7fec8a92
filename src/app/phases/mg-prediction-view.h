/* Training, and how it scored. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_PREDICTION_VIEW (mg_prediction_view_get_type())
G_DECLARE_FINAL_TYPE(MgPredictionView, mg_prediction_view, MG, PREDICTION_VIEW, MgPane)

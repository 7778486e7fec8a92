/* Phases and outliers over time. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_RIBBON_VIEW (mg_ribbon_view_get_type())
G_DECLARE_FINAL_TYPE(MgRibbonView, mg_ribbon_view, MG, RIBBON_VIEW, MgPane)

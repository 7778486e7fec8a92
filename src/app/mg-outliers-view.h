/* The outliers, with their reasons. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_OUTLIERS_VIEW (mg_outliers_view_get_type())
G_DECLARE_FINAL_TYPE(MgOutliersView, mg_outliers_view, MG, OUTLIERS_VIEW, MgPane)

#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_SERIES_PANE (mg_series_pane_get_type())
G_DECLARE_FINAL_TYPE(MgSeriesPane, mg_series_pane, MG, SERIES_PANE, MgPane)

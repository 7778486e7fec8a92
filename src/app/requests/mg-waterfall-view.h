/* The chosen request: why it is odd, and its waterfall above that of a typical one. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_WATERFALL_VIEW (mg_waterfall_view_get_type())
G_DECLARE_FINAL_TYPE(MgWaterfallView, mg_waterfall_view, MG, WATERFALL_VIEW, MgPane)

/* The call paths by their change in self time. A row marks its frame in the flame graph. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_PATHS_VIEW (mg_paths_view_get_type())
G_DECLARE_FINAL_TYPE(MgPathsView, mg_paths_view, MG, PATHS_VIEW, MgPane)

/* The requests clustered by their patterns of calls, and those patterns. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_PATTERNS_VIEW (mg_patterns_view_get_type())
G_DECLARE_FINAL_TYPE(MgPatternsView, mg_patterns_view, MG, PATTERNS_VIEW, MgPane)

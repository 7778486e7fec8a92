/* The zoom's delay costs beside its waits. A row selects its resource. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_WAITS_VIEW (mg_waits_view_get_type())
G_DECLARE_FINAL_TYPE(MgWaitsView, mg_waits_view, MG, WAITS_VIEW, MgPane)

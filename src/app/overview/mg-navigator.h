/* The bar above the overview: the zoom's history, the selection's bounds, and the strip of the
 * whole trace, on which a click or a drag moves the zoom. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_NAVIGATOR (mg_navigator_get_type())
G_DECLARE_FINAL_TYPE(MgNavigator, mg_navigator, MG, NAVIGATOR, MgPane)

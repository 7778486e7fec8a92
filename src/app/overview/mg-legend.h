/* The model's kinds with their colours and shares, to be hidden, grouped and recoloured; and the
 * key to the pictures' marks. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_LEGEND (mg_legend_get_type())
G_DECLARE_FINAL_TYPE(MgLegend, mg_legend, MG, LEGEND, MgPane)

/* The flame graph of the selection, with the choice of what to hold it against. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_FLAME_PANE (mg_flame_pane_get_type())
G_DECLARE_FINAL_TYPE(MgFlamePane, mg_flame_pane, MG, FLAME_PANE, MgPane)

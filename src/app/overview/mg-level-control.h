/* The curves, the slider under them and the value of p. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_LEVEL_CONTROL (mg_level_control_get_type())
G_DECLARE_FINAL_TYPE(MgLevelControl, mg_level_control, MG, LEVEL_CONTROL, MgPane)

void mg_level_control_focus_slider(MgLevelControl *self);

/* The curves, the slider under them and the value of p. It emits "changed" whenever the level
 * shown, or what is known about it, may have changed. */
#pragma once

#include "aggregate/mg-explorer.h"

#include <adwaita.h>

#define MG_TYPE_LEVEL_CONTROL (mg_level_control_get_type())
G_DECLARE_FINAL_TYPE(MgLevelControl, mg_level_control, MG, LEVEL_CONTROL, AdwBin)

/* Starts `explorer`, and borrows it until another, or NULL, is set. */
void mg_level_control_set_explorer(MgLevelControl *self, MgExplorer *explorer);
const MgExploration *mg_level_control_get_exploration(const MgLevelControl *self);

void mg_level_control_set_p(MgLevelControl *self, double p);
/* Finer for 1, coarser for -1. */
void mg_level_control_step(MgLevelControl *self, int direction);
void mg_level_control_focus_slider(MgLevelControl *self);

/* How the pictures of the Phases page answer the pointer. */
#pragma once

#include "app/widgets/mg-view-pane.h"

extern const MgViewBehaviour mg_ribbon_behaviour;
extern const MgViewBehaviour mg_phase_map_behaviour;

/* These act in the run of any pane, whose phases are known. */

/* Selects the stretch or the outliers around a window, and chooses its phase. */
void mg_pane_select_stretch(void *pane, uint32_t window);
/* Chooses a phase, or none for MG_NONE, and selects its next stretch. */
void mg_pane_choose_phase(void *pane, uint32_t phase);

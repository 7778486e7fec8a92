/* Each phase, and what sets it apart. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_PHASES_LIST (mg_phases_list_get_type())
G_DECLARE_FINAL_TYPE(MgPhasesList, mg_phases_list, MG, PHASES_LIST, MgPane)

/* The map of behaviour. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_PHASE_MAP_VIEW (mg_phase_map_view_get_type())
G_DECLARE_FINAL_TYPE(MgPhaseMapView, mg_phase_map_view, MG, PHASE_MAP_VIEW, MgPane)

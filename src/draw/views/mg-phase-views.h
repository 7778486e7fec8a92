#pragma once

#include "draw/mg-ribbon.h"
#include "draw/mg-view.h"
#include "study/results/mg-phase-results.h"

/* The phases over time, and in a figure their map too. Its layout is an MgRibbon, and it finds a
 * window. */
extern const MgViewType mg_phases_view;
/* The map of behaviour. It finds a unit. */
extern const MgViewType mg_phase_map_view;

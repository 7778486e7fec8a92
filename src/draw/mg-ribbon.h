/* Phases over time: how busy each window was, in the colour of its phase; a ribbon of the phases
 * alone; the outliers; and when a policy had detail on. Also the map. */
#pragma once

#include "draw/mg-axis.h"
#include "phases/mg-phases.h"
#include "phases/mg-policy.h"

typedef struct {
    const MgPhases *phases;
    const MgDecisions *decisions; /* or NULL */
    MgTime decided_length;        /* of their windows */
    MgTime from;                  /* both 0 for all the windows */
    MgTime to;
    uint32_t phase; /* the others are faded, unless it is MG_NONE */
} MgRibbonScene;

typedef struct {
    MgTimeScale scale;
    MgRect plot; /* all the rows */
} MgRibbon;

MgColour mg_phase_get_colour(uint32_t phase);

MgRibbon mg_ribbon_lay_out(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                           MgRect bounds);
/* The window under `x`, or an outlier that is within reach of it. MG_NONE if there is none. */
uint32_t mg_ribbon_find(const MgRibbon *ribbon, const MgPhases *phases, double x);

/* A square for each unit, whose area tells how many windows fell on it. Returns the grid. */
MgRect mg_phase_map_lay_out(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                            MgRect bounds);
MgRect mg_phase_map_locate(MgRect grid, const MgPhases *phases, uint32_t unit);
/* MG_NONE outside the grid. */
uint32_t mg_phase_map_find(MgRect grid, const MgPhases *phases, MgPoint point);

/* Lays out a group's column of density charts, one for each metric. */
#pragma once

#include "compare/mg-density.h"
#include "draw/mg-draw-list.h"

typedef struct {
    const MgBinning *binning;
    const MgDensity *density;
    const MgFilter *filter;
    MgGroup group;
    const MgTheme *theme;
    const MgRunPoints *points; /* to draw in place of the bars, or NULL */
} MgDensityScene;

/* Fills `plots` with where each metric's bars are; it is empty for one that has no chart. */
void mg_density_charts_lay_out(MgRect plots[MG_N_METRICS], MgDrawList *list,
                               const MgDensityScene *scene, MgRect bounds);
MgColour mg_group_get_colour(MgGroup group);

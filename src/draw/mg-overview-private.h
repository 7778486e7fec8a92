#pragma once

#include "draw/mg-overview.h"

/* Each takes the room for its left axis from `overview->plot`. */
void mg_overview_lay_out_areas(MgOverview *overview, MgDrawList *list, const MgScene *scene);
void mg_overview_lay_out_bars(MgOverview *overview, MgDrawList *list, const MgScene *scene);

/* The strip of the plot that an area's slices cover. */
MgRect mg_overview_get_strip(const MgOverview *overview, const MgModel *model, MgArea area);
/* Leaves a pixel to the right and below, where there is one to spare, so that parts stand apart. */
MgRect mg_overview_inset(MgRect rect);
/* Writes a kind's name and share on a rectangle of `colour`, if they fit. */
void mg_overview_label(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                       const char *name, double share);

#pragma once

#include "draw/overview/mg-overview.h"

/* The share and the density at which a colour has its full strength. */
typedef struct {
    double share;
    double density;
} MgShading;

/* Each takes the room for its left axis from `overview->plot`. */
void mg_overview_lay_out_areas(MgOverview *overview, MgDrawList *list, const MgScene *scene);
void mg_overview_lay_out_bars(MgOverview *overview, MgDrawList *list, const MgScene *scene);

void mg_overview_lay_out_treemap(MgOverview *overview, MgDrawList *list, const MgScene *scene);

/* Once the left axis has its room, leaves the plot only its part of the scene's frame. */
void mg_overview_enter_frame(MgOverview *overview, const MgScene *scene);

/* The leaf that would be at `point` if the cell were opened all the way. */
uint32_t mg_treemap_find_leaf(const MgModel *model, const MgOverviewCell *cell, MgPoint point);

/* `mix` is that of `area`. */
void mg_overview_add_cell(MgOverview *overview, MgRect rect, MgArea area, MgHatch hatch,
                          const MgMix *mix);
MgShading mg_overview_get_shading(const MgOverview *overview);
MgColour mg_overview_get_colour(const MgScene *scene, const MgOverviewCell *cell, MgShading full);
/* The strip of the plot that an area's slices cover. */
MgRect mg_overview_get_strip(const MgOverview *overview, const MgModel *model, MgArea area);
/* Leaves a pixel to the right and below, where there is one to spare, so that parts stand apart. */
MgRect mg_overview_inset(MgRect rect);
/* Writes a kind's name and share on a rectangle of `colour`, if they fit. */
void mg_overview_label(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                       const char *name, double share);

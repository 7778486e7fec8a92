#pragma once

#include "draw/overview/mg-overview.h"

/* Each takes the room for its left axis from `overview->plot`. */
void mg_overview_lay_out_areas(MgOverview *overview, MgDrawList *list, const MgScene *scene);
void mg_overview_lay_out_bars(MgOverview *overview, MgDrawList *list, const MgScene *scene);

void mg_overview_lay_out_treemap(MgOverview *overview, MgDrawList *list, const MgScene *scene);

/* Once the left axis has its room, leaves the plot only its part of the scene's frame. */
void mg_overview_enter_frame(MgOverview *overview, const MgScene *scene);

/* The leaf that would be at `point` if the cell were opened all the way. */
uint32_t mg_treemap_find_leaf(const MgModel *model, const MgOverviewCell *cell, MgPoint point);

/* The tile of the largest node that begins `run` and lies within it. */
MgRect mg_treemap_locate_leaves(const MgOverview *overview, const MgModel *model, MgLeafRun run);
/* Appends where some leaves lie over a span of time. Not for a treemap. */
void mg_overview_locate_leaves(const MgOverview *overview, const MgModel *model,
                               const MgLeafRuns *runs, MgInterval span, MgRects *rects);
void mg_overview_mark_findings(MgOverview *overview, MgDrawList *list, const MgScene *scene);

/* `mix` is that of `area`. */
void mg_overview_add_cell(MgOverview *overview, const MgScene *scene, MgRect rect, MgArea area,
                          MgHatch hatch, const MgMix *mix);
/* The strip of the plot that an area's slices cover. */
MgRect mg_overview_get_strip(const MgOverview *overview, const MgModel *model, MgArea area);

/* Once all the cells are added, and before any is coloured. */
void mg_overview_choose_shading(MgOverview *overview, const MgScene *scene);
MgColour mg_overview_get_colour(const MgOverview *overview, const MgScene *scene,
                                const MgOverviewCell *cell);
/* Writes a kind's name and share on a rectangle of `colour`. False if they do not fit. */
bool mg_overview_label(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                       const char *name, double share);
/* The same for what a cell's colour stands for. */
bool mg_overview_label_cell(MgDrawList *list, const MgScene *scene, const MgOverviewCell *cell,
                            MgRect rect, MgColour colour);
/* A cell's kinds side by side; time in no state is left blank. Overwrites `mix`. */
void mg_overview_draw_shares(MgDrawList *list, const MgScene *scene, const MgOverviewCell *cell,
                             MgMix *mix, MgRect bar);
void mg_overview_draw_scale(const MgOverview *overview, MgDrawList *list, const MgScene *scene,
                            MgRect room);

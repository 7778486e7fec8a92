/* Lays out a partition: as rectangles over resources and time, or in time mode as stacked bars. */
#pragma once

#include "aggregate/mg-partition.h"
#include "draw/mg-draw-list.h"

/* What to draw, and in which colours. */
typedef struct {
    const MgQuality *quality;
    const MgPartition *partition;
    const MgColour *colours; /* per kind of the model */
    const MgTheme *theme;
} MgScene;

/* A rectangle of the picture. It is one part, unless it is hatched: then it stands for several
 * whose rows are too thin to draw. */
typedef struct {
    MgRect rect;
    MgArea area;
    MgHatch hatch;
    MgAmount dominant;
    double share;
    double density; /* per cell of the model */
} MgOverviewCell;

/* A zeroed MgOverview is ready, and can be laid out again and again. */
typedef struct {
    MgRect plot;
    MG_VECTOR(MgOverviewCell) cells;
    bool uses_hatch[MG_HATCH_CROSS + 1];
    bool shows_gaps;
} MgOverview;

/* Appends the picture to `list`. */
void mg_overview_lay_out(MgOverview *overview, MgDrawList *list, const MgScene *scene,
                         MgRect bounds);
/* NULL outside the cells. */
const MgOverviewCell *mg_overview_find(const MgOverview *overview, double x, double y);
void mg_overview_clear(MgOverview *overview);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgOverview, mg_overview_clear)

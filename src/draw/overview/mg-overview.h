/* Lays out a partition: as rectangles over resources and time, in time mode as stacked bars, and
 * in space mode as a treemap. */
#pragma once

#include "aggregate/mg-hit-map.h"
#include "aggregate/mg-partition.h"
#include "compare/mg-alignment.h"
#include "draw/mg-key.h"
#include "draw/mg-rows.h"
#include "draw/overview/mg-tint.h"
#include "findings/mg-findings.h"
#include "findings/mg-outliers.h"
#include "study/mg-marks.h"

/* What to draw, and in which colours. */
typedef struct {
    const MgQuality *quality;
    const MgPartition *partition;
    const MgColour *colours; /* per kind of the model */
    const MgTheme *theme;
    const MgHitMap *hits; /* these two may be NULL */
    const MgMarks *marks;
    MgRange frame;              /* the time that the picture spans beside another run; or zeroed */
    const MgOutliers *outliers; /* that a treemap rings, or NULL */
    const MgTint *tint;         /* of the same model; NULL colours by the dominant kind */
    const MgFindings *findings; /* of the same leaves, to be marked; or NULL */
    double least_axis_width;    /* so that other views' names fit beside the same edge */
} MgScene;

/* A rectangle of the picture. It is one part, unless it is hatched: then it stands for several
 * that are too small to draw. */
typedef struct {
    MgRect rect;
    MgArea area;
    MgHatch hatch;
    MgAmount dominant;
    double total;
    double basis;   /* what its shares are of */
    double value;   /* the tint's */
    double density; /* per cell of the model */
} MgOverviewCell;

/* The share, the density and the tint's value at which a colour has its full strength. */
typedef struct {
    double share;
    double density;
    double value;
    double fill; /* the same for the share of the time that is in any state */
} MgShading;

/* The number on a finding's mark. */
typedef struct {
    MgRect rect;
    size_t rank;
} MgBadge;

/* A zeroed MgOverview is ready, and can be laid out again and again. */
typedef struct {
    MgMode mode;
    MgRect plot;
    MgRect frame; /* the plot, with the time around it that the model lacks */
    MG_VECTOR(MgOverviewCell) cells;
    MgHeadings headings;
    MG_VECTOR(MgBadge) badges;
    MgShading full;
    MgKeys keys;
} MgOverview;

/* Appends the picture to `list`. */
void mg_overview_lay_out(MgOverview *overview, MgDrawList *list, const MgScene *scene,
                         MgRect bounds);
void mg_overview_clear(MgOverview *overview);

/* NULL outside the cells, or the headings. */
const MgOverviewCell *mg_overview_find(const MgOverview *overview, double x, double y);
const MgHeading *mg_overview_find_heading(const MgOverview *overview, double x, double y);

/* The rank of the finding whose number is at `point`, or 0. */
size_t mg_overview_find_finding(const MgOverview *overview, MgPoint point);

/* The leaf and the time nearest to a point. A treemap shows no time, and gives the first. */
uint32_t mg_overview_get_leaf(const MgOverview *overview, const MgModel *model, MgPoint point);
MgTime mg_overview_get_time(const MgOverview *overview, const MgModel *model, double x);
/* What a drag between two points selects. */
MgScope mg_overview_make_scope(const MgOverview *overview, const MgModel *model, MgPoint a,
                               MgPoint b);
/* Replaces `rects` by where `scope` lies in the picture. */
void mg_overview_locate(const MgOverview *overview, const MgModel *model, const MgScope *scope,
                        MgRects *rects);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgOverview, mg_overview_clear)

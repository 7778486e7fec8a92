/* A view as a picture that stands alone, with a heading, axes and a legend. */
#pragma once

#include "aggregate/mg-explorer.h"
#include "draw/mg-flame.h"
#include "draw/mg-gantt.h"
#include "draw/mg-overview.h"
#include "draw/mg-ribbon.h"
#include "requests/mg-request-list.h"

#define MG_FIGURE_MIN_SIZE 300
#define MG_FIGURE_MAX_SIZE 16000

typedef enum {
    MG_VIEW_OVERVIEW,
    MG_VIEW_CURVES,
    MG_VIEW_TREEMAP,
    MG_VIEW_GANTT,
    MG_VIEW_FLAME,
    MG_VIEW_REQUESTS,
    MG_VIEW_WATERFALL,
    MG_VIEW_PHASES,
} MgView;

typedef struct {
    MgDrawList list;
    const MgTheme *theme;
    int width;
    int height;
    int scale;           /* pixels of a PNG to each unit of the size; 0 means 1 */
    const char *caption; /* under the heading, or NULL */
    bool may_shrink;     /* to the height of a flame graph or a waterfall */
} MgFigure;

bool mg_view_parse(const char *name, MgView *view);

/* These fill the list of a figure whose other members are set. `outlined` may be NULL. */
void mg_figure_draw_overview(MgFigure *figure, const MgScene *scene, double p,
                             const MgScope *outlined);
void mg_figure_draw_curves(MgFigure *figure, const MgModel *model,
                           const MgExploration *exploration);

void mg_figure_draw_gantt(MgFigure *figure, const MgGanttScene *scene, double p);

void mg_figure_draw_flame(MgFigure *figure, const MgFlameScene *scene);
void mg_figure_draw_requests(MgFigure *figure, const MgRequestList *list,
                             const MgRequestPick *pick);
void mg_figure_draw_waterfall(MgFigure *figure, const MgRequests *requests, MgRequestId request);
void mg_figure_draw_phases(MgFigure *figure, const MgRibbonScene *scene);

/* Widens `figure`, and puts `right` in the new room. */
void mg_figure_append(MgFigure *figure, const MgFigure *right);

/* Whether `path` ends in .png, .svg or .pdf. */
bool mg_figure_check_path(const char *path, GError **error);
bool mg_figure_save(const MgFigure *figure, const char *path, GError **error);
void mg_figure_clear(MgFigure *figure);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgFigure, mg_figure_clear)

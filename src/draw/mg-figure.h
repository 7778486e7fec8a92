/* A view as a file that stands alone, with a heading, axes and a legend. */
#pragma once

#include "aggregate/mg-explorer.h"
#include "draw/mg-overview.h"

#define MG_FIGURE_MIN_SIZE 300
#define MG_FIGURE_MAX_SIZE 16000

typedef struct {
    MgDrawList list;
    const MgTheme *theme;
    int width;
    int height;
} MgFigure;

/* These fill the list of a figure whose theme and size are set. */
void mg_figure_draw_overview(MgFigure *figure, const MgScene *scene, double p);
void mg_figure_draw_curves(MgFigure *figure, const MgModel *model,
                           const MgExploration *exploration);

/* Whether `path` ends in .png, .svg or .pdf. */
bool mg_figure_check_path(const char *path, GError **error);
bool mg_figure_save(const MgFigure *figure, const char *path, GError **error);
void mg_figure_clear(MgFigure *figure);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgFigure, mg_figure_clear)

/* A picture that stands alone, with a heading and a legend, and its file. */
#pragma once

#include "base/mg-output.h"
#include "draw/mg-key.h"

#define MG_FIGURE_MIN_SIZE 300
#define MG_FIGURE_MAX_SIZE 16000
#define MG_FIGURE_MARGIN 16

typedef struct {
    MgDrawList list;
    const MgTheme *theme;
    int width;
    int height;
    int scale;         /* pixels of a PNG to each unit of the size; 0 means 1 */
    bool may_shrink;   /* to the height of a flame graph or a waterfall */
    const char *title; /* in place of the heading; empty for none, or NULL */
    bool hides_legend;
    MgPoint paper; /* the size of a PDF or SVG, in points; zeroed for a point a pixel */
} MgFigure;

typedef struct {
    const char *source;  /* a file's path, of which the name is shown */
    const char *subject; /* after it, or NULL */
    const char *remark;  /* at the right */
    const char *caption; /* a line below them, or NULL */
} MgFigureHeading;

typedef struct {
    const char *name;
    MgColour colour;
    double weight;
} MgLegendEntry;

/* Returns the room below the heading. */
MgRect mg_figure_draw_heading(MgFigure *figure, MgFigureHeading heading);
double mg_figure_get_legend_height(const MgFigure *figure);
void mg_figure_draw_legend(MgFigure *figure, const MgLegendEntry *entries, size_t count,
                           MgKeys keys, double top);

/* Widens `figure`, and puts `right` in the new room. */
void mg_figure_append(MgFigure *figure, const MgFigure *right);

/* Whether `path` ends in .png, .svg or .pdf. */
bool mg_figure_check_path(const char *path, GError **error);
bool mg_figure_save(const MgFigure *figure, const char *path, GError **error);
/* `extension` is "png", "svg" or "pdf". It does not commit `output`. */
bool mg_figure_write(const MgFigure *figure, const char *extension, MgOutput *output,
                     GError **error);
void mg_figure_clear(MgFigure *figure);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgFigure, mg_figure_clear)

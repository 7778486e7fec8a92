/* What every figure has. Private to the folder. */
#pragma once

#include "draw/mg-figure.h"

#define MG_FIGURE_MARGIN 16

typedef struct {
    const char *name;
    MgColour colour;
    double weight;
} MgLegendEntry;

/* `subject` may be NULL. Returns the room below the heading. */
MgRect mg_figure_draw_heading(MgFigure *figure, const char *source, const char *subject,
                              const char *remark);
double mg_figure_get_legend_height(const MgFigure *figure);
void mg_figure_draw_legend(MgFigure *figure, const MgLegendEntry *entries, size_t count,
                           MgKeys keys, double top);

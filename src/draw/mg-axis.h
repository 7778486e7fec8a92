/* The axes of time and of amounts. */
#pragma once

#include "aggregate/mg-model.h"
#include "draw/mg-draw-list.h"

/* Where time runs in a picture. */
typedef struct {
    double x;
    double width;
    MgTime from;
    MgTime to;
} MgTimeScale;

static inline double mg_time_scale_get_x(MgTimeScale scale, MgTime time)
{
    return scale.x +
           scale.width * (double)(time - scale.from) / (double)MAX(scale.to - scale.from, 1);
}

/* Within the scale. */
MgTime mg_time_scale_get_time(MgTimeScale scale, double x);
/* The x and width of a range, cut to the scale: at least a pixel wide, or empty if outside it. */
MgRect mg_time_scale_locate(MgTimeScale scale, MgTime from, MgTime to);
/* Gives `scope` the time between two points, in numbers as round as the pixels allow. */
void mg_time_scale_choose_range(MgTimeScale scale, double x1, double x2, MgScope *scope);
/* A bar below `y` wherever the tracer lost events. Returns whether there is one. */
bool mg_time_scale_mark_gaps(MgTimeScale scale, MgDrawList *list, const MgTheme *theme,
                             const MgTrace *trace, double y);

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
double mg_axis_choose_step(double least);

double mg_time_axis_get_height(const MgTheme *theme);
/* Ticks for the time from `from` to `to`, along the top of `rect`. */
void mg_time_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect rect, MgTime from, MgTime to);
/* The same for a model's range; that of a table shows its slices. */
void mg_time_axis_draw_model(MgDrawList *list, const MgTheme *theme, MgRect rect,
                             const MgModel *model);

/* Values from 0 at the bottom of `plot` to `top`, labelled in the `width` to its left. */
void mg_amount_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect plot, double width,
                         double top, bool is_share, const char *title);

/* The axes of time and of amounts. */
#pragma once

#include "aggregate/mg-model.h"
#include "draw/mg-draw-list.h"

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
double mg_axis_choose_step(double least);

double mg_time_axis_get_height(const MgTheme *theme);
/* Ticks for the time from `from` to `to`, along the top of `rect`. */
void mg_time_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect rect, MgTime from, MgTime to);
/* The same for a model's range; that of a table shows its slices. */
void mg_time_axis_draw_model(MgDrawList *list, const MgTheme *theme, MgRect rect,
                             const MgModel *model);

/* In the same place, shares from none to all. */
void mg_share_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect rect);

/* Values from 0 at the bottom of `plot` to `top`, labelled in the `width` to its left. */
void mg_amount_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect plot, double width,
                         double top, bool is_share, const char *title);

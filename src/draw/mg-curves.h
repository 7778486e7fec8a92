/* The information and complexity curves over the slider's axis: the finest level at the left, a
 * single part at the right. */
#pragma once

#include "aggregate/mg-explorer.h"
#include "draw/mg-draw-list.h"

/* The curves fill `plot`. Their key stands to its left, from `key_left`; the numbers of parts
 * stand below it, in one line of text. */
void mg_curves_lay_out(MgDrawList *list, const MgTheme *theme, const MgExploration *exploration,
                       MgRect plot, double key_left);

/* The room that the key needs. */
double mg_curves_get_key_width(const MgTheme *theme);

static inline double mg_curves_get_detail(MgRect plot, double x)
{
    return CLAMP(1 - (x - plot.x) / plot.width, 0, 1);
}

/* The whole trace in a thin strip, for bearings: the kinds of each slice, stacked. */
#pragma once

#include "aggregate/mg-hit-map.h"
#include "draw/mg-axis.h"

/* `hits` may be NULL. Outside `shown` the strip is faded. Returns where time runs. */
MgTimeScale mg_strip_lay_out(MgDrawList *list, const MgTheme *theme, const MgModel *whole,
                             const MgColour *colours, const MgHitMap *hits, const MgScope *shown,
                             double least_title_width, MgRect bounds);

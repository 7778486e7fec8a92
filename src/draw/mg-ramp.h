/* Colours that stand for a number, and the scale that says which. They differ in lightness, or
 * between blue and orange, so that they survive colour blindness. */
#pragma once

#include "draw/mg-draw-list.h"

typedef enum {
    MG_RAMP_RISING, /* from 0 to 1 */
    MG_RAMP_SIGNED, /* from -1 to 1 */
} MgRamp;

MgColour mg_ramp_get_colour(MgRamp ramp, const MgTheme *theme, double value);

typedef struct {
    const char *title;
    const char *least;
    const char *most;
} MgRampWords;

double mg_ramp_get_height(const MgTheme *theme);
/* One line: the title, then the colours between their two ends. */
void mg_ramp_draw(MgDrawList *list, MgRamp ramp, const MgTheme *theme, MgRampWords words,
                  MgRect room);

/* Fills `rect`, with its right and lower edges in a tint of its own colour. An edge fades out as
 * the box gets small, so that many cuts never add up to a colour of their own. */
void mg_draw_part(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                  MgHatch hatch, bool has_right_edge);

#pragma once

#include "trace/mg-trace.h"

/* From `from` at 0 to `to` at 1. */
MgColour mg_colour_blend(MgColour from, MgColour to, double amount);
/* Keeps the hue, but brings glaring and near-black colours into a range that reads well over large
 * areas on both light and dark backgrounds. */
MgColour mg_colour_temper(MgColour colour);
/* Near-black or white, whichever shows better on `background`. */
MgColour mg_colour_get_ink(MgColour background);

/* Red, green or blue for 0, 1 or 2, from 0 to 1. */
static inline double mg_colour_get_channel(MgColour colour, int channel)
{
    return (colour >> (16 - 8 * channel) & 0xFF) / 255.0;
}

#pragma once

#include "draw/mg-draw-list.h"

#include <cairo.h>

/* Paints the whole of `surface`, whose device scale is honoured, starting with the theme's
 * background. On an image the boxes are written straight into the pixels, which is some twenty
 * times as fast as filling paths. */
void mg_paint(cairo_surface_t *surface, const MgDrawList *list, const MgTheme *theme);

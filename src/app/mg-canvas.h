/* Shows a draw list. It is laid out and painted only when it changes; the highlight is an overlay,
 * so that pointing costs no repaint. */
#pragma once

#include "draw/mg-draw-list.h"

#include <adwaita.h>

#define MG_TYPE_CANVAS (mg_canvas_get_type())
G_DECLARE_FINAL_TYPE(MgCanvas, mg_canvas, MG, CANVAS, GtkWidget)

/* Runs during drawing, so it must not change any widget. */
typedef void (*MgLayoutFunc)(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data);

void mg_canvas_set_layout(MgCanvas *self, MgLayoutFunc lay_out, void *data);
void mg_canvas_invalidate(MgCanvas *self);
/* An empty rectangle removes it. */
void mg_canvas_set_highlight(MgCanvas *self, MgRect rect);
/* The theme as the desktop has it now. It is valid until the next call. */
const MgTheme *mg_canvas_get_theme(MgCanvas *self);

/* Shows a draw list. It is laid out and painted only when it changes; outlines are an overlay, so
 * that pointing and selecting cost no repaint. It emits "painted" soon after each new picture. */
#pragma once

#include "draw/mg-draw-list.h"

#include <adwaita.h>

#define MG_TYPE_CANVAS (mg_canvas_get_type())
G_DECLARE_FINAL_TYPE(MgCanvas, mg_canvas, MG, CANVAS, GtkWidget)

/* Runs during drawing, so it must not change any widget. */
typedef void (*MgLayoutFunc)(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data);

void mg_canvas_set_layout(MgCanvas *self, MgLayoutFunc lay_out, void *data);
void mg_canvas_invalidate(MgCanvas *self);

typedef enum {
    MG_HIGHLIGHT_POINTED,
    MG_HIGHLIGHT_CHOSEN,
} MgHighlight;

/* Runs at every draw, after the layout and with its data, to call mg_canvas_outline(). */
typedef void (*MgOverlayFunc)(MgCanvas *canvas, void *data);

void mg_canvas_set_overlay(MgCanvas *self, MgOverlayFunc overlay);
/* An empty rectangle draws nothing. */
void mg_canvas_outline(MgCanvas *self, MgRect rect, MgHighlight style);

static inline GdkRGBA mg_colour_to_rgba(MgColour colour)
{
    return (GdkRGBA){(float)mg_colour_get_channel(colour, 0),
                     (float)mg_colour_get_channel(colour, 1),
                     (float)mg_colour_get_channel(colour, 2), 1};
}

/* The theme as the desktop has it now. It is valid until the next call. */
const MgTheme *mg_canvas_get_theme(MgCanvas *self);
/* What a screen reader says of the picture, after its name. */
void mg_canvas_describe(MgCanvas *self, const char *text);

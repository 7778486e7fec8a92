/* Shows any declared view that has a layout: it repaints and describes it as its results change,
 * and turns the pointer's moves into clicks, drags and tooltips. */
#pragma once

#include "app/widgets/mg-canvas.h"
#include "app/widgets/mg-pane.h"
#include "draw/mg-view.h"

#define MG_TYPE_VIEW_PANE (mg_view_pane_get_type())
G_DECLARE_FINAL_TYPE(MgViewPane, mg_view_pane, MG, VIEW_PANE, MgPane)

/* Its functions may be NULL. They are called only while the view is drawn. `hit` is what the view
 * finds at the point, or MG_NONE. */
typedef struct {
    const MgViewType *view;
    const char *label; /* for screen readers; not yet translated */
    GtkBorder margins;
    const char *cursor; /* or NULL */

    void (*click)(MgViewPane *pane, uint32_t hit);
    void (*drag)(MgViewPane *pane, MgPoint from, MgPoint to);
    /* Appends a tooltip's markup, or nothing for no tooltip. */
    void (*explain)(MgViewPane *pane, uint32_t hit, MgPoint point, GString *markup);
    /* Draws with mg_canvas_outline(), which costs no repaint; and what it reads for that. */
    void (*outline)(MgViewPane *pane, MgCanvas *canvas);
    MgReads outline_reads;
} MgViewBehaviour;

/* Once, before it is shown. `behaviour` is static. */
void mg_view_pane_set_up(MgViewPane *self, const MgViewBehaviour *behaviour);
/* As last painted. */
const void *mg_view_pane_get_layout(const MgViewPane *self);
const MgTheme *mg_view_pane_get_theme(MgViewPane *self);

/* One of the two flame graphs, under its breadcrumbs. A click zooms into a frame; the arrow
 * keys walk from frame to frame, and Enter zooms. */
#pragma once

#include "app/widgets/mg-pane.h"
#include "draw/views/mg-flame-views.h"

#define MG_TYPE_FLAME_VIEW (mg_flame_view_get_type())
G_DECLARE_FINAL_TYPE(MgFlameView, mg_flame_view, MG, FLAME_VIEW, MgPane)

/* Once, before it is shown. */
void mg_flame_view_set_up(MgFlameView *self, const MgViewType *view);
void mg_flame_view_add_controls(MgFlameView *self, GtkWidget *controls);
/* What stands in place of the breadcrumbs while nothing is zoomed. */
void mg_flame_view_set_note(MgFlameView *self, const char *text);

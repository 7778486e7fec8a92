/* The Gantt chart of the selection. Zooming and panning it move the selection. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_GANTT_VIEW (mg_gantt_view_get_type())
G_DECLARE_FINAL_TYPE(MgGanttView, mg_gantt_view, MG, GANTT_VIEW, MgPane)

bool mg_gantt_view_has_pointer(const MgGanttView *self);
/* Zooms by `factor` about the pointer, and pans by `shift` widths. */
void mg_gantt_view_nudge(MgGanttView *self, double factor, double shift);
void mg_gantt_view_focus(MgGanttView *self);
/* Without the overview in sight, the cuts between its aggregates would mean nothing. */
void mg_gantt_view_set_alone(MgGanttView *self, bool is_alone);

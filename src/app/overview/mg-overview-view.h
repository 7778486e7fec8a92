/* The aggregated picture. The mouse and the arrow keys move its pointer; a click selects an
 * aggregate or a node, and a drag any stretch of time and resources. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_OVERVIEW_VIEW (mg_overview_view_get_type())
G_DECLARE_FINAL_TYPE(MgOverviewView, mg_overview_view, MG, OVERVIEW_VIEW, MgPane)

/* Of its run's overview. */
GtkWidget *mg_overview_view_new(void);
/* For one from a template, before it is shown: it shows the treemap of the selection. */
void mg_overview_view_show_treemap(MgOverviewView *self);
bool mg_overview_view_has_pointer(const MgOverviewView *self);
/* Zooms by `factor` about the pointer, and pans by `shift` widths. */
void mg_overview_view_nudge(MgOverviewView *self, double factor, double shift);
void mg_overview_view_focus(MgOverviewView *self);

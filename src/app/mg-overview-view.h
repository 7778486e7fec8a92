/* The aggregated picture. The mouse and the arrow keys move its pointer; a click selects an
 * aggregate or a node, and a drag any stretch of time and resources. */
#pragma once

#include "app/mg-pane.h"
#include "draw/mg-overview.h"
#include "workspace/mg-space-view.h"

#define MG_TYPE_OVERVIEW_VIEW (mg_overview_view_get_type())
G_DECLARE_FINAL_TYPE(MgOverviewView, mg_overview_view, MG, OVERVIEW_VIEW, MgPane)

/* From now on it shows this, not the document's own picture. Borrows `view`, which may be NULL. */
void mg_overview_view_show_space(MgOverviewView *self, const MgSpaceView *view);
bool mg_overview_view_has_pointer(const MgOverviewView *self);
/* Zooms by `factor` about the pointer, and pans by `shift` widths. */
void mg_overview_view_nudge(MgOverviewView *self, double factor, double shift);
void mg_overview_view_focus(MgOverviewView *self);

/* The document's picture, without a theme. */
MgScene mg_document_get_scene(const MgDocument *document);

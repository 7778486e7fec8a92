/* The resources as a treemap over the selected time, at the slider's p. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_TREEMAP_VIEW (mg_treemap_view_get_type())
G_DECLARE_FINAL_TYPE(MgTreemapView, mg_treemap_view, MG, TREEMAP_VIEW, MgPane)

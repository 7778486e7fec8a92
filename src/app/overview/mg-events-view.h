/* The records of the selection in order of time, or during a search its hits. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_EVENTS_VIEW (mg_events_view_get_type())
G_DECLARE_FINAL_TYPE(MgEventsView, mg_events_view, MG, EVENTS_VIEW, MgPane)

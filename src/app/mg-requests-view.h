/* The listed requests, as a table that sorts. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_REQUESTS_VIEW (mg_requests_view_get_type())
G_DECLARE_FINAL_TYPE(MgRequestsView, mg_requests_view, MG, REQUESTS_VIEW, MgPane)

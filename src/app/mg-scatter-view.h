/* The requests as dots. A click chooses one, and a drag lists those in its box. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_SCATTER_VIEW (mg_scatter_view_get_type())
G_DECLARE_FINAL_TYPE(MgScatterView, mg_scatter_view, MG, SCATTER_VIEW, MgPane)

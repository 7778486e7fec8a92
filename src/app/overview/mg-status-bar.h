/* The level in words, what is pointed at, the work under way and the repairs. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_STATUS_BAR (mg_status_bar_get_type())
G_DECLARE_FINAL_TYPE(MgStatusBar, mg_status_bar, MG, STATUS_BAR, MgPane)

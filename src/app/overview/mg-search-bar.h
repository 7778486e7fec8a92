/* The search for records, and the count of its hits. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_SEARCH_BAR (mg_search_bar_get_type())
G_DECLARE_FINAL_TYPE(MgSearchBar, mg_search_bar, MG, SEARCH_BAR, MgPane)

void mg_search_bar_open(MgSearchBar *self);

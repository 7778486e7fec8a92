/* Two groups of executions, with their charts, their flame graph and their tables. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_COMPARE_PAGE (mg_compare_page_get_type())
G_DECLARE_FINAL_TYPE(MgComparePage, mg_compare_page, MG, COMPARE_PAGE, MgPane)

void mg_compare_page_focus_search(MgComparePage *self);

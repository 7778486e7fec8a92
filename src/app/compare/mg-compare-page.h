/* Two groups of executions, with their charts, their flame graph and their tables. */
#pragma once

#include "app/widgets/mg-page.h"

#define MG_TYPE_COMPARE_PAGE (mg_compare_page_get_type())
G_DECLARE_FINAL_TYPE(MgComparePage, mg_compare_page, MG, COMPARE_PAGE, MgPane)

extern const MgPageType mg_compare_page;

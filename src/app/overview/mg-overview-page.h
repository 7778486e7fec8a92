/* The overview with all that goes around it: sidebars, details, slider and status bar. */
#pragma once

#include "app/widgets/mg-page.h"

#define MG_TYPE_OVERVIEW_PAGE (mg_overview_page_get_type())
G_DECLARE_FINAL_TYPE(MgOverviewPage, mg_overview_page, MG, OVERVIEW_PAGE, MgPane)

extern const MgPageType mg_overview_page;

void mg_overview_page_focus_slider(MgOverviewPage *self);

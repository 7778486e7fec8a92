/* The Phases page. The phases are found when it is first shown. */
#pragma once

#include "app/widgets/mg-page.h"

#define MG_TYPE_PHASES_PAGE (mg_phases_page_get_type())
G_DECLARE_FINAL_TYPE(MgPhasesPage, mg_phases_page, MG, PHASES_PAGE, MgPane)

extern const MgPageType mg_phases_page;

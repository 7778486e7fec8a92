/* What a window shows before it has a trace: ways to open one, and those opened lately. */
#pragma once

#include <adwaita.h>

#define MG_TYPE_START_PAGE (mg_start_page_get_type())
G_DECLARE_FINAL_TYPE(MgStartPage, mg_start_page, MG, START_PAGE, AdwBin)

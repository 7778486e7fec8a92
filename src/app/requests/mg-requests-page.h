/* The Requests page. The requests are found when it is first shown. */
#pragma once

#include "app/widgets/mg-page.h"

#define MG_TYPE_REQUESTS_PAGE (mg_requests_page_get_type())
G_DECLARE_FINAL_TYPE(MgRequestsPage, mg_requests_page, MG, REQUESTS_PAGE, MgPane)

extern const MgPageType mg_requests_page;

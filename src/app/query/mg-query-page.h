/* SQL over the run: an editor, the queries that are kept, and the rows of the last. */
#pragma once

#include "app/widgets/mg-page.h"

#define MG_TYPE_QUERY_PAGE (mg_query_page_get_type())
G_DECLARE_FINAL_TYPE(MgQueryPage, mg_query_page, MG, QUERY_PAGE, MgPane)

extern const MgPageType mg_query_page;

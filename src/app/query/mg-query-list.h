/* The queries that the workspace keeps, and then examples. A click runs one. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_QUERY_LIST (mg_query_list_get_type())
G_DECLARE_FINAL_TYPE(MgQueryList, mg_query_list, MG, QUERY_LIST, MgPane)

/* Keeps `sql` as the latest, unless it is kept already or is an example. */
void mg_keep_query(MgSession *session, const char *sql);

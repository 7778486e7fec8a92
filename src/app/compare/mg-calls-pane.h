/* The callers and the callees of the chosen function. */
#pragma once

#include "app/widgets/mg-pane.h"
#include "report/mg-table.h"

#define MG_TYPE_CALLS_PANE (mg_calls_pane_get_type())
G_DECLARE_FINAL_TYPE(MgCallsPane, mg_calls_pane, MG, CALLS_PANE, MgPane)

/* Chooses the function in a row of any table of functions, and marks its widest frame. */
void mg_pane_choose_function(void *pane, const MgTable *table, size_t row);

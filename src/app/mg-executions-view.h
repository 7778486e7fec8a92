/* The executions of one group, longest first. A row opens its execution in the Gantt chart. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_EXECUTIONS_VIEW (mg_executions_view_get_type())
G_DECLARE_FINAL_TYPE(MgExecutionsView, mg_executions_view, MG, EXECUTIONS_VIEW, MgPane)

/* Once, before it is shown. */
void mg_executions_view_set_group(MgExecutionsView *self, MgGroup group);

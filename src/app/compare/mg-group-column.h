/* One group of executions: its filter as text, and its density charts. A drag on a chart brushes a
 * range, a drag inside that moves it, and a click clears it. */
#pragma once

#include "app/widgets/mg-pane.h"
#include "compare/mg-groups.h"

#define MG_TYPE_GROUP_COLUMN (mg_group_column_get_type())
G_DECLARE_FINAL_TYPE(MgGroupColumn, mg_group_column, MG, GROUP_COLUMN, MgPane)

/* Once, before it is shown. */
void mg_group_column_set_group(MgGroupColumn *self, MgGroup group);

/* What changed between the two runs in the selection, by kind or by resource. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_CHANGES_VIEW (mg_changes_view_get_type())
G_DECLARE_FINAL_TYPE(MgChangesView, mg_changes_view, MG, CHANGES_VIEW, MgPane)

/* What a change to the selection would gain, and its efficiency. Empty without dependencies. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_WHAT_IF_BOX (mg_what_if_box_get_type())
G_DECLARE_FINAL_TYPE(MgWhatIfBox, mg_what_if_box, MG, WHAT_IF_BOX, MgPane)

/* Says why the chosen call waited, and steps back towards the root. It is empty for other records.
 */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_WHY_BOX (mg_why_box_get_type())
G_DECLARE_FINAL_TYPE(MgWhyBox, mg_why_box, MG, WHY_BOX, MgPane)

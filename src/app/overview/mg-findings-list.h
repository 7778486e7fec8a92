/* What stands out in the overview, best first. Choosing one selects it. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_FINDINGS_LIST (mg_findings_list_get_type())
G_DECLARE_FINAL_TYPE(MgFindingsList, mg_findings_list, MG, FINDINGS_LIST, MgPane)

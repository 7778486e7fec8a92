/* The chosen record with its fields and links, or else a summary of the selection. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_INSPECTOR (mg_inspector_get_type())
G_DECLARE_FINAL_TYPE(MgInspector, mg_inspector, MG, INSPECTOR, MgPane)

/* What an execution is: a call, a span between events, a thread or a trace. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_DEFINITION_BAR (mg_definition_bar_get_type())
G_DECLARE_FINAL_TYPE(MgDefinitionBar, mg_definition_bar, MG, DEFINITION_BAR, MgPane)

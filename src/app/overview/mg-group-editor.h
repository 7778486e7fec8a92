/* A button whose popover merges kinds into named groups, and lists those that there are. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_GROUP_EDITOR (mg_group_editor_get_type())
G_DECLARE_FINAL_TYPE(MgGroupEditor, mg_group_editor, MG, GROUP_EDITOR, MgPane)

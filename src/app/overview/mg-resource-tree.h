/* The trace's resources as a tree, to be hidden or selected. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_RESOURCE_TREE (mg_resource_tree_get_type())
G_DECLARE_FINAL_TYPE(MgResourceTree, mg_resource_tree, MG, RESOURCE_TREE, MgPane)

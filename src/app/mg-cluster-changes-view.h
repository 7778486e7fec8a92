/* What changed in each cluster of requests between two runs. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_CLUSTER_CHANGES_VIEW (mg_cluster_changes_view_get_type())
G_DECLARE_FINAL_TYPE(MgClusterChangesView, mg_cluster_changes_view, MG, CLUSTER_CHANGES_VIEW,
                     MgPane)

/* The clusters of requests: the legend of the scatter plot, and a way to list one. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_CLUSTERS_LIST (mg_clusters_list_get_type())
G_DECLARE_FINAL_TYPE(MgClustersList, mg_clusters_list, MG, CLUSTERS_LIST, MgPane)

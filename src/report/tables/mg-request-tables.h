/* Requests, their clusters and their hosts' clocks. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-request-results.h"

/* These four are of the requests; the first has the highest score first. */
extern const MgTableType mg_requests_table;
extern const MgTableType mg_request_clusters_table;
extern const MgTableType mg_odd_groups_table;
extern const MgTableType mg_hosts_table;
/* The critical path of the chosen request. */
extern const MgTableType mg_request_path_table;
extern const MgTableType mg_cluster_changes_table;

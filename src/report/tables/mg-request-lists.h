/* The lists of the Requests page. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-request-results.h"

extern const MgTableType mg_route_list_table;
extern const MgTableType mg_listed_requests_table;

/* The partial requests come last. */
static inline uint32_t mg_route_list_get_cluster(const MgRequests *requests, size_t row)
{
    return (uint32_t)(row + 1) % requests->n_clusters;
}

static inline size_t mg_route_list_find_row(const MgRequests *requests, uint32_t cluster)
{
    return cluster != MG_PARTIAL_CLUSTER ? cluster - 1 : requests->n_clusters - 1;
}

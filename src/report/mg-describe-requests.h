/* Requests, clusters and patterns in words. */
#pragma once

#include "report/mg-describe-spending.h"
#include "requests/mg-pattern-table.h"
#include "requests/mg-request-changes.h"

/* "waited 41 ms for mariadbd, usually 0.4 ms"; empty for a request with no cause. */
char *mg_describe_reason(const MgRequests *requests, MgRequestId request);
/* "Redis BLPOP took 50 ms"; NULL for a request with no cause. */
char *mg_describe_culprit(const MgRequests *requests, MgRequestId request);
/* "blocked in flock, until apache2 (203) woke it". */
char *mg_describe_stretch(const MgRequests *requests, const MgStretch *stretch);
/* "2,400 requests in 4 clusters; 42 anomalous, 2 partial". */
char *mg_describe_requests(const MgRequests *requests);
char *mg_describe_clock(const MgRequests *requests, const MgClock *clock);
char *mg_describe_cluster_change(const MgClusterChange *change);
const char *mg_cluster_change_get_name(const MgClusterChange *change, const MgRequests *before,
                                       const MgRequests *after);

/* Its calls, between commas. */
char *mg_describe_pattern(const MgPatternTable *table, const MgCallPattern *pattern);
char *mg_describe_reading(const MgPatternTable *table, const MgPatternCluster *cluster);

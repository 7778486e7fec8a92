/* Requests, clusters and patterns in words. */
#pragma once

#include "requests/mg-pattern-table.h"
#include "requests/mg-request-changes.h"

/* Translated. */
const char *mg_spending_get_label(MgSpending spending);
const char *mg_requests_get_spending_label(const MgRequests *requests, MgSpending spending);
const char *mg_cause_get_label(MgCause cause);

/* Three digits tell enough in a sentence. */
char *mg_format_rough_time(double time);

/* "waited 41 ms for mariadbd, usually 0.4 ms"; empty for a request with no cause. */
char *mg_describe_reason(const MgRequests *requests, MgRequestId request);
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

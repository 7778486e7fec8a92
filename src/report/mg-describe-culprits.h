/* What is at fault in a request or a group of them, in the words of their own calls and spans. */
#pragma once

#include "requests/mg-request-data.h"

/* "Redis BLPOP took 50 ms"; NULL for a request with no cause. */
char *mg_describe_culprit(const MgRequests *requests, MgRequestId request);
/* For a request with parts and a cause: the same, with what is usual and whom it held up. */
char *mg_describe_culprit_fully(const MgRequests *requests, MgRequestId request);
/* The part that a stretch is of, with its full text. */
char *mg_describe_part(const MgRequests *requests, const MgStretch *stretch);

/* "40 odd requests of GET /product". */
char *mg_odd_group_dup_title(const MgRequests *requests, const MgOddGroup *group);
/* Its worst request, its victims and what sets it apart. */
char *mg_odd_group_dup_account(const MgRequests *requests, const MgOddGroup *group);
char *mg_describe_odd_group(const MgRequests *requests, const MgOddGroup *group);

/* "db.query 37 %, pricing 23 %", of the cluster's total latency. */
char *mg_describe_time_shares(const MgRequests *requests, const MgCluster *cluster);

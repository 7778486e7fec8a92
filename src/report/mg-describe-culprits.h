/* What is at fault in a request, in the words of its own calls and spans. */
#pragma once

#include "requests/mg-request-data.h"

/* For an anomalous request with parts: "Redis BLPOP took 50 ms". */
char *mg_describe_own_fault(const MgRequests *requests, const MgRequest *request);
/* For a request with parts and a cause: `culprit`, with what is usual and whom it held up. */
char *mg_describe_culprit_fully(const MgRequests *requests, MgRequestId request,
                                const char *culprit);
/* The part that a stretch is of, with its full text. */
char *mg_describe_part(const MgRequests *requests, const MgStretch *stretch);

/* "db.query 37 %, pricing 23 %", of the cluster's total latency. */
char *mg_describe_time_shares(const MgRequests *requests, const MgCluster *cluster);

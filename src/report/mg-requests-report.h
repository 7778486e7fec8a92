#pragma once

#include "report/mg-writer.h"
#include "requests/mg-pattern-table.h"

/* CSV holds one table: the first that each of these names. */

/* The requests, highest score first; their clusters; and the hosts' clocks. */
void mg_report_requests(MgWriter *writer, const MgRequests *requests);
/* One request's critical path, and its slices. */
void mg_report_request(MgWriter *writer, const MgRequests *requests, MgRequestId request);
/* What changed in each cluster; for scripts, also the second run's requests. */
void mg_report_request_changes(MgWriter *writer, const MgRequests *before, const MgRequests *after);
/* The clusters, the patterns, and each execution rewritten. */
void mg_report_patterns(MgWriter *writer, const MgPatternTable *table, const MgTrace *trace);

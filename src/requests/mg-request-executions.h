/* Requests as executions, to be compared in groups. */
#pragma once

#include "requests/mg-pattern-table.h"

/* A request's call tree is its critical path: program, then call, then what it waited for. Partial
 * ones are unfinished. A later run's clusters take the numbers of their matches in the first. One
 * with parts has their tree; `takes_all` counts each span's own time, on the path or not. */
MgExecutions *mg_requests_make_executions(const MgRequests *const *runs, uint32_t n_runs,
                                          bool takes_all);

/* Gives anomaly degrees to executions that are still being built, if their traces have system
 * calls. */
void mg_executions_add_anomaly_degrees(MgExecutions *executions);

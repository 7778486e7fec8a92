/* A trace in the cache. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-trace.h"

/* Notes the key in the trace, if it was stored. */
void mg_trace_file_store(const char *key, MgTrace *trace, MgProgress *progress);
/* NULL if it is not there, or damaged. The trace has no name yet. */
MgTrace *mg_trace_file_find(const char *key, MgProgress *progress);

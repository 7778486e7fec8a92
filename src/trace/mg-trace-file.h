/* A trace's columns as they lie in memory, written to a file that is later mapped. Only the build
 * that wrote one may read it. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-trace.h"

/* `trace` is not a table. */
uint64_t mg_trace_file_measure(const MgTrace *trace);
/* False if a write fails or `progress` is cancelled. */
bool mg_trace_file_write(const MgTrace *trace, int fd, MgProgress *progress);
/* NULL unless every byte is as it was written. The trace has no name yet. */
MgTrace *mg_trace_file_map(int fd, MgProgress *progress);

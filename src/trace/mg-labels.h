/* The names that people know a trace and its resources by. Paths keep the trace's own. */
#pragma once

#include "trace/mg-trace.h"

/* "rank 3" for what a tracer calls "P#3T#0", or the "Master thread" of "MPI Rank 3". */
const char *mg_trace_get_label(const MgTrace *trace, MgResourceId resource);
/* A file's name; or its folder's, where the tracer gives every run's file the same. */
char *mg_path_dup_title(const char *path);

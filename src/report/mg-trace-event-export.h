/* Records as Trace Event JSON, which Perfetto, Chrome and speedscope open. A resource is a thread,
 * with one more for each further track, and its parent is its process. */
#pragma once

#include "study/results/mg-record-results.h"

/* States are cut to the set's range. A name that ends in .gz, .xz or .zst is compressed. With
 * `keeps_paths`, Margay reads the resources back in their places. */
bool mg_export_trace_events(const MgRecordSet *set, bool keeps_paths, const char *path,
                            MgProgress *progress, GError **error);

/* From paths to a trace. Formats are told from the content, and several inputs become one timeline.
 */
#pragma once

#include "base/mg-progress.h"
#include "import/mg-import-options.h"
#include "trace/mg-trace.h"

/* Each of `paths`, which ends in NULL, is a file, a folder, an archive, or "-". */
MgTrace *mg_import(const char *const *paths, const MgImportOptions *options, MgProgress *progress,
                   GError **error);

/* One offset for each of `n_paths`, from what the user typed for the first of them, if anything. */
MgTime *mg_import_parse_offsets(const char *const *typed, size_t n_paths, GError **error);
/* The name that the trace will have: "a.json", or "a.json + 2". */
char *mg_import_dup_name(const char *const *paths);

/* Call it first in main(). The importer runs the program again to decode CTF; in that child, this
 * does the work and never returns. */
void mg_import_serve_if_child(int argc, char **argv);

/* From paths to a trace. Formats are told from the content, and several inputs become one timeline.
 */
#pragma once

#include "base/mg-progress.h"
#include "base/mg-team.h"
#include "trace/mg-trace.h"

/* A zeroed struct holds the defaults. It borrows what it points at. */
typedef struct {
    const char *format; /* one of mg_import_dup_formats(), or NULL to detect it */
    bool has_time_unit; /* for formats that do not state their unit */
    MgTimeUnit time_unit;
    bool strict; /* a repair is an error */
    bool uses_cache;
    const char *symbols;   /* a folder of binaries, or NULL */
    const MgTime *offsets; /* one a path, added to its times; or NULL */
    const MgTeam *team;    /* to read only a share of the inputs, on the time of all; or NULL */
} MgImportOptions;

/* Each of `paths`, which ends in NULL, is a file, a folder, an archive, or "-". */
MgTrace *mg_import(const char *const *paths, const MgImportOptions *options, MgProgress *progress,
                   GError **error);

/* One offset for each of `n_paths`, from what the user typed for the first of them, if anything. */
MgTime *mg_import_parse_offsets(const char *const *typed, size_t n_paths, GError **error);
/* The name that the trace will have: "a.json", or "a.json + 2". */
char *mg_import_dup_name(const char *const *paths);
/* The formats' names, separated by commas. */
char *mg_import_dup_formats(void);

/* Call it first in main(). The importer runs the program again to decode CTF; in that child, this
 * does the work and never returns. */
void mg_import_serve_if_child(int argc, char **argv);

/* From a path to a trace. The format is told from the content. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-trace.h"

/* A zeroed struct holds the defaults. */
typedef struct {
    const char *format; /* one of mg_import_dup_formats(), or NULL to detect it */
    bool has_time_unit; /* for formats that do not state their unit */
    MgTimeUnit time_unit;
    bool strict; /* a repair is an error */
} MgImportOptions;

MgTrace *mg_import(const char *path, const MgImportOptions *options, MgProgress *progress,
                   GError **error);

/* The formats' names, separated by commas. */
char *mg_import_dup_formats(void);

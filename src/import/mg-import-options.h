/* What the user chooses about reading a trace. */
#pragma once

#include "base/mg-team.h"
#include "base/mg-time.h"

/* A zeroed struct holds the defaults. It borrows what it points at. */
typedef struct {
    const char *format; /* one of mg_import_dup_formats(), or NULL to detect it */
    bool has_time_unit; /* for formats that do not state their unit */
    MgTimeUnit time_unit;
    bool strict;       /* a repair is an error */
    bool keeps_clocks; /* as they are, even if messages then arrive before they were sent */
    bool uses_cache;
    const char *symbols;     /* a folder of binaries, or NULL */
    const char *sample_type; /* of a profile that has several, or NULL for its default */
    const MgTime *offsets;   /* one for each path, added to its times; or NULL */
    const MgTeam *team;      /* to read only a share of the inputs, on the time of all; or NULL */
} MgImportOptions;

/* The names that `format` takes, separated by commas. */
char *mg_import_dup_formats(void);

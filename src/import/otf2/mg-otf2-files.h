/* libotf2 does not notice that a file is cut short: it reads on through whatever its buffer held
 * before. So files are checked first, and a cut one is read from a copy that is given an end. */
#pragma once

#include "import/mg-scratch.h"

typedef struct {
    uint64_t size; /* 0 if it is missing. No record is shorter than a byte, so this bounds them */
    bool has_end;  /* or two bytes that look like it, at the end or near it */
    size_t n_trailing; /* the bytes after those */
} MgOtf2File;

MgOtf2File mg_otf2_check_file(const char *path);
/* `stem` is the anchor's path without its extension. */
MgOtf2File mg_otf2_check_location_file(const char *stem, uint64_t location, const char *extension);

/* Makes an archive of just one location, and returns its anchor. NULL if that fails. Its events are
 * followed by an end; or, for a `trap`, by bytes that make reading fail if it gets that far. */
char *mg_otf2_make_stand_in(const char *stem, uint64_t location, bool trap,
                            const MgScratch *scratch);

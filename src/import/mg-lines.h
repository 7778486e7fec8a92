/* Reads a format of one record a line: all cores parse the lines, and one takes them in order. */
#pragma once

#include "import/mg-reader.h"

typedef struct {
    size_t record_size;
    /* Fills `record`, or returns false. Runs on any thread, so it may read only those members of
     * `reader` that never change. */
    bool (*parse)(const void *reader, MgSpan text, void *record);
    /* `record` is NULL for a line that did not parse. The input's line number is this line's. */
    void (*take)(void *reader, MgSpan text, void *record);
} MgLineFormat;

/* Stops early once the builder is past a limit: mg_job_finish() tells. */
void mg_lines_read(const MgImportJob *job, MgInput *input, const MgLineFormat *format,
                   void *reader);

/* Reads a format of one record a line: all cores parse the lines, and one takes them in order. */
#pragma once

#include "import/mg-reader.h"
#include "import/text/mg-text-input.h"

typedef struct {
    size_t record_size;
    /* Fills `record`, or returns false. Runs on any thread, so it may read only those members of
     * `reader` that never change. */
    bool (*parse)(const void *reader, MgSpan text, void *record);
    /* `record` is NULL for a line that did not parse. The input's line number is this line's. */
    void (*take)(void *reader, MgSpan text, void *record);
} MgLineFormat;

/* Stops early once the builder is past a limit: mg_lines_finish() tells. */
void mg_lines_read(const MgImportJob *job, MgTextInput *input, const MgLineFormat *format,
                   void *reader);
/* Counts a repair at the line last taken. */
void mg_lines_repair(const MgImportJob *job, const MgTextInput *input, const MgRepairSort *sort);
/* Ends an input of which `n_records` were read. Having none is an error. */
bool mg_lines_finish(const MgImportJob *job, MgTextInput *input, uint64_t n_records,
                     GError **error);

/* For detection: whether `enough` of the first lines of `head` pass `test`, or in a short file half
 * of them. Blank lines and comments do not count. */
bool mg_lines_match(MgSpan head, bool (*test)(MgSpan line), int enough);

extern const MgRepairSort mg_repair_unknown_line;

/* A text file, line by line, however it was saved: compressed, with a byte order mark, in UTF-16,
 * or with any line ending. */
#pragma once

#include "trace/mg-builder.h"

#define MG_MAX_LINE_BYTES 16000000

typedef struct MgInput MgInput;

/* Reading stops when `progress` is cancelled. Only mg_input_finish() touches `builder`. */
MgInput *mg_input_open(const char *path, const char *name, MgBuilder *builder, MgProgress *progress,
                       GError **error);
void mg_input_free(MgInput *input);

const char *mg_input_get_path(const MgInput *input);
/* For messages. */
const char *mg_input_get_name(const MgInput *input);
/* Whether its path can be opened again, or given to another program, for the same bytes. */
bool mg_input_is_plain_file(const MgInput *input);

/* The text at hand that is not yet taken: at first, enough to tell the format by. Until a line is
 * taken, a NUL and room for a scan follow it. */
MgSpan mg_input_get_head(const MgInput *input);
/* For formats without lines: takes bytes off the head, and adds more to it. False at the end. */
void mg_input_consume(MgInput *input, size_t length);
bool mg_input_fetch(MgInput *input);

/* The next line without its ending. It is valid until the next call, and in memory it is followed
 * by a line feed and room for a scan (mg-scan.h). False at the end or on a failure:
 * mg_input_finish() tells which. */
bool mg_input_next_line(MgInput *input, MgSpan *line);
/* Of the last line taken, from 1. */
uint64_t mg_input_get_line_number(const MgInput *input);
/* Whether the last line taken stops at the end of the file, with no ending. */
bool mg_input_line_is_open(const MgInput *input);
bool mg_input_finish(MgInput *input, GError **error);

/* Sets an error that names the file and `line`, and returns false. */
bool mg_input_fail(const MgInput *input, uint64_t line, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* For a reader that finds its last record incomplete. */
extern const MgRepairSort mg_repair_cut_record;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgInput, mg_input_free)

/* A text file, line by line, however it was saved: compressed, with a byte order mark, in UTF-16,
 * or with any line ending. */
#pragma once

#include "base/mg-scan.h"
#include "trace/mg-builder.h"

#define MG_MAX_LINE_BYTES 16000000

typedef struct MgInput MgInput;
typedef MG_VECTOR(char) MgTextBuffer;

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

/* The next line without its ending. It is valid until the next call. False at the end or on a
 * failure: mg_input_finish() tells which. */
bool mg_input_next_line(MgInput *input, MgSpan *line);

/* Whole lines, each with a line feed, and then room for two scans. A zeroed block is empty. */
typedef struct {
    MgTextBuffer text;
    bool is_open; /* it is the file's last line, which had no ending */
} MgTextBlock;

/* As mg_input_next_line(), for many lines. It may run on one thread while another, which counts the
 * lines, calls mg_input_set_line() and the functions that only report. */
bool mg_input_next_block(MgInput *input, MgTextBlock *block);
void mg_input_set_line(MgInput *input, uint64_t number, bool is_open);

static inline MgSpan mg_text_block_get(const MgTextBlock *block)
{
    return (MgSpan){block->text.items, block->text.length};
}

/* Takes the first line off what is left of a block, and returns it without its ending. */
static inline MgSpan mg_text_block_cut_line(MgSpan *rest)
{
    /* Most lines end within one scan, which saves a call. */
    const uint64_t endings = mg_scan_for(rest->data, '\n');
    MgSpan line =
        mg_span_between(rest->data, endings != 0 ? rest->data + __builtin_ctzll(endings)
                                                 : memchr(rest->data, '\n', rest->length));
    *rest = mg_span_skip(*rest, line.length + 1);
    while (line.length > 0 && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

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

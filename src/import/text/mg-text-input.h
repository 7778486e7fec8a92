/* An input's bytes as UTF-8 text, in lines or as a stream. It converts UTF-16 and UTF-32, drops the
 * byte order mark, and accepts any line ending. Other bytes pass unchanged and unchecked, for
 * speed: the builder makes each name valid UTF-8 when it interns it. */
#pragma once

#include "base/mg-scan.h"
#include "import/bytes/mg-input.h"

#define MG_MAX_LINE_BYTES 16000000

typedef struct MgTextInput MgTextInput;
typedef MG_VECTOR(char) MgTextBuffer;

/* Borrows `bytes`, and consumes none of them until more than the first head is asked for. */
MgTextInput *mg_text_input_new(MgInput *bytes);
void mg_text_input_free(MgTextInput *input);
const MgInput *mg_text_input_get_bytes(const MgTextInput *input);

/* These three are as in mg-input.h, for formats without lines. Until a line is taken, a NUL and
 * room for a scan (mg-scan.h) follow the head. */
MgSpan mg_text_input_get_head(const MgTextInput *input);
void mg_text_input_consume(MgTextInput *input, size_t length);
bool mg_text_input_fetch(MgTextInput *input);

/* The next line without its ending. It is valid until the next call. False at the end or on a
 * failure: mg_text_input_finish() tells which. */
bool mg_text_input_next_line(MgTextInput *input, MgSpan *line);

/* Whole lines, each with a line feed, and then room for two scans. A zeroed block is empty. */
typedef struct {
    MgTextBuffer text;
    bool is_open; /* it is the file's last line, which had no ending */
} MgTextBlock;

/* As mg_text_input_next_line(), for many lines. It may run on one thread while another, which
 * counts the lines, calls mg_text_input_set_line() and the functions that only report. */
bool mg_text_input_next_block(MgTextInput *input, MgTextBlock *block);
void mg_text_input_set_line(MgTextInput *input, uint64_t number, bool is_open);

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

/* The number of the last line taken, counted from 1. */
uint64_t mg_text_input_get_line_number(const MgTextInput *input);
/* Whether the last line taken stops at the end of the file, with no ending. */
bool mg_text_input_line_is_open(const MgTextInput *input);
/* Reports why reading stopped, unless it reached the end of the file. */
bool mg_text_input_finish(MgTextInput *input, GError **error);

/* Sets an error that names the file and `line`, and returns false. */
bool mg_text_input_fail(const MgTextInput *input, uint64_t line, GError **error, const char *format,
                        ...) G_GNUC_PRINTF(4, 5);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTextInput, mg_text_input_free)

/* The lines of strace's output that are no call, signal or exit. */
#pragma once

#include "base/mg-span.h"

/* A frame of -k: " > /bin/sh(main+0x21) [0x10b1]". `function` is empty if the line names none. */
bool mg_strace_parse_frame(MgSpan text, MgSpan *function);
/* A line of -e read= or -e write=. Appends its bytes in hexadecimal, unless `data` is NULL. */
bool mg_strace_parse_dump(MgSpan text, GString *data);
/* The heading of the table of -C, which only sums up the calls above it. */
bool mg_strace_is_table_heading(MgSpan text);
bool mg_strace_is_table_end(MgSpan text);
/* A title above that table, or word that a process has changed between 32 and 64 bits. */
bool mg_strace_is_remark(MgSpan text);

typedef struct {
    const char *start;
    int64_t tid; /* or 0 */
    bool is_attached;
} MgStraceAttachment;

/* "strace: Process 5 attached", which may land at the end of another line's first half. */
bool mg_strace_find_attachment(MgSpan text, MgStraceAttachment *attachment);

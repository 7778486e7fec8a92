/* The shape of one line of strace's output, whichever options it was run with. */
#pragma once

#include "base/mg-time.h"

typedef enum {
    MG_STRACE_CALL,       /* name(arguments) = result */
    MG_STRACE_UNFINISHED, /* name(arguments <unfinished ...> */
    MG_STRACE_RESUMED,    /* <... name resumed>arguments) = result */
    MG_STRACE_SIGNAL,     /* --- name arguments --- */
    MG_STRACE_EXIT,       /* +++ arguments +++ */
} MgStraceSort;

typedef enum {
    MG_STRACE_NO_CLOCK,
    MG_STRACE_TIME_OF_DAY, /* -t, -tt */
    MG_STRACE_EPOCH,       /* -ttt */
    MG_STRACE_SMALL,       /* -r, since the line before; or -ttt, soon after 1970 */
    MG_STRACE_PADDED,      /* -r for sure */
} MgStraceClock;

typedef struct {
    MgStraceSort sort;
    int64_t tid; /* -1 if the line has none */
    MgStraceClock clock;
    MgTime time;
    bool is_coarse;    /* its time stops short of microseconds */
    uint64_t address;  /* of -i, or 0 */
    int64_t other_tid; /* the other id of a thread whose execve changes its id, or 0 */
    MgSpan name;
    MgSpan arguments;
    MgSpan result;
    MgTime duration; /* -1 if the line has none */
} MgStraceLine;

bool mg_strace_parse_line(MgSpan text, MgStraceLine *line);

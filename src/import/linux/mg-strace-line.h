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
    MG_STRACE_RELATIVE,    /* -r: since the line before */
} MgStraceClock;

typedef struct {
    MgStraceSort sort;
    int64_t tid; /* -1 if the line has none */
    MgStraceClock clock;
    MgTime time;
    MgSpan name;
    MgSpan arguments;
    MgSpan result;
    MgTime duration; /* -1 if the line has none */
} MgStraceLine;

bool mg_strace_parse_line(MgSpan text, MgStraceLine *line);

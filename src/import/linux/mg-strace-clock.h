/* Turns the times of strace's lines, on any of its clocks, into one time line. */
#pragma once

#include "import/linux/mg-strace-line.h"
#include "trace/mg-repairs.h"

/* A zeroed one is at the start of a file. */
typedef struct {
    MgTime now;
    MgTime printed; /* the last time that a line gave */
    MgTime days;
    bool has_begun;
    bool is_relative; /* -r */
} MgStraceTimer;

/* Sets `now` to the line's time. Returns the repair that this needed, or NULL. */
const MgRepairSort *mg_strace_timer_advance(MgStraceTimer *timer, const MgStraceLine *line);
/* The same, where times are too coarse to put the line after the end of its thread's last call. */
const MgRepairSort *mg_strace_timer_follow(MgStraceTimer *timer, const MgStraceLine *line,
                                           MgTime last_end);

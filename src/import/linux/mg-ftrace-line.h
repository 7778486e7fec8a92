/* The shape of one line of ftrace's text:
 *
 *     bash-232 (  232) [000] d..2.  21.810587: sched_switch: prev_comm=bash ...
 *     bash-232   0d..2.  587us+: sched_switch: prev_comm=bash ...
 *     21.810587 |   0)  bash-232  | + 15.000 us   |  }
 *
 * The first is the usual one, whose process id and flags are optional. The second is the latency
 * format. The third is the kernel's for function_graph, in which any column may be missing. */
#pragma once

#include "derive/mg-task-event.h"

typedef enum {
    MG_FTRACE_EVENT,
    MG_FTRACE_ENTRY, /* name() { */
    MG_FTRACE_LEAF,  /* name(); */
    MG_FTRACE_EXIT,  /* } */
    MG_FTRACE_TURN,  /* bash-232 => sort-233, in a graph without a column of threads */
} MgFtraceSort;

typedef enum {
    MG_FTRACE_NO_TIME,
    MG_FTRACE_SECONDS,
    MG_FTRACE_TICKS,
} MgFtraceClock;

typedef struct {
    MgFtraceSort sort;
    MgFtraceClock clock;
    MgTaskEvent event; /* its time, place and context */
    MgSpan command;
    MgSpan rest; /* an event's name and fields, a function's name, or the thread that left */
    /* Of a function only. */
    size_t indent;
    MgTime duration; /* -1 if the line has none */
} MgFtraceLine;

bool mg_ftrace_parse_line(MgSpan text, MgFtraceLine *line);
/* Reads "bash-232" or "bash-232 (  232)". */
bool mg_ftrace_parse_task(MgSpan text, MgFtraceLine *line);

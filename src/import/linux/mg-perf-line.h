/* One line of `perf script`. A record is a heading, then perhaps a stack, innermost first:
 *
 *     server 19357/19360 [001] 992.872867: 100000 cpu-clock: ...
 *             55d0c1 compare_keys+0x1d (/srv/server)
 *
 * With -F, any column may be missing. Where only numbers are left, their widths tell them apart. */
#pragma once

#include "derive/mg-kernel.h"

typedef struct {
    uint64_t address;
    MgSpan symbol; /* empty if not printed */
} MgPerfFrame;

/* The most telling column of a heading. All headings of a file have the same. */
typedef enum {
    MG_PERF_BARE,
    MG_PERF_THREADS,
    MG_PERF_TIMES,
} MgPerfLayout;

typedef struct {
    MgPerfLayout layout;
    MgSpan command;
    MgTaskEvent event;
    bool has_thread; /* be it -1 */
    int64_t period;  /* 0 if not printed */
    MgSpan name;     /* of the event, or empty */
    MgSpan rest;     /* with the spaces before it */
} MgPerfHeading;

typedef enum {
    MG_PERF_HEADING,
    MG_PERF_FRAME,
    MG_PERF_DETAIL, /* a further column on a line of its own, such as a source line */
} MgPerfLineSort;

typedef struct {
    MgPerfLineSort sort;
    union {
        MgPerfHeading heading;
        MgPerfFrame frame;
    };
} MgPerfLine;

/* What the start of a file shows. */
typedef struct {
    bool is_perf;
    MgPerfLayout layout;
    MgSpan main_event; /* the first that measures time or cycles, or empty */
} MgPerfOutline;

MgPerfOutline mg_perf_outline(MgSpan head);
/* False for blank lines and comments too. */
bool mg_perf_parse_line(MgSpan text, MgPerfLayout layout, MgPerfLine *line);
/* The one frame of a sample without a call graph. */
bool mg_perf_find_own_frame(const MgPerfHeading *heading, MgPerfFrame *frame);

bool mg_perf_is_tracepoint(MgSpan event);
/* Whether the event's periods are nanoseconds. */
bool mg_perf_is_clock(MgSpan event);

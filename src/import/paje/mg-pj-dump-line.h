/* A line of pj_dump's CSV. Nothing is quoted, so a name may hold the separator; only the run of
 * numbers in the middle of a line is certain. */
#pragma once

#include "base/mg-span.h"
#include "base/mg-time.h"

typedef enum {
    MG_PJ_CONTAINER,
    MG_PJ_STATE,
    MG_PJ_EVENT,
    MG_PJ_VARIABLE,
    MG_PJ_LINK,
    MG_PJ_N_SORTS
} MgPjSort;

typedef struct {
    MgPjSort sort;
    MgSpan head; /* the container and the type */
    MgSpan tail; /* all that follows the numbers */
    MgTime start;
    MgTime end;
    double value; /* of a variable */
} MgPjLine;

bool mg_pj_line_parse(MgSpan text, MgTimeUnit unit, MgPjLine *line);
/* Returns what precedes the first separator, or all of `rest`, and moves `rest` past it. */
MgSpan mg_pj_cut_cell(MgSpan *rest);
/* The same for the name in the tail of a state or event, which leaves the fields of `pj_dump -u`.
 * Those are told by a number among them, outside any brackets. */
MgSpan mg_pj_cut_name(MgSpan *rest);

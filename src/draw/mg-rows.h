/* The leaves of a model as rows, and the hierarchy beside them. */
#pragma once

#include "aggregate/mg-model.h"
#include "draw/mg-draw-list.h"

typedef struct {
    const MgModel *model;
    double top;
    double height;
} MgRows;

/* Siblings that are drawn as one: from `first` up to the node `end`. */
typedef struct {
    MgNodeId first;
    MgNodeId last;
    MgNodeId end;
    uint32_t n_leaves;
    double top;
    double height;
} MgRowGroup;

/* The group that starts at `first`. A node at least `thin` tall stands alone; thinner siblings are
 * gathered until the group is `wanted` tall. */
MgRowGroup mg_rows_get_group(const MgRows *rows, MgNodeId first, double thin, double wanted);

/* The name of some siblings in a picture, which can be clicked. */
typedef struct {
    MgRect rect;
    MgNodeId first;
    MgNodeId end;
} MgHeading;

typedef MG_VECTOR(MgHeading) MgHeadings;

/* Draws the hierarchy from `left`, in `least_width` to `max_width`, and
 * returns the width taken. */
double mg_rows_draw_axis(const MgRows *rows, MgDrawList *list, const MgTheme *theme, double left,
                         double max_width, double least_width, MgHeadings *headings);

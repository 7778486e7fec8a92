/* Which lines a Gantt chart has, and in what order. A folded resource takes one line; an open one
 * takes a line for each track and depth. */
#pragma once

#include "aggregate/mg-model.h"
#include "trace/mg-index.h"
#include "trace/mg-search.h"

#define MG_FOLDED MG_NONE

typedef enum {
    MG_ORDER_HIERARCHY, /* as in the overview */
    MG_ORDER_NAME,
    MG_ORDER_ACTIVITY, /* most records first */
} MgRowOrder;

typedef enum {
    MG_FOLD_MANY, /* unless there are only a few resources */
    MG_FOLD_ALL,
    MG_FOLD_NONE,
} MgFolding;

/* A zeroed struct holds the defaults. */
typedef struct {
    MgRowOrder order;
    MgFolding folding;
    MgIntMap is_folded; /* by resource: the exceptions */
    MG_VECTOR(MgResourceId) pins;
    MgIntMap is_hidden; /* these two by resource */
    MgIntMap is_tall;
    MG_VECTOR(MgResourceId) moves; /* in pairs: a row, and the one whose place it takes */
    const MgSearch *only;          /* whose hits alone are shown, or NULL */
} MgRowChoices;

typedef struct {
    MgResourceId resource;
    const MgIndexedLane *lane;
    uint32_t depth; /* or MG_FOLDED */
    bool begins_resource;
    bool begins_lane;
    bool can_unfold;
    bool continues; /* the line before it, which is thus taller */
} MgGanttLine;

typedef struct {
    MG_VECTOR(MgGanttLine) lines; /* the pinned ones first */
    size_t n_pinned;
    bool follows_hierarchy;
    bool shows_only_hits;
} MgGanttRows;

/* Refills `rows`, which may be zeroed, with the pinned resources and those of `scope` that have
 * records in its time. A scope of all resources means those of the model. */
void mg_gantt_rows_list(MgGanttRows *rows, const MgIndex *index, const MgModel *model,
                        const MgScope *scope, const MgRowChoices *choices);
/* The line that shows a record, or else the first of its resource, or SIZE_MAX. */
size_t mg_gantt_rows_find(const MgGanttRows *rows, const MgIndex *index, MgItem item);
void mg_gantt_rows_clear(MgGanttRows *rows);

/* The record of a line that is nearest to `time`, if within `reach`. */
MgItem mg_gantt_pick_in_line(const MgGanttLine *line, MgTime time, MgTime reach);

void mg_row_choices_clear(MgRowChoices *choices);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgGanttRows, mg_gantt_rows_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRowChoices, mg_row_choices_clear)

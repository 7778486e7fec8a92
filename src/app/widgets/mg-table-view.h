/* Shows any declared table, under a row of headings. Its cells are made only while in view. The
 * user can sort, filter, group, copy and export it. */
#pragma once

#include "app/widgets/mg-pane.h"
#include "report/mg-table.h"
#include "trace/mg-trace.h"

#define MG_TYPE_TABLE_VIEW (mg_table_view_get_type())
G_DECLARE_FINAL_TYPE(MgTableView, mg_table_view, MG, TABLE_VIEW, MgPane)

/* All of it is optional. */
typedef struct {
    void *owner;
    /* `row` is the table's own, however it is sorted. */
    void (*activate)(void *owner, const MgTable *table, size_t row);
    /* For a table whose result is sorted elsewhere; else the view sorts it. */
    void (*sort)(void *owner, size_t column);
    /* The rows are new. `table` is NULL while the result is missing. */
    void (*filled)(void *owner, const MgTable *table);
    /* For a double click or Enter, in place of `activate`. */
    void (*open)(void *owner, const MgTable *table, size_t row);
    /* Of a swatch before each row. */
    MgColour (*get_colour)(const MgTable *table, size_t row);
    bool shows_tools; /* from the start */
} MgTableHandlers;

/* Once, before it is shown. `name` is for screen readers. */
void mg_table_view_set_up(MgTableView *self, const MgTableType *type, const char *name,
                          MgTableHandlers handlers);
/* Shows another table of the same result. */
void mg_table_view_switch(MgTableView *self, const MgTableType *type);
/* Marks the column that the rows come sorted by. */
void mg_table_view_show_order(MgTableView *self, size_t column, bool rises);
/* Scrolls to a row, wherever it stands. SIZE_MAX is none. */
void mg_table_view_set_current(MgTableView *self, size_t row);
void mg_table_view_copy(MgTableView *self);
/* With all its rows, in their own order; NULL while the result is missing or the view is out of
 * sight. */
MgTable *mg_table_view_get_table(const MgTableView *self);

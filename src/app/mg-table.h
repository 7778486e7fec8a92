/* A table of text under a row of headings. Its cells are asked for only while in view. */
#pragma once

#include "app/mg-row-list.h"

#define MG_TYPE_TABLE_VIEW (mg_table_view_get_type())
G_DECLARE_FINAL_TYPE(MgTableView, mg_table_view, MG, TABLE_VIEW, GtkBox)

typedef struct {
    int n_columns;
    const int *widths; /* in pixels for numbers; 0 for text, which shares the rest */
    char *(*dup_text)(void *owner, size_t row, int column);
    void (*activate)(void *owner, size_t row); /* or NULL */
    void (*sort)(void *owner, int column);     /* NULL if the order is fixed */
} MgTableType;

/* Once. `type` is static. */
void mg_table_view_set_type(MgTableView *self, const MgTableType *type, void *owner,
                            const char *name);
/* NULL hides the column. `order` is 1 if it rises, -1 if it falls, and otherwise 0. */
void mg_table_view_set_heading(MgTableView *self, int column, const char *title, int order);
/* In the heading's tooltip. */
void mg_table_view_explain(MgTableView *self, int column, const char *meaning);
MgRowList *mg_table_view_get_rows(const MgTableView *self);

#pragma once

#include "app/widgets/mg-row-list.h"
#include "app/widgets/mg-table-view.h"
#include "report/arrange/mg-arrangement.h"
#include "study/mg-job.h"

/* A column as it is shown. */
typedef struct {
    size_t column;
    char *key;
    char *title;
    int width;
    int title_width;
    bool is_text; /* which rises at first, where numbers fall */
} MgShownColumn;

struct _MgTableView {
    MgPane parent_instance;
    GtkBox *box;
    GtkWidget *headings;
    MgRowList *rows;
    GtkToggleButton *tools_button;
    const MgTableType *type;
    MgReads reads;
    MgTableHandlers handlers;
    MG_VECTOR(MgShownColumn) shown;
    MgTable *table;    /* or NULL */
    MgTable *arranged; /* NULL unless the user has asked for it, and it is ready */
    MgArrangement arrangement;
    MgJob *arranging; /* these two may be NULL */
    MgJob *exporting;
    size_t current;   /* a row of `table`, or SIZE_MAX */
    size_t own_order; /* the column that `table` comes sorted by, or SIZE_MAX */
    bool own_order_rises;
    /* The bar of tools, which is made when it is first shown. */
    GtkWidget *tools;
    GtkEditable *filter;
    GtkDropDown *groups;
    GStrv group_names; /* of its items after the first */
    GtkLabel *note;
    bool is_following;
};

/* The table that is in view, or NULL. */
static inline MgTable *mg_table_view_get_shown(const MgTableView *self)
{
    return mg_arrangement_is_plain(&self->arrangement) ? self->table : self->arranged;
}

/* All that another thread needs to arrange the view's table. */
typedef struct {
    const MgTableType *type;
    MgAnswer *answer; /* which keeps the value alive */
    MgArrangement arrangement;
    char *path;      /* to export it to, or NULL */
    MgTable *result; /* once it is done */
} MgTableOrder;

MgTableOrder *mg_table_order_new(MgTableView *self);
bool mg_table_order_fulfil(void *order, MgProgress *progress, GError **error);
void mg_table_order_free(void *order);

/* After a change to `arrangement`. */
void mg_table_view_rearrange(MgTableView *self);
void mg_table_view_show_tools(MgTableView *self);
/* After a change to the table or its arrangement. */
void mg_table_view_update_tools(MgTableView *self);

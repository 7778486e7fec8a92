/* A list of any length that has widgets only for the rows in view. GTK's own lists keep 200 rows
 * alive, and refilling those takes several frames: too long for lists that follow a drag.
 *
 * The list takes the focus as a whole. The arrow keys move its current row, and Enter or Space
 * activates it. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

#define MG_TYPE_ROW_LIST (mg_row_list_get_type())
G_DECLARE_FINAL_TYPE(MgRowList, mg_row_list, MG, ROW_LIST, GtkWidget)

#define MG_NO_ROW SIZE_MAX

typedef struct {
    /* Appends a row's cells to a box. */
    void (*create)(void *owner, GtkBox *row);
    void (*fill)(void *owner, GtkWidget *row, size_t index);
    /* For a click, `key` is 0 and `cell` is the number of the cell under it. */
    void (*activate)(void *owner, size_t index, int cell, guint key);
    /* For the second click of a double one; may be NULL. */
    void (*open)(void *owner, size_t index);
} MgRowType;

/* `type` is static. */
void mg_row_list_set_type(MgRowList *self, const MgRowType *type, void *owner);
/* Empties the list, and drops the rows' widgets, for a change of their cells. */
void mg_row_list_reset(MgRowList *self);
/* Fills the rows in view again. */
void mg_row_list_set_count(MgRowList *self, size_t count);
/* Scrolls to it, unless it is MG_NO_ROW. */
void mg_row_list_set_current(MgRowList *self, size_t index);

GtkWidget *mg_row_get_cell(GtkWidget *row, int number);
/* A label that takes the room it is given, whatever its text. */
GtkWidget *mg_cell_label_new(bool is_number);

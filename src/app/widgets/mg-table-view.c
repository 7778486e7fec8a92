#include "app/widgets/mg-table-view.h"

#include "app/widgets/mg-row-list.h"
#include "base/mg-text.h"
#include "base/mg-vector.h"

#define TEXT_WIDTH 70
#define TEXT_GAP 10
#define CELL_CHARACTERS 400

struct _MgTableView {
    MgPane parent_instance;
    GtkWidget *headings;
    MgRowList *rows;

    const MgTableType *type;
    MgReads reads;
    MgTableHandlers handlers;
    MG_VECTOR(size_t) shown; /* the column of each cell of a row */
    MgTable *table;          /* or NULL */

    size_t marked; /* the column that the rows are in order of, or SIZE_MAX */
    bool rises;
    size_t usual;      /* the same for the table's own order */
    bool is_reordered; /* by the view itself */
};

G_DEFINE_FINAL_TYPE(MgTableView, mg_table_view, MG_TYPE_PANE)

static const MgColumn *get_column(const MgTableView *self, size_t column)
{
    return self->table != NULL ? &self->table->columns[column] : &self->type->columns[column];
}

static GtkWidget *cell_new(const MgTableView *self, size_t cell)
{
    const int width = self->type->columns[self->shown.items[cell]].width;
    GtkWidget *label = mg_cell_label_new(width > 0);
    gtk_widget_set_size_request(label, width > 0 ? width : TEXT_WIDTH, -1);
    if (cell > 0 && width == 0 && self->type->columns[self->shown.items[cell - 1]].width > 0)
        gtk_widget_set_margin_start(label, TEXT_GAP);
    return label;
}

static void create_row(void *owner, GtkBox *row)
{
    const MgTableView *self = owner;
    for (size_t cell = 0; cell < self->shown.length; cell++)
        gtk_box_append(row, cell_new(self, cell));
}

static void fill_row(void *owner, GtkWidget *row, size_t place)
{
    const MgTableView *self = owner;
    const MgValue *values = self->table != NULL ? mg_table_read(self->table, place) : NULL;
    if (values != NULL && self->table->is_faint)
        gtk_widget_add_css_class(row, "faint");
    else
        gtk_widget_remove_css_class(row, "faint");
    GtkWidget *label = gtk_widget_get_first_child(row);
    for (size_t cell = 0; values != NULL && cell < self->shown.length;
         cell++, label = gtk_widget_get_next_sibling(label)) {
        const size_t column = self->shown.items[cell];
        gtk_widget_set_visible(label, get_column(self, column)->label != NULL);
        g_autofree char *text = mg_value_format(values[column]);
        g_autofree char *shortened = mg_text_dup_shortened(text, CELL_CHARACTERS);
        if (strcmp(shortened, gtk_label_get_text(GTK_LABEL(label))) == 0)
            continue;
        gtk_label_set_text(GTK_LABEL(label), shortened);
        if (self->type->columns[column].width == 0)
            gtk_widget_set_tooltip_text(label, shortened);
    }
}

static void activate_row(void *owner, size_t place, int cell, guint key)
{
    const MgTableView *self = owner;
    if (key != GDK_KEY_Left && key != GDK_KEY_Right && self->handlers.activate != NULL &&
        self->table != NULL)
        self->handlers.activate(self->handlers.owner, self->table,
                                mg_table_get_row(self->table, place));
}

static void show_headings(const MgTableView *self)
{
    GtkWidget *heading = gtk_widget_get_first_child(self->headings);
    for (size_t cell = 0; cell < self->shown.length;
         cell++, heading = gtk_widget_get_next_sibling(heading)) {
        const size_t column = self->shown.items[cell];
        const char *label = get_column(self, column)->label;
        gtk_widget_set_visible(heading, label != NULL);
        if (label == NULL)
            continue;
        g_autofree char *text = g_strconcat(_(label),
                                            column != self->marked ? ""
                                            : self->rises          ? " ↑"
                                                                   : " ↓",
                                            NULL);
        GtkLabel *title =
            GTK_LABEL(GTK_IS_BUTTON(heading) ? gtk_button_get_child(GTK_BUTTON(heading)) : heading);
        if (strcmp(text, gtk_label_get_text(title)) == 0)
            continue;
        gtk_label_set_text(title, text);
        gtk_accessible_update_property(GTK_ACCESSIBLE(heading), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                       -1);
    }
}

static bool rises_at_first(const MgTableView *self, size_t column)
{
    return get_column(self, column)->type == MG_VALUE_TEXT;
}

/* The column that was sorted by may be missing from a new table. */
static void reorder(MgTableView *self)
{
    if (get_column(self, self->marked)->label == NULL)
        mg_table_view_show_order(self, self->usual, false);
    else
        mg_table_sort(self->table, self->marked, self->rises != rises_at_first(self, self->marked));
}

static void refill(MgTableView *self)
{
    const void *value = mg_pane_get(self, self->type->result);
    g_clear_pointer(&self->table, mg_table_free);
    self->table = value != NULL ? mg_table_new(self->type, value, true) : NULL;
    if (self->table != NULL && self->is_reordered)
        reorder(self);
    show_headings(self);
    mg_row_list_set_count(self->rows, self->table != NULL ? self->table->n_rows : 0);
    if (self->handlers.filled != NULL)
        self->handlers.filled(self->handlers.owner, self->table);
}

static void sort_by(MgTableView *self, GtkWidget *heading)
{
    size_t cell = 0;
    while ((heading = gtk_widget_get_prev_sibling(heading)) != NULL)
        cell++;
    const size_t column = self->shown.items[cell];
    if (self->handlers.sort != NULL) {
        self->handlers.sort(self->handlers.owner, column);
        return;
    }
    self->rises = column == self->marked ? !self->rises : rises_at_first(self, column);
    self->marked = column;
    self->is_reordered = true;
    refill(self);
}

void mg_table_view_set_up(MgTableView *self, const MgTableType *type, const char *name,
                          MgTableHandlers handlers)
{
    static const MgRowType row_type = {create_row, fill_row, activate_row};
    g_return_if_fail(MG_IS_TABLE_VIEW(self) && self->type == NULL);
    g_return_if_fail(type != NULL && type->result != NULL && name != NULL);
    self->type = type;
    self->handlers = handlers;
    for (size_t column = 0; type->columns[column].key != NULL; column++) {
        if (type->columns[column].label == NULL)
            continue;
        mg_vector_push(&self->shown, column);
        GtkWidget *heading = cell_new(self, self->shown.length - 1);
        if (handlers.is_sortable) {
            heading = g_object_new(GTK_TYPE_BUTTON, "child", heading, "has-frame", FALSE, NULL);
            g_signal_connect_swapped(heading, "clicked", G_CALLBACK(sort_by), self);
        }
        if (type->columns[column].tip != NULL)
            gtk_widget_set_tooltip_text(heading, _(type->columns[column].tip));
        gtk_box_append(GTK_BOX(self->headings), heading);
    }
    mg_row_list_set_type(self->rows, &row_type, self);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->rows), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   -1);
    self->reads.results[0] = type->result;
    mg_pane_follow(self, &self->reads, (MgFollowFunc)refill, self);
}

void mg_table_view_switch(MgTableView *self, const MgTableType *type)
{
    g_return_if_fail(MG_IS_TABLE_VIEW(self) && type != NULL && type->result == self->type->result);
    self->type = type;
    refill(self);
}

void mg_table_view_show_order(MgTableView *self, size_t column, bool rises)
{
    g_return_if_fail(MG_IS_TABLE_VIEW(self) && self->type != NULL);
    self->marked = self->usual = column;
    self->rises = rises;
    self->is_reordered = false;
    show_headings(self);
}

void mg_table_view_set_current(MgTableView *self, size_t place)
{
    g_return_if_fail(MG_IS_TABLE_VIEW(self));
    mg_row_list_set_current(self->rows, place);
}

MgTable *mg_table_view_get_table(const MgTableView *self)
{
    g_return_val_if_fail(self != NULL, NULL);
    return self->table;
}

static void mg_table_view_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(mg_table_view_parent_class)->map(widget);
    if (MG_TABLE_VIEW(widget)->table == NULL)
        refill(MG_TABLE_VIEW(widget));
}

/* Out of sight, the value that the table borrows may be freed. */
static void mg_table_view_unmap(GtkWidget *widget)
{
    g_clear_pointer(&MG_TABLE_VIEW(widget)->table, mg_table_free);
    GTK_WIDGET_CLASS(mg_table_view_parent_class)->unmap(widget);
}

static void mg_table_view_finalize(GObject *object)
{
    g_free(MG_TABLE_VIEW(object)->shown.items);
    G_OBJECT_CLASS(mg_table_view_parent_class)->finalize(object);
}

static void mg_table_view_class_init(MgTableViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = mg_table_view_finalize;
    GTK_WIDGET_CLASS(klass)->map = mg_table_view_map;
    GTK_WIDGET_CLASS(klass)->unmap = mg_table_view_unmap;
}

static void mg_table_view_init(MgTableView *self)
{
    self->marked = SIZE_MAX;
    self->headings = g_object_new(GTK_TYPE_BOX, "spacing", 8, "css-classes",
                                  (const char *[]){"table-headings", NULL}, NULL);
    self->rows = g_object_new(MG_TYPE_ROW_LIST, NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_add_css_class(box, "table");
    /* Like the rows, the headings are cut off in a narrow window. */
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                              GTK_POLICY_EXTERNAL, "vscrollbar-policy",
                                              GTK_POLICY_NEVER, "child", self->headings, NULL));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->rows));
    adw_bin_set_child(ADW_BIN(self), box);
}

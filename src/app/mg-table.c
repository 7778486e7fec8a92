#include "app/mg-table.h"

#include "base/mg-text.h"

#define TEXT_WIDTH 70
#define TEXT_GAP 10
#define CELL_CHARACTERS 400

struct _MgTableView {
    GtkBox parent_instance;
    const MgTableType *type;
    void *owner;
    GtkWidget *headings;
    MgRowList *rows;
};

G_DEFINE_FINAL_TYPE(MgTableView, mg_table_view, GTK_TYPE_BOX)

static GtkWidget *cell_new(const MgTableView *self, int column)
{
    GtkWidget *label = mg_cell_label_new(self->type->widths[column] > 0);
    gtk_widget_set_size_request(
        label, MAX(self->type->widths[column], self->type->widths[column] > 0 ? 0 : TEXT_WIDTH),
        -1);
    if (column > 0 && self->type->widths[column] == 0 && self->type->widths[column - 1] > 0)
        gtk_widget_set_margin_start(label, TEXT_GAP);
    return label;
}

static void create_row(void *owner, GtkBox *row)
{
    const MgTableView *self = owner;
    for (int column = 0; column < self->type->n_columns; column++)
        gtk_box_append(row, cell_new(self, column));
}

static void fill_row(void *owner, GtkWidget *row, size_t index)
{
    const MgTableView *self = owner;
    for (int column = 0; column < self->type->n_columns; column++) {
        GtkWidget *cell = mg_row_get_cell(row, column);
        gtk_widget_set_visible(cell,
                               gtk_widget_get_visible(mg_row_get_cell(self->headings, column)));
        if (!gtk_widget_get_visible(cell))
            continue;
        g_autofree char *text = self->type->dup_text(self->owner, index, column);
        g_autofree char *printable = mg_text_dup_shortened(text, CELL_CHARACTERS);
        if (strcmp(printable, gtk_label_get_text(GTK_LABEL(cell))) == 0)
            continue;
        gtk_label_set_text(GTK_LABEL(cell), printable);
        if (self->type->widths[column] == 0)
            gtk_widget_set_tooltip_text(cell, printable);
    }
}

static void activate_row(void *owner, size_t index, int cell, guint key)
{
    const MgTableView *self = owner;
    if (key != GDK_KEY_Left && key != GDK_KEY_Right && self->type->activate != NULL)
        self->type->activate(self->owner, index);
}

static void sort_by(MgTableView *self, GtkWidget *heading)
{
    int column = 0;
    while ((heading = gtk_widget_get_prev_sibling(heading)) != NULL)
        column++;
    self->type->sort(self->owner, column);
}

void mg_table_view_set_type(MgTableView *self, const MgTableType *type, void *owner,
                            const char *name)
{
    static const MgRowType row_type = {create_row, fill_row, activate_row};
    self->type = type;
    self->owner = owner;
    for (int column = 0; column < type->n_columns; column++) {
        GtkWidget *heading = cell_new(self, column);
        if (type->sort != NULL) {
            heading = g_object_new(GTK_TYPE_BUTTON, "child", heading, "has-frame", FALSE, NULL);
            g_signal_connect_swapped(heading, "clicked", G_CALLBACK(sort_by), self);
        }
        gtk_box_append(GTK_BOX(self->headings), heading);
    }
    mg_row_list_set_type(self->rows, &row_type, self);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->rows), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   -1);
}

void mg_table_view_set_heading(MgTableView *self, int column, const char *title, int order)
{
    GtkWidget *heading = mg_row_get_cell(self->headings, column);
    gtk_widget_set_visible(heading, title != NULL);
    if (title == NULL)
        return;
    g_autofree char *text = g_strconcat(title, order > 0 ? " ↑" : order < 0 ? " ↓" : "", NULL);
    gtk_label_set_text(
        GTK_LABEL(GTK_IS_BUTTON(heading) ? gtk_button_get_child(GTK_BUTTON(heading)) : heading),
        text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(heading), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                   -1);
}

void mg_table_view_explain(MgTableView *self, int column, const char *meaning)
{
    gtk_widget_set_tooltip_text(mg_row_get_cell(self->headings, column), meaning);
}

MgRowList *mg_table_view_get_rows(const MgTableView *self)
{
    return self->rows;
}

static void mg_table_view_class_init(MgTableViewClass *klass)
{
}

static void mg_table_view_init(MgTableView *self)
{
    self->headings = g_object_new(GTK_TYPE_BOX, "spacing", 8, "css-classes",
                                  (const char *[]){"table-headings", NULL}, NULL);
    self->rows = g_object_new(MG_TYPE_ROW_LIST, NULL);
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "table");
    /* Like the rows, the headings are cut off in a narrow window. */
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                               GTK_POLICY_EXTERNAL, "vscrollbar-policy",
                                               GTK_POLICY_NEVER, "child", self->headings, NULL));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->rows));
}

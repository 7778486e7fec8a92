#include "app/widgets/mg-table-view-private.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-text.h"

#define TEXT_WIDTH 70
#define NUMBER_WIDTH 84
#define MAX_TITLE_WIDTH 160
#define TEXT_GAP 10
#define CELL_CHARACTERS 400
/* With more rows, arranging them would take longer than a frame. */
#define ROWS_IN_A_FRAME 3000

G_DEFINE_FINAL_TYPE(MgTableView, mg_table_view, MG_TYPE_PANE)

static bool has_swatches(const MgTableView *self)
{
    return self->handlers.get_colour != NULL && self->arrangement.group == NULL;
}

static GtkWidget *cell_new(const MgTableView *self, size_t cell)
{
    const int width = self->shown.items[cell].width;
    GtkWidget *label = mg_cell_label_new(width > 0);
    gtk_widget_set_size_request(
        label, MAX(width != 0 ? ABS(width) : TEXT_WIDTH, self->shown.items[cell].title_width), -1);
    if (width < 0)
        gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    if (cell > 0 && width <= 0 && self->shown.items[cell - 1].width > 0)
        gtk_widget_set_margin_start(label, TEXT_GAP);
    return label;
}

static void create_row(void *owner, GtkBox *row)
{
    const MgTableView *self = owner;
    if (has_swatches(self))
        gtk_box_append(row, mg_swatch_new());
    for (size_t cell = 0; cell < self->shown.length; cell++)
        gtk_box_append(row, cell_new(self, cell));
}

static void fill_row(void *owner, GtkWidget *row, size_t place)
{
    const MgTableView *self = owner;
    MgTable *table = mg_table_view_get_shown(self);
    const MgValue *values =
        table != NULL && place < table->n_rows ? mg_table_read(table, place) : NULL;
    if (values == NULL)
        return;
    if (table->is_faint)
        gtk_widget_add_css_class(row, "faint");
    else
        gtk_widget_remove_css_class(row, "faint");
    if (has_swatches(self))
        mg_swatch_set_colour(mg_row_get_cell(row, 0),
                             self->handlers.get_colour(table, mg_table_get_row(table, place)));
    GtkWidget *label = mg_row_get_cell(row, has_swatches(self));
    for (size_t cell = 0; cell < self->shown.length;
         cell++, label = gtk_widget_get_next_sibling(label)) {
        g_autofree char *text = mg_value_format(values[self->shown.items[cell].column]);
        g_autofree char *shortened = mg_text_dup_shortened(text, CELL_CHARACTERS);
        if (strcmp(shortened, gtk_label_get_text(GTK_LABEL(label))) == 0)
            continue;
        gtk_label_set_text(GTK_LABEL(label), shortened);
        if (self->shown.items[cell].width <= 0)
            gtk_widget_set_tooltip_text(label, shortened);
    }
}

/* A group leads to its rows. */
static void choose_row(MgTableView *self, size_t place, bool opens)
{
    const MgTable *table = mg_table_view_get_shown(self);
    if (table == NULL || place >= table->n_rows)
        return;
    const size_t row = mg_table_get_row(table, place);
    if (self->arrangement.group != NULL) {
        char *filter = mg_arrangement_dup_group_filter(&self->arrangement, table, row);
        mg_arrangement_clear(&self->arrangement);
        self->arrangement.filter = filter;
        mg_table_view_rearrange(self);
    } else if (opens && self->handlers.open != NULL) {
        self->handlers.open(self->handlers.owner, self->table, row);
    } else if (self->handlers.activate != NULL) {
        self->handlers.activate(self->handlers.owner, self->table, row);
    }
}

static void activate_row(void *owner, size_t place, int cell, guint key)
{
    if (key != GDK_KEY_Left && key != GDK_KEY_Right)
        choose_row(owner, place, key == GDK_KEY_Return);
}

static void open_row(void *owner, size_t place)
{
    choose_row(owner, place, true);
}

/* 1 if the rows rise in that column, -1 if they fall, and else 0. */
static int get_direction(const MgTableView *self, const MgShownColumn *column)
{
    const MgArrangement *asked = &self->arrangement;
    if (asked->order != NULL)
        return strcmp(asked->order, column->key) != 0  ? 0
               : column->is_text != asked->is_reversed ? 1
                                                       : -1;
    return asked->group != NULL || column->column != self->own_order ? 0
           : self->own_order_rises                                   ? 1
                                                                     : -1;
}

static void show_order(const MgTableView *self)
{
    static const char *const arrows[] = {" ↓", "", " ↑"};
    for (size_t cell = 0; cell < self->shown.length; cell++) {
        GtkWidget *heading = mg_row_get_cell(self->headings, (int)cell + has_swatches(self));
        GtkLabel *title = GTK_LABEL(gtk_button_get_child(GTK_BUTTON(heading)));
        const MgShownColumn *column = &self->shown.items[cell];
        g_autofree char *text =
            g_strconcat(column->title, arrows[get_direction(self, column) + 1], NULL);
        if (strcmp(text, gtk_label_get_text(title)) == 0)
            continue;
        gtk_label_set_text(title, text);
        gtk_accessible_update_property(GTK_ACCESSIBLE(heading), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                       -1);
    }
}

static void sort_by(MgTableView *self, GtkWidget *heading)
{
    size_t cell = 0;
    while ((heading = gtk_widget_get_prev_sibling(heading)) != NULL)
        cell += GTK_IS_BUTTON(heading);
    const MgShownColumn *column = &self->shown.items[cell];
    if (self->handlers.sort != NULL && self->arrangement.group == NULL) {
        self->handlers.sort(self->handlers.owner, column->column);
        return;
    }
    self->arrangement.is_reversed = get_direction(self, column) == (column->is_text ? 1 : -1);
    mg_text_replace(&self->arrangement.order, column->key);
    mg_table_view_rearrange(self);
}

static void drop_columns(MgTableView *self)
{
    while (self->shown.length > 0) {
        MgShownColumn *column = &self->shown.items[--self->shown.length];
        g_free(column->key);
        g_free(column->title);
    }
}

static int get_width(const MgColumn *column)
{
    const bool is_number = column->type >= MG_VALUE_INTEGER && column->type <= MG_VALUE_TIME;
    return column->width == 0 && is_number ? NUMBER_WIDTH : column->width;
}

/* A translation may be wider than its column. Rows have a smaller font, which leaves room for bold.
 */
static int measure_title(MgTableView *self, const char *title)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), title);
    int width = 0;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return MIN(width + 2, MAX_TITLE_WIDTH);
}

static bool has_columns(const MgTableView *self, const MgColumn *columns, size_t count)
{
    size_t cell = 0;
    for (size_t i = 0; i < count; i++) {
        if (columns[i].label == NULL)
            continue;
        g_autofree char *title = mg_text_dup_shortened(_(columns[i].label), CELL_CHARACTERS);
        const MgShownColumn *shown = cell < self->shown.length ? &self->shown.items[cell] : NULL;
        if (shown == NULL || shown->column != i || strcmp(shown->title, title) != 0 ||
            strcmp(shown->key, columns[i].key) != 0 || shown->width != get_width(&columns[i]))
            return false;
        cell++;
    }
    return cell == self->shown.length;
}

static void show_columns(MgTableView *self, const MgColumn *columns, size_t count)
{
    if (has_columns(self, columns, count))
        return;
    drop_columns(self);
    mg_row_list_reset(self->rows);
    mg_remove_children(self->headings);
    if (has_swatches(self))
        gtk_box_append(GTK_BOX(self->headings), mg_swatch_new());
    for (size_t i = 0; i < count; i++) {
        if (columns[i].label == NULL)
            continue;
        mg_vector_push(
            &self->shown,
            (MgShownColumn){i, g_strdup(columns[i].key),
                            mg_text_dup_shortened(_(columns[i].label), CELL_CHARACTERS),
                            get_width(&columns[i]), measure_title(self, _(columns[i].label)),
                            columns[i].type == MG_VALUE_TEXT ||
                                (columns[i].type == MG_VALUE_NONE && columns[i].width <= 0)});
        GtkWidget *heading = g_object_new(
            GTK_TYPE_BUTTON, "child", cell_new(self, self->shown.length - 1), "has-frame", FALSE,
            "tooltip-text", columns[i].tip != NULL ? _(columns[i].tip) : NULL, NULL);
        g_signal_connect_swapped(heading, "clicked", G_CALLBACK(sort_by), self);
        gtk_box_append(GTK_BOX(self->headings), heading);
    }
}

static size_t find_place(const MgTableView *self, size_t row)
{
    const MgTable *table = mg_table_view_get_shown(self);
    if (table == NULL || self->arrangement.group != NULL || row == SIZE_MAX)
        return SIZE_MAX;
    size_t place = table->order != NULL ? 0 : row;
    while (place < table->n_rows && mg_table_get_row(table, place) != row)
        place++;
    return place;
}

static void show_rows(MgTableView *self)
{
    const MgTable *table = mg_table_view_get_shown(self);
    if (table != NULL) {
        show_columns(self, table->columns, table->n_columns);
        show_order(self);
    }
    mg_row_list_set_count(self->rows, table != NULL ? table->n_rows : 0);
    mg_table_view_update_tools(self);
}

static void show_new_order(MgTableView *self)
{
    show_rows(self);
    const size_t place = find_place(self, self->current);
    /* To the top, where what was asked for is. */
    mg_row_list_set_current(self->rows, 0);
    mg_row_list_set_current(self->rows, self->arrangement.order == NULL ? place : SIZE_MAX);
}

static void take_arranged(void *owner, void *data, const GError *error)
{
    MgTableView *self = owner;
    self->arranging = NULL;
    self->arranged = g_steal_pointer(&((MgTableOrder *)data)->result);
    mg_table_order_free(data);
    show_new_order(self);
}

static void arrange(MgTableView *self)
{
    static const MgJobType type = {mg_table_order_fulfil, mg_table_order_free, NULL, take_arranged};
    g_clear_pointer(&self->arranging, mg_job_drop);
    g_clear_pointer(&self->arranged, mg_table_free);
    if (self->table == NULL || mg_arrangement_is_plain(&self->arrangement))
        return;
    if (self->table->n_rows <= ROWS_IN_A_FRAME)
        self->arranged =
            mg_table_new_arranged(self->type, self->table->value, &self->arrangement, NULL);
    else
        self->arranging = mg_job_start(&type, mg_table_order_new(self), self);
}

void mg_table_view_rearrange(MgTableView *self)
{
    arrange(self);
    show_new_order(self);
}

static void refill(MgTableView *self)
{
    const void *value = mg_pane_get(self, self->type->result);
    g_clear_pointer(&self->table, mg_table_free);
    self->table = value != NULL ? mg_table_new(self->type, value, true) : NULL;
    self->current = SIZE_MAX;
    arrange(self);
    show_rows(self);
    if (self->handlers.filled != NULL)
        self->handlers.filled(self->handlers.owner, self->table);
}

void mg_table_view_set_up(MgTableView *self, const MgTableType *type, const char *name,
                          MgTableHandlers handlers)
{
    static const MgRowType row_type = {create_row, fill_row, activate_row, open_row};
    g_return_if_fail(MG_IS_TABLE_VIEW(self) && self->type == NULL);
    g_return_if_fail(type != NULL && type->result != NULL && name != NULL);
    self->type = type;
    self->handlers = handlers;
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
    g_clear_pointer(&self->arrangement.group, g_free);
    refill(self);
}

void mg_table_view_show_order(MgTableView *self, size_t column, bool rises)
{
    g_return_if_fail(MG_IS_TABLE_VIEW(self) && self->type != NULL);
    self->own_order = column;
    self->own_order_rises = rises;
    if (mg_table_view_get_shown(self) != NULL)
        show_order(self);
}

void mg_table_view_set_current(MgTableView *self, size_t row)
{
    g_return_if_fail(MG_IS_TABLE_VIEW(self));
    self->current = row;
    mg_row_list_set_current(self->rows, find_place(self, row));
}

MgTable *mg_table_view_get_table(const MgTableView *self)
{
    g_return_val_if_fail(self != NULL, NULL);
    return self->table;
}

static void mg_table_view_map(GtkWidget *widget)
{
    MgTableView *self = MG_TABLE_VIEW(widget);
    if (self->handlers.shows_tools && self->tools == NULL)
        gtk_toggle_button_set_active(self->tools_button, TRUE);
    GTK_WIDGET_CLASS(mg_table_view_parent_class)->map(widget);
    if (self->table == NULL)
        refill(self);
}

/* Out of sight, the value that the table borrows may be freed. */
static void mg_table_view_unmap(GtkWidget *widget)
{
    g_clear_pointer(&MG_TABLE_VIEW(widget)->table, mg_table_free);
    arrange(MG_TABLE_VIEW(widget));
    GTK_WIDGET_CLASS(mg_table_view_parent_class)->unmap(widget);
}

static void mg_table_view_dispose(GObject *object)
{
    g_clear_pointer(&MG_TABLE_VIEW(object)->exporting, mg_job_drop);
    G_OBJECT_CLASS(mg_table_view_parent_class)->dispose(object);
}

static void mg_table_view_finalize(GObject *object)
{
    MgTableView *self = MG_TABLE_VIEW(object);
    drop_columns(self);
    g_free(self->shown.items);
    g_strfreev(self->group_names);
    mg_arrangement_clear(&self->arrangement);
    G_OBJECT_CLASS(mg_table_view_parent_class)->finalize(object);
}

static gboolean copy_by_key(GtkWidget *widget, GVariant *arguments, void *unused)
{
    mg_table_view_copy(MG_TABLE_VIEW(widget));
    return TRUE;
}

static void mg_table_view_class_init(MgTableViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_table_view_dispose;
    G_OBJECT_CLASS(klass)->finalize = mg_table_view_finalize;
    widget_class->map = mg_table_view_map;
    widget_class->unmap = mg_table_view_unmap;
    g_type_ensure(MG_TYPE_ROW_LIST);
    mg_pane_class_set_up(klass, "table-view.ui", NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_by_key, NULL);
    gtk_widget_class_bind_template_child(widget_class, MgTableView, box);
    gtk_widget_class_bind_template_child(widget_class, MgTableView, headings);
    gtk_widget_class_bind_template_child(widget_class, MgTableView, rows);
    gtk_widget_class_bind_template_child(widget_class, MgTableView, tools_button);
    gtk_widget_class_bind_template_callback(widget_class, mg_table_view_show_tools);
}

static void mg_table_view_init(MgTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->own_order = self->current = SIZE_MAX;
}

#include "app/widgets/mg-row-list.h"

#include <math.h>

#define LEAST_ROWS 2
#define ROWS_PER_NOTCH 3
/* Until a row has been measured. */
#define USUAL_ROW_HEIGHT 24

struct _MgRowList {
    GtkWidget parent_instance;
    const MgRowType *type;
    void *owner;
    GPtrArray *rows;
    GtkAdjustment *scroll; /* in rows */
    GtkWidget *scrollbar;
    size_t count;
    size_t current;
    int row_height;
    guint resizer;
};

G_DEFINE_FINAL_TYPE(MgRowList, mg_row_list, GTK_TYPE_WIDGET)

GtkWidget *mg_row_get_cell(GtkWidget *row, int number)
{
    GtkWidget *cell = gtk_widget_get_first_child(row);
    while (number-- > 0)
        cell = gtk_widget_get_next_sibling(cell);
    return cell;
}

GtkWidget *mg_cell_label_new(bool is_number)
{
    return g_object_new(GTK_TYPE_LABEL, "xalign", is_number ? 1.0 : 0.0, "hexpand", !is_number,
                        "max-width-chars", 1, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "css-classes",
                        (const char *[]){is_number ? "numeric" : NULL, NULL}, NULL);
}

static size_t get_first(const MgRowList *self)
{
    return (size_t)gtk_adjustment_get_value(self->scroll);
}

static size_t count_fitting(MgRowList *self)
{
    const int row_height = self->row_height > 0 ? self->row_height : USUAL_ROW_HEIGHT;
    return (size_t)MAX(gtk_widget_get_height(GTK_WIDGET(self)) / row_height, 1);
}

static void add_row(MgRowList *self)
{
    GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 8, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_LIST_ITEM, "css-name", "row", NULL);
    self->type->create(self->owner, GTK_BOX(row));
    gtk_widget_insert_before(row, GTK_WIDGET(self), self->scrollbar);
    g_ptr_array_add(self->rows, row);
}

static void fill_rows(MgRowList *self)
{
    const size_t first = get_first(self);
    const size_t n_shown = MIN(count_fitting(self) + 1, self->count - MIN(first, self->count));
    while (self->rows->len < n_shown)
        add_row(self);
    for (guint i = 0; i < self->rows->len; i++) {
        GtkWidget *row = self->rows->pdata[i];
        gtk_widget_set_visible(row, i < n_shown);
        if (i >= n_shown)
            continue;
        self->type->fill(self->owner, row, first + i);
        if (first + i == self->current)
            gtk_widget_set_state_flags(row, GTK_STATE_FLAG_SELECTED, FALSE);
        else
            gtk_widget_unset_state_flags(row, GTK_STATE_FLAG_SELECTED);
    }
}

static void configure(MgRowList *self, size_t first)
{
    const double n_fitting = (double)count_fitting(self);
    g_signal_handlers_block_by_func(self->scroll, fill_rows, self);
    gtk_adjustment_configure(self->scroll, (double)first, 0, MAX((double)self->count, n_fitting), 1,
                             n_fitting, n_fitting);
    g_signal_handlers_unblock_by_func(self->scroll, fill_rows, self);
    gtk_widget_set_visible(self->scrollbar, (double)self->count > n_fitting);
    fill_rows(self);
}

void mg_row_list_set_type(MgRowList *self, const MgRowType *type, void *owner)
{
    self->type = type;
    self->owner = owner;
}

void mg_row_list_reset(MgRowList *self)
{
    self->count = 0;
    g_ptr_array_set_size(self->rows, 0);
}

void mg_row_list_set_count(MgRowList *self, size_t count)
{
    self->count = count;
    self->current = self->current < count ? self->current : MG_NO_ROW;
    configure(self, get_first(self));
}

/* The list keeps the focus, so it speaks for its current row. */
static void announce(MgRowList *self)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const size_t at = self->current - get_first(self);
    for (GtkWidget *cell = at < self->rows->len ? gtk_widget_get_first_child(self->rows->pdata[at])
                                                : NULL;
         cell != NULL; cell = gtk_widget_get_next_sibling(cell)) {
        if (GTK_IS_LABEL(cell) && gtk_widget_get_visible(cell))
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "",
                                   gtk_label_get_text(GTK_LABEL(cell)));
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text->str, -1);
}

void mg_row_list_set_current(MgRowList *self, size_t index)
{
    self->current = index < self->count ? index : MG_NO_ROW;
    const size_t first = get_first(self);
    configure(self, self->current == MG_NO_ROW
                        ? first
                        : CLAMP(first, index + 1 - MIN(count_fitting(self), index + 1), index));
    announce(self);
}

static gboolean take_key(MgRowList *self, guint key, guint code, GdkModifierType modifiers)
{
    if (self->count == 0 || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)) != 0)
        return GDK_EVENT_PROPAGATE;
    const bool has_current = self->current != MG_NO_ROW;
    const size_t at = has_current ? self->current : get_first(self);
    const size_t step = !has_current                                         ? 0
                        : key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down ? count_fitting(self)
                                                                             : 1;
    if (key == GDK_KEY_Up || key == GDK_KEY_Page_Up || key == GDK_KEY_Home)
        mg_row_list_set_current(self, key == GDK_KEY_Home ? 0 : at - MIN(at, step));
    else if (key == GDK_KEY_Down || key == GDK_KEY_Page_Down || key == GDK_KEY_End)
        mg_row_list_set_current(self, key == GDK_KEY_End ? self->count - 1
                                                         : MIN(at + step, self->count - 1));
    else if (has_current && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter ||
                             key == GDK_KEY_space || key == GDK_KEY_Left || key == GDK_KEY_Right))
        self->type->activate(self->owner, at, -1, key == GDK_KEY_KP_Enter ? GDK_KEY_Return : key);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void take_click(MgRowList *self, int n_presses, double x, double y)
{
    const size_t at = (size_t)MAX(y / MAX(self->row_height, 1), 0);
    const size_t index = get_first(self) + at;
    if (index >= self->count || at >= self->rows->len)
        return;
    int number = 0;
    graphene_rect_t bounds;
    for (GtkWidget *cell = mg_row_get_cell(self->rows->pdata[at], 1); cell != NULL;
         cell = gtk_widget_get_next_sibling(cell)) {
        if (gtk_widget_compute_bounds(cell, GTK_WIDGET(self), &bounds) &&
            gtk_widget_get_visible(cell) &&
            (gtk_widget_get_direction(cell) == GTK_TEXT_DIR_RTL
                 ? x > bounds.origin.x + bounds.size.width + 4
                 : x < bounds.origin.x - 4))
            break;
        number++;
    }
    gtk_widget_grab_focus(GTK_WIDGET(self));
    mg_row_list_set_current(self, index);
    if (n_presses == 2 && self->type->open != NULL)
        self->type->open(self->owner, index);
    else
        self->type->activate(self->owner, index, number, 0);
}

static gboolean take_scroll(MgRowList *self, double across, double down)
{
    gtk_adjustment_set_value(self->scroll,
                             gtk_adjustment_get_value(self->scroll) + down * ROWS_PER_NOTCH);
    return GDK_EVENT_STOP;
}

static void mg_row_list_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                int *minimum, int *natural, int *minimum_baseline,
                                int *natural_baseline)
{
    MgRowList *self = MG_ROW_LIST(widget);
    int most = 0;
    for (guint i = 0; i < self->rows->len; i++) {
        int size = 0;
        gtk_widget_measure(self->rows->pdata[i], orientation, -1, &size, NULL, NULL, NULL);
        most = MAX(most, size);
    }
    if (orientation == GTK_ORIENTATION_VERTICAL)
        self->row_height = MAX(self->row_height, most);
    /* Rows too wide are cut off, rather than widen the window. */
    *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                              ? LEAST_ROWS * MAX(self->row_height, USUAL_ROW_HEIGHT)
                              : 100;
}

static gboolean follow_size(void *data)
{
    MgRowList *self = data;
    self->resizer = 0;
    configure(self, get_first(self));
    return G_SOURCE_REMOVE;
}

static void mg_row_list_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    MgRowList *self = MG_ROW_LIST(widget);
    int size = 0;
    for (guint i = 0; i < self->rows->len; i++) {
        if (!gtk_widget_get_visible(self->rows->pdata[i]))
            continue;
        gtk_widget_measure(self->rows->pdata[i], GTK_ORIENTATION_HORIZONTAL, -1, &size, NULL, NULL,
                           NULL);
        gtk_widget_size_allocate(
            self->rows->pdata[i],
            &(GtkAllocation){0, (int)i * self->row_height, MAX(width, size), self->row_height}, -1);
    }
    gtk_widget_measure(self->scrollbar, GTK_ORIENTATION_HORIZONTAL, -1, &size, NULL, NULL, NULL);
    if (gtk_widget_get_visible(self->scrollbar))
        gtk_widget_size_allocate(self->scrollbar, &(GtkAllocation){width - size, 0, size, height},
                                 -1);
    /* Widgets cannot be added during a layout. */
    if (self->resizer == 0 &&
        gtk_adjustment_get_page_size(self->scroll) != (double)count_fitting(self))
        self->resizer = g_idle_add_full(G_PRIORITY_HIGH_IDLE, follow_size, self, NULL);
}

static void mg_row_list_unmap(GtkWidget *widget)
{
    g_clear_handle_id(&MG_ROW_LIST(widget)->resizer, g_source_remove);
    GTK_WIDGET_CLASS(mg_row_list_parent_class)->unmap(widget);
}

static void mg_row_list_dispose(GObject *object)
{
    MgRowList *self = MG_ROW_LIST(object);
    g_clear_handle_id(&self->resizer, g_source_remove);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    g_clear_pointer(&self->scrollbar, gtk_widget_unparent);
    G_OBJECT_CLASS(mg_row_list_parent_class)->dispose(object);
}

static void mg_row_list_class_init(MgRowListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_row_list_dispose;
    widget_class->measure = mg_row_list_measure;
    widget_class->size_allocate = mg_row_list_size_allocate;
    widget_class->unmap = mg_row_list_unmap;
    gtk_widget_class_set_css_name(widget_class, "rowlist");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void add_controller(MgRowList *self, void *controller, const char *signal, GCallback handler)
{
    g_signal_connect_swapped(controller, signal, handler, self);
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

static void mg_row_list_init(MgRowList *self)
{
    self->rows = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_widget_unparent);
    self->current = MG_NO_ROW;
    self->scroll = gtk_adjustment_new(0, 0, 0, 1, 1, 0);
    self->scrollbar = g_object_new(GTK_TYPE_SCROLLBAR, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "adjustment", self->scroll, "visible", FALSE, NULL);
    gtk_widget_add_css_class(self->scrollbar, "overlay-indicator");
    gtk_widget_set_parent(self->scrollbar, GTK_WIDGET(self));
    g_object_set(self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, "vexpand", TRUE, NULL);
    g_signal_connect_object(self->scroll, "value-changed", G_CALLBACK(fill_rows), self,
                            G_CONNECT_SWAPPED);
    add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(take_key));
    add_controller(self, gtk_gesture_click_new(), "released", G_CALLBACK(take_click));
    add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                   "scroll", G_CALLBACK(take_scroll));
}

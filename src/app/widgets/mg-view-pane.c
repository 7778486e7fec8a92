#include "app/widgets/mg-view-pane.h"

#include "app/widgets/mg-parts.h"

struct _MgViewPane {
    MgPane parent_instance;
    MgCanvas *canvas;
    const MgViewBehaviour *behaviour;
    void *layout;
    const void *drawn; /* the value of the view's first result that the layout is of, or NULL */
    MgPoint pressed;
    bool is_dragging;
};

G_DEFINE_FINAL_TYPE(MgViewPane, mg_view_pane, MG_TYPE_PANE)

static const void *get_subject(MgViewPane *self)
{
    return mg_pane_get(self, self->behaviour->view->reads.results[0]);
}

static bool is_drawn(MgViewPane *self)
{
    return self->drawn != NULL && get_subject(self) != NULL;
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgViewPane *self = data;
    const MgViewType *view = self->behaviour->view;
    const GtkBorder *margins = &self->behaviour->margins;
    memset(self->layout, 0, view->layout_size);
    self->drawn = get_subject(self);
    if (self->drawn != NULL)
        view->lay_out(self->layout, list, mg_pane_at(self), theme,
                      (MgRect){margins->left, margins->top,
                               bounds.width - margins->left - margins->right,
                               bounds.height - margins->top - margins->bottom});
}

static void outline(MgCanvas *canvas, void *data)
{
    MgViewPane *self = data;
    if (is_drawn(self))
        self->behaviour->outline(self, canvas);
}

static uint32_t find(MgViewPane *self, MgPoint point)
{
    const MgViewType *view = self->behaviour->view;
    return view->find != NULL ? view->find(self->layout, mg_pane_at(self), point) : MG_NONE;
}

static void begin_drag(MgViewPane *self, double x, double y)
{
    self->pressed = (MgPoint){x, y};
    self->is_dragging = false;
}

static void drag(MgViewPane *self, double across, double down)
{
    self->is_dragging |= self->behaviour->drag != NULL && mg_is_drag(across, down);
    if (self->is_dragging && is_drawn(self))
        self->behaviour->drag(self, self->pressed,
                              (MgPoint){self->pressed.x + across, self->pressed.y + down});
}

static void end_drag(MgViewPane *self)
{
    if (!self->is_dragging && is_drawn(self) && self->behaviour->click != NULL)
        self->behaviour->click(self, find(self, self->pressed));
}

static gboolean show_tooltip(MgViewPane *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgPoint point = {x, y};
    g_autoptr(GString) markup = g_string_new(NULL);
    if (!by_keyboard && is_drawn(self))
        self->behaviour->explain(self, find(self, point), point, markup);
    mg_tooltip_show(tooltip, markup->str, point);
    return markup->len > 0;
}

/* A drag goes on with the layout that it has; anything else waits for the next. */
static void repaint(MgViewPane *self)
{
    const bool has_subject = get_subject(self) != NULL;
    g_autofree char *text =
        has_subject ? self->behaviour->view->describe(mg_pane_at(self)) : g_strdup("");
    if (get_subject(self) != self->drawn && !(has_subject && self->is_dragging))
        self->drawn = NULL;
    mg_canvas_describe(self->canvas, text);
    mg_canvas_invalidate(self->canvas);
}

void mg_view_pane_set_up(MgViewPane *self, const MgViewBehaviour *behaviour)
{
    g_return_if_fail(MG_IS_VIEW_PANE(self) && self->behaviour == NULL);
    g_return_if_fail(behaviour != NULL && behaviour->view->lay_out != NULL);
    GtkWidget *canvas = GTK_WIDGET(self->canvas);
    self->behaviour = behaviour;
    self->layout = g_malloc0(behaviour->view->layout_size);
    gtk_accessible_update_property(GTK_ACCESSIBLE(canvas), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(behaviour->label), -1);
    gtk_widget_set_cursor_from_name(canvas, behaviour->cursor);
    gtk_widget_set_has_tooltip(canvas, behaviour->explain != NULL);
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, behaviour->outline != NULL ? outline : NULL);
    mg_pane_follow(self, &behaviour->view->reads, (MgFollowFunc)repaint, self);
    mg_pane_follow(self, &behaviour->outline_reads, (MgFollowFunc)gtk_widget_queue_draw, canvas);
}

const void *mg_view_pane_get_layout(const MgViewPane *self)
{
    g_return_val_if_fail(self != NULL, NULL);
    return self->layout;
}

const MgTheme *mg_view_pane_get_theme(MgViewPane *self)
{
    g_return_val_if_fail(MG_IS_VIEW_PANE(self), NULL);
    return mg_canvas_get_theme(self->canvas);
}

static void mg_view_pane_finalize(GObject *object)
{
    g_free(MG_VIEW_PANE(object)->layout);
    G_OBJECT_CLASS(mg_view_pane_parent_class)->finalize(object);
}

static void mg_view_pane_class_init(MgViewPaneClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = mg_view_pane_finalize;
}

static void mg_view_pane_init(MgViewPane *self)
{
    self->canvas = g_object_new(MG_TYPE_CANVAS, NULL);
    GtkGesture *gesture = gtk_gesture_drag_new();
    g_signal_connect_swapped(gesture, "drag-begin", G_CALLBACK(begin_drag), self);
    g_signal_connect_swapped(gesture, "drag-update", G_CALLBACK(drag), self);
    g_signal_connect_swapped(gesture, "drag-end", G_CALLBACK(end_drag), self);
    g_signal_connect_swapped(self->canvas, "query-tooltip", G_CALLBACK(show_tooltip), self);
    gtk_widget_add_controller(GTK_WIDGET(self->canvas), GTK_EVENT_CONTROLLER(gesture));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->canvas));
}

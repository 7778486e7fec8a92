#include "app/widgets/mg-maximise.h"

#include <stdbool.h>

#define HIDDEN_KEY "margay-hidden-panes"

/* Whether it sets panes side by side, and is no bar of controls. */
static bool is_row(GtkWidget *widget)
{
    return GTK_IS_BOX(widget) && gtk_widget_compute_expand(widget, GTK_ORIENTATION_VERTICAL) &&
           gtk_orientable_get_orientation(GTK_ORIENTABLE(widget)) == GTK_ORIENTATION_HORIZONTAL;
}

static GtkWidget *find_innermost(GtkWidget *widget, GtkStateFlags state)
{
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (gtk_widget_get_mapped(child) && (gtk_widget_get_state_flags(child) & state) != 0)
            return find_innermost(child, state);
    }
    return widget;
}

void mg_unmaximise(void *widget)
{
    g_return_if_fail(GTK_IS_WIDGET(widget));
    g_autoptr(GPtrArray) hidden =
        g_object_steal_data(G_OBJECT(gtk_widget_get_root(widget)), HIDDEN_KEY);
    for (guint i = 0; hidden != NULL && i < hidden->len; i++)
        gtk_widget_set_visible(hidden->pdata[i], TRUE);
}

static void hide_siblings(GtkWidget *kept, GPtrArray *hidden)
{
    GtkWidget *parent = gtk_widget_get_parent(kept);
    GtkPaned *paned = GTK_IS_PANED(parent) ? GTK_PANED(parent) : NULL;
    const bool is_handle = paned != NULL && kept != gtk_paned_get_start_child(paned) &&
                           kept != gtk_paned_get_end_child(paned);
    for (GtkWidget *other = gtk_widget_get_first_child(parent); other != NULL && !is_handle;
         other = gtk_widget_get_next_sibling(other)) {
        if (other == kept || !gtk_widget_get_visible(other) ||
            (paned != NULL && other != gtk_paned_get_start_child(paned) &&
             other != gtk_paned_get_end_child(paned)))
            continue;
        g_ptr_array_add(hidden, g_object_ref(other));
        gtk_widget_set_visible(other, FALSE);
    }
}

void mg_toggle_maximised(GtkWidget *page)
{
    g_return_if_fail(GTK_IS_WIDGET(page));
    GObject *window = G_OBJECT(gtk_widget_get_root(page));
    if (g_object_get_data(window, HIDDEN_KEY) != NULL) {
        mg_unmaximise(page);
        return;
    }
    GtkWidget *pane = find_innermost(page, GTK_STATE_FLAG_PRELIGHT);
    pane = pane != page ? pane : find_innermost(page, GTK_STATE_FLAG_FOCUS_WITHIN);
    g_autoptr(GPtrArray) hidden = g_ptr_array_new_with_free_func(g_object_unref);
    for (; pane != page; pane = gtk_widget_get_parent(pane)) {
        GtkWidget *parent = gtk_widget_get_parent(pane);
        if (GTK_IS_PANED(parent) ||
            (is_row(parent) && gtk_widget_compute_expand(pane, GTK_ORIENTATION_HORIZONTAL)))
            hide_siblings(pane, hidden);
    }
    if (hidden->len > 0)
        g_object_set_data_full(window, HIDDEN_KEY, g_steal_pointer(&hidden),
                               (GDestroyNotify)g_ptr_array_unref);
}

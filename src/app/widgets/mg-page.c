#include "app/widgets/mg-page.h"

static AdwViewStack *get_stack(void *widget)
{
    return ADW_VIEW_STACK(gtk_widget_get_ancestor(widget, ADW_TYPE_VIEW_STACK));
}

void mg_show_page(void *widget, const char *name)
{
    g_return_if_fail(GTK_IS_WIDGET(widget) && name != NULL);
    adw_view_stack_set_visible_child_name(get_stack(widget), name);
}

bool mg_shows_page(void *widget, const char *name)
{
    g_return_val_if_fail(GTK_IS_WIDGET(widget), false);
    return g_strcmp0(adw_view_stack_get_visible_child_name(get_stack(widget)), name) == 0;
}

void mg_show_panel(void *widget, const char *name, bool is_shown)
{
    g_return_if_fail(GTK_IS_WIDGET(widget) && name != NULL);
    g_action_group_change_action_state(G_ACTION_GROUP(gtk_widget_get_root(widget)), name,
                                       g_variant_new_boolean(is_shown));
}

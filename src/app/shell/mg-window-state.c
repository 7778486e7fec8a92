/* The window's size and panes: restored, fitted to the screen, and saved. */
#include "app/shell/mg-window-private.h"

#include "app/shell/mg-user-settings.h"

static const char *const panes[] = {"sidebar", "inspector"};

static bool shows_pane(MgWindow *self, const char *name)
{
    g_autoptr(GVariant) state = g_action_group_get_action_state(G_ACTION_GROUP(self), name);
    return state != NULL && g_variant_get_boolean(state);
}

/* From what the window is asked to be, since that is known before it is shown. */
static void fit_width(MgWindow *self)
{
    GdkRectangle size = {0};
    gtk_window_get_default_size(GTK_WINDOW(self), &size.width, &size.height);
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(
        gdk_display_get_monitors(gtk_widget_get_display(GTK_WIDGET(self))), 0);
    GdkRectangle screen = size;
    if (monitor != NULL)
        gdk_monitor_get_geometry(monitor, &screen);
    const bool fills_screen =
        gtk_window_is_maximized(GTK_WINDOW(self)) ||
        (!gtk_widget_get_mapped(GTK_WIDGET(self)) && screen.width < size.width);
    const bool is_narrow = (fills_screen ? screen.width : size.width) < MG_ROOMY_WIDTH;
    adw_view_switcher_set_policy(ADW_VIEW_SWITCHER(self->switcher),
                                 is_narrow ? ADW_VIEW_SWITCHER_POLICY_NARROW
                                           : ADW_VIEW_SWITCHER_POLICY_WIDE);
    if (is_narrow && shows_pane(self, "inspector"))
        mg_show_panel(self, "sidebar", false);
}

void mg_window_restore_state(MgWindow *self)
{
    GSettings *settings = mg_user_settings_get();
    GdkRectangle wanted = {0};
    g_settings_get(settings, "window-size", "(ii)", &wanted.width, &wanted.height);
    gtk_window_set_default_size(GTK_WINDOW(self), MAX(wanted.width, 1), MAX(wanted.height, 1));
    if (g_settings_get_boolean(settings, "window-maximized"))
        gtk_window_maximize(GTK_WINDOW(self));
    for (size_t i = 0; i < G_N_ELEMENTS(panes); i++) {
        if (!g_settings_get_boolean(settings, panes[i]))
            mg_show_panel(self, panes[i], false);
    }
    fit_width(self);
    g_signal_connect(self, "notify::default-width", G_CALLBACK(fit_width), NULL);
    g_signal_connect(self, "notify::maximized", G_CALLBACK(fit_width), NULL);
}

void mg_window_save_state(MgWindow *self)
{
    GSettings *settings = mg_user_settings_get();
    GdkRectangle size = {0};
    gtk_window_get_default_size(GTK_WINDOW(self), &size.width, &size.height);
    g_settings_set_uint(settings, "version", g_settings_get_uint(settings, "version"));
    g_settings_set(settings, "window-size", "(ii)", size.width, size.height);
    g_settings_set_boolean(settings, "window-maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
    /* In a narrow window, or beside a second run, it was not the user who folded them. */

    const bool is_roomy = gtk_widget_get_width(GTK_WIDGET(self)) >= MG_ROOMY_WIDTH &&
                          mg_study_count_runs(mg_session_get_wanted(self->session)) <= 1;
    for (size_t i = 0; i < G_N_ELEMENTS(panes) && is_roomy; i++)
        g_settings_set_boolean(settings, panes[i], shows_pane(self, panes[i]));
}

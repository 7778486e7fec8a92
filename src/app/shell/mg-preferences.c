#include "app/shell/mg-preferences.h"

#include "app/shell/mg-user-settings.h"
#include "base/mg-i18n.h"
#include "study/mg-job.h"
#include "trace/mg-cache.h"

struct _MgPreferences {
    AdwPreferencesWindow parent_instance;
    AdwComboRow *style;
    GtkSwitch *safe_colours;
    GtkSwitch *use_cache;
    AdwActionRow *cache;
    GtkWidget *clear_button;
    MgJob *job;
};

G_DEFINE_FINAL_TYPE(MgPreferences, mg_preferences, ADW_TYPE_PREFERENCES_WINDOW)

/* In the order of the row's list. */
static const char *const styles[] = {"system", "light", "dark"};

static gboolean read_style(GValue *position, GVariant *name, void *unused)
{
    for (guint i = 0; i < G_N_ELEMENTS(styles); i++) {
        if (strcmp(styles[i], g_variant_get_string(name, NULL)) == 0)
            g_value_set_uint(position, i);
    }
    return TRUE;
}

static GVariant *write_style(const GValue *position, const GVariantType *type, void *unused)
{
    return g_value_get_uint(position) < G_N_ELEMENTS(styles)
               ? g_variant_new_string(styles[g_value_get_uint(position)])
               : NULL;
}

static void show_cache(const MgPreferences *self)
{
    const MgCacheUse use = mg_cache_measure();
    g_autofree char *size = g_format_size(use.bytes);
    g_autofree char *limit = g_format_size(use.limit);
    g_autofree char *text =
        g_strdup_printf(ngettext("%zu trace, in %s of at most %s",
                                 "%zu traces, in %s of at most %s", use.n_entries),
                        use.n_entries, size, limit);
    adw_action_row_set_subtitle(self->cache, use.n_entries > 0 ? text : _("Empty"));
    gtk_widget_set_sensitive(self->clear_button, use.n_entries > 0 && self->job == NULL);
}

static bool remove_entries(void *unused, MgProgress *progress, GError **error)
{
    mg_cache_clear();
    return true;
}

static void finish_clearing(void *owner, void *unused, const GError *error)
{
    MG_PREFERENCES(owner)->job = NULL;
    show_cache(owner);
}

static void clear_cache(MgPreferences *self)
{
    static const MgJobType type = {remove_entries, g_free, NULL, finish_clearing};
    self->job = mg_job_start(&type, NULL, self);
    gtk_widget_set_sensitive(self->clear_button, FALSE);
}

void mg_preferences_present(GtkWindow *parent)
{
    gtk_window_present(g_object_new(MG_TYPE_PREFERENCES, "transient-for", parent, NULL));
}

static void mg_preferences_dispose(GObject *object)
{
    g_clear_pointer(&MG_PREFERENCES(object)->job, mg_job_drop);
    G_OBJECT_CLASS(mg_preferences_parent_class)->dispose(object);
}

static void mg_preferences_class_init(MgPreferencesClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_preferences_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/preferences.ui");
    gtk_widget_class_bind_template_child(widget_class, MgPreferences, style);
    gtk_widget_class_bind_template_child(widget_class, MgPreferences, safe_colours);
    gtk_widget_class_bind_template_child(widget_class, MgPreferences, use_cache);
    gtk_widget_class_bind_template_child(widget_class, MgPreferences, cache);
    gtk_widget_class_bind_template_child(widget_class, MgPreferences, clear_button);
    gtk_widget_class_bind_template_callback(widget_class, clear_cache);
}

static void mg_preferences_init(MgPreferences *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GSettings *settings = mg_user_settings_get();
    g_settings_bind_with_mapping(settings, "style", self->style, "selected",
                                 G_SETTINGS_BIND_DEFAULT, read_style, write_style, NULL, NULL);
    g_settings_bind(settings, "safe-colours", self->safe_colours, "active",
                    G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(settings, "use-cache", self->use_cache, "active", G_SETTINGS_BIND_DEFAULT);
    show_cache(self);
}

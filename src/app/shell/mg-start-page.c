#include "app/shell/mg-start-page.h"

#include "app/shell/mg-recent.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"

struct _MgStartPage {
    AdwBin parent_instance;
    AdwStatusPage *status;
    GtkWidget *recent;
    GtkListBox *recent_rows;
};

G_DEFINE_FINAL_TYPE(MgStartPage, mg_start_page, ADW_TYPE_BIN)

static GtkWidget *row_new(const char *uri)
{
    g_autofree char *name = NULL;
    g_autofree char *folder = NULL;
    mg_recent_describe(uri, &name, &folder);
    g_autofree char *title = mg_markup_dup(name);
    g_autofree char *subtitle = mg_markup_dup(folder);
    return g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                        "subtitle-lines", 1, "activatable", TRUE, "action-target",
                        g_variant_new_string(uri), "action-name", "win.open-file", NULL);
}

static void list_recent(MgStartPage *self)
{
    for (GtkWidget *old; (old = gtk_widget_get_first_child(GTK_WIDGET(self->recent_rows))) != NULL;)
        gtk_list_box_remove(self->recent_rows, old);
    g_auto(GStrv) uris = mg_recent_dup_uris();
    for (char **uri = uris; *uri != NULL; uri++)
        gtk_list_box_append(self->recent_rows, row_new(*uri));
    gtk_widget_set_visible(self->recent, uris[0] != NULL);
}

static void mg_start_page_class_init(MgStartPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/start-page.ui");
    gtk_widget_class_bind_template_child(widget_class, MgStartPage, status);
    gtk_widget_class_bind_template_child(widget_class, MgStartPage, recent);
    gtk_widget_class_bind_template_child(widget_class, MgStartPage, recent_rows);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_grab_focus);
}

static void mg_start_page_init(MgStartPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    adw_status_page_set_icon_name(self->status, MG_APPLICATION_ID);
    g_signal_connect_object(gtk_recent_manager_get_default(), "changed", G_CALLBACK(list_recent),
                            self, G_CONNECT_SWAPPED);
    list_recent(self);
}

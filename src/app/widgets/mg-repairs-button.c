#include "app/widgets/mg-repairs-button.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#define TEXT_WIDTH_CHARACTERS 48

struct _MgRepairsButton {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkBox *list;
};

G_DEFINE_FINAL_TYPE(MgRepairsButton, mg_repairs_button, ADW_TYPE_BIN)

static GtkWidget *paragraph_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "width-chars", TEXT_WIDTH_CHARACTERS,
                        "max-width-chars", TEXT_WIDTH_CHARACTERS, NULL);
}

static GtkWidget *entry_new(const MgRepair *repair)
{
    g_autofree char *extent = mg_repair_dup_extent(repair);
    g_autofree char *printable = mg_text_dup_shortened(extent, 200);
    GtkWidget *entry = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    gtk_box_append(GTK_BOX(entry), paragraph_new(_(repair->sort->message)));
    gtk_box_append(GTK_BOX(entry), paragraph_new(printable));
    gtk_widget_add_css_class(gtk_widget_get_last_child(entry), "dim-label");
    return entry;
}

void mg_repairs_button_show(MgRepairsButton *self, const MgRepairs *repairs)
{
    for (GtkWidget *old; (old = gtk_widget_get_first_child(GTK_WIDGET(self->list))) != NULL;)
        gtk_box_remove(self->list, old);
    for (size_t i = 0; i < repairs->length; i++)
        gtk_box_append(self->list, entry_new(&repairs->items[i]));

    const guint count = (guint)repairs->length;
    g_autofree char *label =
        g_strdup_printf(ngettext("%u repair on import", "%u repairs on import", count), count);
    gtk_menu_button_set_label(self->button, label);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   label, -1);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void mg_repairs_button_class_init(MgRepairsButtonClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MG_RESOURCE_PREFIX "/repairs-button.ui");
    gtk_widget_class_bind_template_child(widget_class, MgRepairsButton, button);
    gtk_widget_class_bind_template_child(widget_class, MgRepairsButton, list);
}

static void mg_repairs_button_init(MgRepairsButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

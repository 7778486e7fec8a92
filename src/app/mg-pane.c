#include "app/mg-pane.h"

#include "config.h"

typedef struct {
    MgDocument *document;
    uint32_t waiting;
    bool is_mapped;
    GtkWidget *controls;
} MgPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(MgPane, mg_pane, ADW_TYPE_BIN)

bool mg_pane_is_live(void *self)
{
    const MgPanePrivate *private = mg_pane_get_instance_private(self);
    return private->is_mapped && private->document != NULL && private->document->analysis != NULL;
}

static void follow_document(MgPane *self, guint changes)
{
    MgPanePrivate *private = mg_pane_get_instance_private(self);
    private->waiting |= changes;
    if (!mg_pane_is_live(self) || private->waiting == 0)
        return;
    changes = private->waiting;
    private->waiting = 0;
    MG_PANE_GET_CLASS(self)->follow(self, private->document, changes);
}

void mg_pane_attach_all(GtkWidget *widget, MgDocument *document)
{
    MgPanePrivate *private =
        MG_IS_PANE(widget) ? mg_pane_get_instance_private(MG_PANE(widget)) : NULL;
    if (private != NULL && private->document == NULL) {
        private->document = g_object_ref(document);
        g_signal_connect_object(document, "changed", G_CALLBACK(follow_document), widget,
                                G_CONNECT_SWAPPED);
        follow_document(MG_PANE(widget), MG_CHANGE_ALL);
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        mg_pane_attach_all(child, document);
}

MgDocument *mg_pane_get_document(void *self)
{
    return ((MgPanePrivate *)mg_pane_get_instance_private(self))->document;
}

void mg_pane_set_controls(MgPane *self, GtkWidget *controls)
{
    g_set_object(&((MgPanePrivate *)mg_pane_get_instance_private(self))->controls, controls);
}

GtkWidget *mg_pane_get_controls(MgPane *self)
{
    return ((MgPanePrivate *)mg_pane_get_instance_private(self))->controls;
}

static void mg_pane_map(GtkWidget *widget)
{
    ((MgPanePrivate *)mg_pane_get_instance_private(MG_PANE(widget)))->is_mapped = true;
    follow_document(MG_PANE(widget), 0);
    GTK_WIDGET_CLASS(mg_pane_parent_class)->map(widget);
}

static void mg_pane_unmap(GtkWidget *widget)
{
    ((MgPanePrivate *)mg_pane_get_instance_private(MG_PANE(widget)))->is_mapped = false;
    GTK_WIDGET_CLASS(mg_pane_parent_class)->unmap(widget);
}

static void mg_pane_dispose(GObject *object)
{
    MgPanePrivate *private = mg_pane_get_instance_private(MG_PANE(object));
    if (private->document != NULL)
        g_signal_handlers_disconnect_by_data(private->document, object);
    G_OBJECT_CLASS(mg_pane_parent_class)->dispose(object);
    g_clear_object(&private->controls);
    g_clear_object(&private->document);
}

void mg_pane_class_set_up(void *klass, const char *template_name,
                          void (*follow)(MgPane *, MgDocument *, uint32_t))
{
    g_autofree char *path = g_strconcat(MG_RESOURCE_PREFIX "/", template_name, NULL);
    gtk_widget_class_set_template_from_resource(klass, path);
    MG_PANE_CLASS(klass)->follow = follow;
}

static void mg_pane_class_init(MgPaneClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = mg_pane_dispose;
    GTK_WIDGET_CLASS(klass)->map = mg_pane_map;
    GTK_WIDGET_CLASS(klass)->unmap = mg_pane_unmap;
}

static void mg_pane_init(MgPane *self)
{
}

#include "app/mg-treemap-view.h"

#include "app/mg-overview-view.h"

struct _MgTreemapView {
    MgPane parent_instance;
    MgOverviewView *view;
    GtkWidget *controls;
    MgSpaceView *shown; /* or NULL */
    MgJobQueue queue;
    double p; /* the last asked for */
};

G_DEFINE_FINAL_TYPE(MgTreemapView, mg_treemap_view, MG_TYPE_PANE)

static void show(MgTreemapView *self, MgSpaceView *view)
{
    g_autoptr(MgSpaceView) earlier = self->shown;
    self->shown = view;
    mg_overview_view_show_space(self->view, view);
}

static bool solve(void *view, MgProgress *progress, GError **error)
{
    return mg_space_view_complete(view, progress, error);
}

static void take_view(void *owner, void *view, const GError *error)
{
    g_autoptr(MgSpaceView) owned = view;
    show(owner, error == NULL ? g_steal_pointer(&owned) : NULL);
    if (error != NULL)
        mg_document_set_notice(mg_pane_get_document(owner), error->message);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    static const MgJobType type = {solve, (GDestroyNotify)mg_space_view_free, NULL, take_view};
    MgTreemapView *self = MG_TREEMAP_VIEW(pane);
    if ((changes & MG_CHANGE_TRACE) != 0) {
        mg_job_queue_drop(&self->queue);
        show(self, NULL);
    }
    const bool is_level_new =
        (changes & MG_CHANGE_CURVES) != 0 && document->exploration.p != self->p;
    if ((changes & MG_CHANGE_SCOPE) == 0 && !is_level_new)
        return;
    self->p = document->exploration.p;
    mg_job_queue_push(&self->queue, &type,
                      mg_space_view_new(document->analysis, &document->scope, self->p, self->shown),
                      self);
}

static void mg_treemap_view_dispose(GObject *object)
{
    mg_job_queue_drop(&MG_TREEMAP_VIEW(object)->queue);
    G_OBJECT_CLASS(mg_treemap_view_parent_class)->dispose(object);
    g_clear_pointer(&MG_TREEMAP_VIEW(object)->shown, mg_space_view_free);
}

static void mg_treemap_view_class_init(MgTreemapViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_treemap_view_dispose;
    g_type_ensure(MG_TYPE_OVERVIEW_VIEW);
    mg_pane_class_set_up(klass, "treemap-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgTreemapView, view);
    gtk_widget_class_bind_template_child(widget_class, MgTreemapView, controls);
}

static void mg_treemap_view_init(MgTreemapView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_pane_set_controls(MG_PANE(self), self->controls);
}

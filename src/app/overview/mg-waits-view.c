#include "app/overview/mg-waits-view.h"

#include "app/widgets/mg-table-view.h"
#include "report/mg-describe-causes.h"
#include "report/tables/mg-cause-tables.h"
#include "study/mg-selecting.h"

struct _MgWaitsView {
    MgPane parent_instance;
    GtkStack *tables;
    MgTableView *costs;
    MgTableView *waits;
    GtkLabel *advice;
    GtkWidget *controls;
};

G_DEFINE_FINAL_TYPE(MgWaitsView, mg_waits_view, MG_TYPE_PANE)

static void select_actor(void *owner, const MgTable *table, size_t row)
{
    const MgWaits *waits = table->value;
    const MgTimeTotals *totals = table->type == &mg_waits_table ? &waits->waits : &waits->costs;
    mg_select_resource(mg_pane_get_session(owner), mg_pane_get_run(owner),
                       waits->graph->actors[totals->list.items[row].actor].resource);
}

static void follow_graph(MgWaitsView *self)
{
    const MgGraph *graph = mg_get_graph(mg_pane_at(self));
    const bool lacks_any = graph != NULL && !mg_graph_has_dependencies(graph);
    gtk_widget_set_visible(GTK_WIDGET(self->advice), lacks_any);
    gtk_widget_set_visible(GTK_WIDGET(self->tables), !lacks_any);
    gtk_widget_set_visible(self->controls, !lacks_any);
}

static void mg_waits_view_class_init(MgWaitsViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_graph, &mg_graph_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "waits-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgWaitsView, tables);
    gtk_widget_class_bind_template_child(widget_class, MgWaitsView, costs);
    gtk_widget_class_bind_template_child(widget_class, MgWaitsView, waits);
    gtk_widget_class_bind_template_child(widget_class, MgWaitsView, advice);
    gtk_widget_class_bind_template_child(widget_class, MgWaitsView, controls);
}

static void mg_waits_view_init(MgWaitsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    const MgTableHandlers handlers = {self, select_actor};
    mg_table_view_set_up(self->costs, &mg_delay_costs_table, _("Who is waited for"), handlers);
    mg_table_view_set_up(self->waits, &mg_waits_table, _("Who waits"), handlers);
    g_autofree char *advice = mg_describe_missing_dependencies();
    gtk_label_set_text(self->advice, advice);
    mg_pane_set_controls(self, self->controls);
}

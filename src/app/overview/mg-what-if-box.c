#include "app/overview/mg-what-if-box.h"

#include "report/mg-describe-waits.h"

struct _MgWhatIfBox {
    MgPane parent_instance;
    GtkWidget *box;
    GtkDropDown *change; /* its rows follow the words of the setting */
    GtkLabel *forecast;
    GtkLabel *efficiency;
};

G_DEFINE_FINAL_TYPE(MgWhatIfBox, mg_what_if_box, MG_TYPE_PANE)

static void choose_change(MgWhatIfBox *self)
{
    const uint32_t chosen = gtk_drop_down_get_selected(self->change);
    if (mg_pane_is_live(self) && chosen != mg_get_count(mg_pane_at(self), &mg_what_if_setting))
        gtk_widget_activate_action(GTK_WIDGET(self), "win.what-if", "s",
                                   mg_what_if_setting.words[chosen]);
}

static void show_change(MgWhatIfBox *self)
{
    gtk_drop_down_set_selected(self->change, mg_get_count(mg_pane_at(self), &mg_what_if_setting));
}

static void show_forecast(MgWhatIfBox *self)
{
    const MgGraph *graph = mg_get_graph(mg_pane_at(self));
    const MgOutlook *forecast = mg_get_forecast(mg_pane_at(self));
    g_autofree char *sentence = forecast != NULL ? mg_forecast_dup_sentence(forecast) : NULL;
    gtk_widget_set_visible(self->box, graph != NULL && mg_graph_has_dependencies(graph));
    gtk_label_set_text(self->forecast, sentence != NULL ? sentence : _("Replaying the run…"));
}

static void show_efficiency(MgWhatIfBox *self)
{
    const MgEfficiency *efficiency = mg_get_efficiency(mg_pane_at(self));
    const bool is_known = efficiency != NULL && efficiency->are_peers && efficiency->n_actors > 1;
    g_autofree char *sentence = is_known ? mg_efficiency_dup_sentence(efficiency) : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->efficiency), is_known);
    gtk_label_set_text(self->efficiency, is_known ? sentence : "");
}

static void mg_what_if_box_class_init(MgWhatIfBoxClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)show_change, {.settings = {&mg_what_if_setting}}},
        MG_FOLLOW(show_forecast, &mg_graph_result, &mg_forecast_result),
        MG_FOLLOW(show_efficiency, &mg_efficiency_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "what-if-box.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgWhatIfBox, box);
    gtk_widget_class_bind_template_child(widget_class, MgWhatIfBox, change);
    gtk_widget_class_bind_template_child(widget_class, MgWhatIfBox, forecast);
    gtk_widget_class_bind_template_child(widget_class, MgWhatIfBox, efficiency);
    gtk_widget_class_bind_template_callback(widget_class, choose_change);
}

static void mg_what_if_box_init(MgWhatIfBox *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

#include "app/phases/mg-prediction-view.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-phases.h"
#include "report/tables/mg-prediction-tables.h"

struct _MgPredictionView {
    MgPane parent_instance;
    GtkLabel *summary;
    GtkWidget *buttons;
    GtkWidget *save_button;
    GtkWidget *busy;
    GtkProgressBar *progress;
    MgTableView *table;
};

G_DEFINE_FINAL_TYPE(MgPredictionView, mg_prediction_view, MG_TYPE_PANE)

static char *describe(const MgPrediction *prediction)
{
    if (prediction == NULL)
        return g_strdup(
            /* xgettext:no-c-format */ _(
                "A network can learn to foresee the outliers, so that detailed tracing is "
                "on only around them. It is scored on the last 30 % of the trace."));
    g_autofree char *decisions = mg_describe_decisions(&prediction->decisions);
    return prediction->has_scores
               ? g_strdup_printf(
                     _("Replayed on the last part of the trace, unseen in training. %s"), decisions)
               : g_steal_pointer(&decisions);
}

static void show_prediction(MgPredictionView *self)
{
    const MgPrediction *prediction = mg_get_prediction(mg_pane_at(self));
    const bool has_scores = prediction != NULL && prediction->has_scores;
    g_autofree char *summary = describe(prediction);
    gtk_label_set_text(self->summary, summary);
    gtk_widget_set_visible(self->save_button, has_scores);
    gtk_widget_set_visible(GTK_WIDGET(self->table), has_scores);
}

static void show_progress(MgPredictionView *self)
{
    const MgProgress *progress = mg_session_get_progress(mg_pane_get_session(self),
                                                         &mg_attempt_result, mg_pane_get_run(self));
    gtk_widget_set_visible(self->busy, progress != NULL);
    gtk_widget_set_visible(self->buttons, progress == NULL);
    mg_progress_bar_show(self->progress, progress);
}

static void mg_prediction_view_class_init(MgPredictionViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_prediction, &mg_prediction_result),
        MG_FOLLOW(show_progress, &mg_progress_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "prediction-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgPredictionView, summary);
    gtk_widget_class_bind_template_child(widget_class, MgPredictionView, buttons);
    gtk_widget_class_bind_template_child(widget_class, MgPredictionView, save_button);
    gtk_widget_class_bind_template_child(widget_class, MgPredictionView, busy);
    gtk_widget_class_bind_template_child(widget_class, MgPredictionView, progress);
    gtk_widget_class_bind_template_child(widget_class, MgPredictionView, table);
}

static void mg_prediction_view_init(MgPredictionView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->table, &mg_score_list_table, _("Scores"), (MgTableHandlers){0});
}

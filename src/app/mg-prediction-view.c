#include "app/mg-prediction-view.h"

#include "app/mg-parts.h"
#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-phases.h"

#define N_COLUMNS 5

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

static char *dup_text(void *owner, size_t row, int column)
{
    const MgScores *scores = &mg_pane_get_document(owner)->phasing.prediction.scores;
    if (column == 0)
        return g_strdup(mg_describe_predictor((MgPredictor)row));
    const MgScore *score = column <= 2 ? &scores->next[row] : &scores->soon[row];
    const double share =
        column % 2 == 1 ? mg_score_get_precision(score) : mg_score_get_recall(score);
    return share >= 0 ? mg_text_format_percent(share) : g_strdup("–");
}

static char *describe(const MgPrediction *prediction)
{
    if (prediction->model == NULL)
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

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgPredictionView *self = MG_PREDICTION_VIEW(pane);
    const MgPhasing *phasing = &document->phasing;
    if ((changes & MG_CHANGE_PAGE_PROGRESS) != 0 && phasing->training != NULL)
        mg_progress_bar_show(self->progress, mg_job_get_progress(phasing->training));
    if ((changes & MG_CHANGE_PREDICTION) == 0)
        return;
    g_autofree char *summary = describe(&phasing->prediction);
    gtk_label_set_text(self->summary, summary);
    gtk_widget_set_visible(self->busy, phasing->training != NULL);
    gtk_widget_set_visible(self->buttons, phasing->training == NULL);
    gtk_widget_set_visible(self->save_button, phasing->prediction.has_scores);
    gtk_widget_set_visible(GTK_WIDGET(self->table), phasing->prediction.has_scores);
    mg_row_list_set_count(mg_table_view_get_rows(self->table), MG_N_PREDICTORS);
}

static void mg_prediction_view_class_init(MgPredictionViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "prediction-view.ui", follow);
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
    static const char *const titles[N_COLUMNS] = {N_("Predictor"), N_("Next: precision"),
                                                  N_("Next: recall"), N_("Within 3: precision"),
                                                  N_("Within 3: recall")};
    G_STATIC_ASSERT(MG_HORIZON == 3);
    static const int widths[N_COLUMNS] = {0, 110, 90, 136, 116};
    static const MgTableType type = {N_COLUMNS, widths, dup_text};
    mg_table_view_set_type(self->table, &type, self, _("Scores"));
    for (int column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->table, column, _(titles[column]), 0);
}

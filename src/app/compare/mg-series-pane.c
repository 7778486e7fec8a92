#include "app/compare/mg-series-pane.h"

#include "app/compare/mg-run-list.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "app/widgets/mg-view-pane.h"
#include "base/mg-text.h"
#include "draw/views/mg-series-views.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"
#include "report/tables/mg-series-tables.h"

struct _MgSeriesPane {
    MgPane parent_instance;
    GtkLabel *summary;
    GtkProgressBar *progress;
    MgViewPane *charts;
    MgTableView *table;
};

G_DEFINE_FINAL_TYPE(MgSeriesPane, mg_series_pane, MG_TYPE_PANE)

static void show_summary(MgSeriesPane *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgRunSeries *series = mg_get_series(inputs);
    const GError *failure = mg_study_get_failure(inputs->study, &mg_series_result, 0);
    g_autofree char *text = series != NULL ? mg_describe_series(series) : NULL;
    g_autofree char *printable = mg_text_dup_printable(text != NULL      ? text
                                                       : failure != NULL ? failure->message
                                                                         : _("Reading the runs"));
    gtk_label_set_text(self->summary, printable);
}

static void show_progress(MgSeriesPane *self)
{
    const MgProgress *progress =
        mg_session_get_progress(mg_pane_get_session(self), &mg_batch_digests_result, 0);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), progress != NULL);
    mg_progress_bar_show(self->progress, progress);
}

static void activate(void *owner, const MgTable *table, size_t row)
{
    mg_pane_show_run(owner, ((const MgRunSeries *)table->value)->runs[row].source);
}

static void click(MgViewPane *pane, uint32_t hit)
{
    const MgSeriesPane *self =
        MG_SERIES_PANE(gtk_widget_get_ancestor(GTK_WIDGET(pane), MG_TYPE_SERIES_PANE));
    mg_table_view_set_current(self->table, hit != MG_NONE ? hit : SIZE_MAX);
}

static void explain(MgViewPane *pane, uint32_t hit, MgPoint point, GString *markup)
{
    if (hit == MG_NONE)
        return;
    const MgRunSeries *series = mg_get_series(mg_pane_at(pane));
    const MgDigest *digest = series->runs[hit].digest;
    g_autofree char *name = g_path_get_basename(digest->name);
    g_autofree char *duration = mg_describe_amount(digest->duration, series->unit);
    mg_markup_append(g_string_append(markup, "<b>"), name);
    mg_markup_append(g_string_append(markup, "</b>\n"), duration);
}

static void mg_series_pane_class_init(MgSeriesPaneClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_summary, &mg_series_result),
        MG_FOLLOW(show_progress, &mg_progress_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    g_type_ensure(MG_TYPE_VIEW_PANE);
    mg_pane_class_set_up(klass, "series-pane.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgSeriesPane, summary);
    gtk_widget_class_bind_template_child(widget_class, MgSeriesPane, progress);
    gtk_widget_class_bind_template_child(widget_class, MgSeriesPane, charts);
    gtk_widget_class_bind_template_child(widget_class, MgSeriesPane, table);
}

static void mg_series_pane_init(MgSeriesPane *self)
{
    static const MgViewBehaviour behaviour = {&mg_series_view,
                                              N_("Charts of the series"),
                                              {12, 16, 8, 4},
                                              .click = click,
                                              .explain = explain};
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_view_pane_set_up(self->charts, &behaviour);
    mg_table_view_set_up(self->table, &mg_series_table, _("Runs of the series"),
                         (MgTableHandlers){self, activate});
}

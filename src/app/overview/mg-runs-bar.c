#include "app/overview/mg-runs-bar.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-repairs-button.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-text.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe.h"
#include "study/results/mg-aggregate-results.h"

struct _MgRunsBar {
    MgPane parent_instance;
    GtkEditable *shift;
    GtkBox *repairs; /* these two have a child for each run */
    GtkBox *headings;
    GtkButton *close_button;
    uint32_t n_runs;
};

G_DEFINE_FINAL_TYPE(MgRunsBar, mg_runs_bar, MG_TYPE_PANE)

static MgStudy *get_wanted(MgRunsBar *self)
{
    return mg_session_get_wanted(mg_pane_get_session(self));
}

static void show_shift(MgRunsBar *self)
{
    if (!mg_pane_is_live(self))
        return;
    const char *text = mg_get_text(MG_AT(get_wanted(self), 0), &mg_shift_setting);
    gtk_editable_set_text(self->shift, text != NULL ? text : "");
}

static void take_shift(MgRunsBar *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.shift", "s",
                               gtk_editable_get_text(self->shift));
}

/* NULL while the run is still being read. */
static const MgTrace *get_trace(MgRunsBar *self, MgRunId run)
{
    return mg_get_trace(MG_AT(get_wanted(self), run));
}

static char *describe_run(MgRunsBar *self, MgRunId run)
{
    const MgAggregates *aggregates = mg_get_aggregates(MG_IN_RUN(mg_pane_at(self), run));
    const MgTrace *trace = get_trace(self, run);
    if (trace == NULL || aggregates == NULL) {
        const MgProgress *progress = mg_session_get_progress(mg_pane_get_session(self), NULL, 0);
        const double fraction = progress != NULL ? mg_progress_get_fraction(progress) : 0;
        g_autofree char *percent =
            fraction >= 0.01 ? mg_text_format_percent(fraction) : g_strdup("");
        return g_strdup_printf(_("Opening… %s"), percent);
    }
    const size_t n_parts = aggregates->partition->merit.n_parts;
    g_autofree char *length = mg_describe_range(trace, 0, trace->duration);
    g_autofree char *count = mg_text_format_count(n_parts);
    return g_strdup_printf(ngettext("%s · %s aggregate", "%s · %s aggregates", n_parts), length,
                           count);
}

static void show_facts(MgRunsBar *self)
{
    for (MgRunId run = 0; run < MIN(self->n_runs, mg_study_count_runs(get_wanted(self))); run++) {
        g_autofree char *text = describe_run(self, run);
        mg_label_set_from_trace(
            gtk_widget_get_last_child(mg_row_get_cell(GTK_WIDGET(self->headings), (int)run)), text);
    }
}

static void add_run(MgRunsBar *self)
{
    GtkWidget *heading = g_object_new(GTK_TYPE_BOX, "spacing", 8, "css-classes",
                                      (const char *[]){"run-heading", NULL}, NULL);
    gtk_box_append(GTK_BOX(heading),
                   g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "css-classes",
                                (const char *[]){"heading", NULL}, NULL));
    gtk_box_append(GTK_BOX(heading),
                   g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0,
                                "hexpand", TRUE, "width-chars", 1, "max-width-chars", 1,
                                "css-classes", (const char *[]){"dim-label", NULL}, NULL));
    gtk_box_append(self->headings, heading);
    gtk_box_append(self->repairs, g_object_new(MG_TYPE_REPAIRS_BUTTON, NULL));
    self->n_runs++;
}

/* The first run's repairs are in the status bar. */
static void show_runs(MgRunsBar *self)
{
    const uint32_t n_runs = mg_study_count_runs(get_wanted(self));
    while (self->n_runs < n_runs)
        add_run(self);
    for (; self->n_runs > n_runs; self->n_runs--) {
        gtk_box_remove(self->headings, gtk_widget_get_last_child(GTK_WIDGET(self->headings)));
        gtk_box_remove(self->repairs, gtk_widget_get_last_child(GTK_WIDGET(self->repairs)));
    }
    for (MgRunId run = 0; run < n_runs; run++) {
        const MgTrace *trace = run > 0 ? get_trace(self, run) : NULL;
        g_autofree char *path = mg_import_dup_name(mg_get_paths(MG_AT(get_wanted(self), run)));
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *title = mg_describe_in_run(run, name);
        mg_label_set_from_trace(
            gtk_widget_get_first_child(mg_row_get_cell(GTK_WIDGET(self->headings), (int)run)),
            title);
        mg_repairs_button_show(
            MG_REPAIRS_BUTTON(mg_row_get_cell(GTK_WIDGET(self->repairs), (int)run)),
            trace != NULL ? &trace->repairs : &(MgRepairs){0});
    }
    gtk_button_set_label(self->close_button, n_runs > 2 ? _("Close All But A") : _("Close B"));
    show_shift(self);
    show_facts(self);
}

static void mg_runs_bar_class_init(MgRunsBarClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_runs, &mg_activity_result),
        MG_FOLLOW_EVERY_RUN(show_facts, &mg_aggregates_result, &mg_progress_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "runs-bar.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, shift);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, repairs);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, headings);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, close_button);
    gtk_widget_class_bind_template_callback(widget_class, show_shift);
    gtk_widget_class_bind_template_callback(widget_class, take_shift);
}

static void mg_runs_bar_init(MgRunsBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

#include "app/mg-status-bar.h"

#include "app/mg-parts.h"
#include "app/mg-repairs-button.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"

struct _MgStatusBar {
    MgPane parent_instance;
    GtkLabel *summary;
    GtkSpinner *spinner;
    GtkLabel *pointed;
    GtkWidget *progress_box;
    GtkLabel *progress_text;
    MgRepairsButton *repairs;
};

G_DEFINE_FINAL_TYPE(MgStatusBar, mg_status_bar, MG_TYPE_PANE)

static void show_progress(MgStatusBar *self, const MgProgress *progress)
{
    gtk_widget_set_visible(self->progress_box, progress != NULL);
    if (progress == NULL)
        return;
    const double fraction = mg_progress_get_fraction(progress);
    g_autofree char *percent = fraction >= 0.01 ? mg_text_format_percent(fraction) : g_strdup("");
    g_autofree char *text = g_strdup_printf("%s… %s", mg_progress_get_stage(progress), percent);
    gtk_label_set_text(self->progress_text, text);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgStatusBar *self = MG_STATUS_BAR(pane);
    if ((changes & MG_CHANGE_TRACE) != 0)
        mg_repairs_button_show(self->repairs, &document->analysis->trace->repairs);
    if ((changes & MG_CHANGE_CURVES) != 0) {
        g_autofree char *summary = mg_describe_merit(&document->exploration.partition->merit);
        mg_label_set_from_trace(self->summary, summary);
        gtk_spinner_set_spinning(self->spinner, !document->exploration.is_exact);
    }
    if ((changes & MG_CHANGE_LEGEND) != 0)
        mg_label_set_from_trace(self->pointed, document->pointed != NULL ? document->pointed : "");
    if ((changes & MG_CHANGE_PROGRESS) != 0)
        show_progress(self, document->job != NULL ? mg_job_get_progress(document->job) : NULL);
}

static void mg_status_bar_class_init(MgStatusBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_REPAIRS_BUTTON);
    mg_pane_class_set_up(klass, "status-bar.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgStatusBar, summary);
    gtk_widget_class_bind_template_child(widget_class, MgStatusBar, spinner);
    gtk_widget_class_bind_template_child(widget_class, MgStatusBar, pointed);
    gtk_widget_class_bind_template_child(widget_class, MgStatusBar, progress_box);
    gtk_widget_class_bind_template_child(widget_class, MgStatusBar, progress_text);
    gtk_widget_class_bind_template_child(widget_class, MgStatusBar, repairs);
}

static void mg_status_bar_init(MgStatusBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

#include "app/overview/mg-status-bar.h"

#include "app/overview/mg-hover.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-repairs-button.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"
#include "study/results/mg-aggregate-results.h"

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

static void show_progress(MgStatusBar *self)
{
    const MgProgress *progress = mg_session_get_progress(mg_pane_get_session(self), NULL, 0);
    gtk_widget_set_visible(self->progress_box, progress != NULL);
    if (progress == NULL)
        return;
    const double fraction = mg_progress_get_fraction(progress);
    g_autofree char *percent = fraction >= 0.01 ? mg_text_format_percent(fraction) : g_strdup("");
    g_autofree char *text = g_strdup_printf("%s… %s", mg_progress_get_stage(progress), percent);
    gtk_label_set_text(self->progress_text, text);
}

static void show_repairs(MgStatusBar *self)
{
    mg_repairs_button_show(self->repairs, &mg_get_trace(mg_pane_at(self))->repairs);
}

static void show_level(MgStatusBar *self)
{
    const MgExploration *exploration = &mg_get_curves(mg_pane_at(self))->exploration;
    g_autofree char *summary = mg_describe_merit(&exploration->partition->merit);
    mg_label_set_from_trace(self->summary, summary);
    gtk_spinner_set_spinning(self->spinner, !exploration->is_exact);
}

static void show_pointed(MgStatusBar *self)
{
    const char *text = mg_get_pointed(mg_pane_at(self));
    mg_label_set_from_trace(self->pointed, text != NULL ? text : "");
}

static void mg_status_bar_class_init(MgStatusBarClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_repairs, &mg_trace_result),
        MG_FOLLOW(show_level, &mg_curves_result),
        MG_FOLLOW(show_pointed, &mg_pointed_result),
        MG_FOLLOW(show_progress, &mg_progress_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_REPAIRS_BUTTON);
    mg_pane_class_set_up(klass, "status-bar.ui", followers);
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

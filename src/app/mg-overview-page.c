#include "app/mg-overview-page.h"

#include "app/mg-legend.h"
#include "app/mg-model-controls.h"
#include "app/mg-overview-view.h"
#include "app/mg-repairs-button.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-describe.h"
#include "draw/mg-palette.h"

/* What a figure's heading and legend add to the picture. */
#define FIGURE_TRIMMINGS 80

struct _MgOverviewPage {
    AdwBin parent_instance;
    GtkRevealer *notice;
    GtkLabel *notice_text;
    GtkWidget *unit_button;
    GtkRevealer *sidebar;
    MgModelControls *model_controls;
    MgLegend *legend;
    MgOverviewView *view;
    MgLevelControl *level_control;
    GtkLabel *summary;
    GtkSpinner *spinner;
    GtkLabel *pointed;
    GtkWidget *progress_box;
    GtkLabel *progress_text;
    MgRepairsButton *repairs;

    MgAnalysis *analysis;
    MgColour *colours;
    bool uses_trace_colours;
};

G_DEFINE_FINAL_TYPE(MgOverviewPage, mg_overview_page, ADW_TYPE_BIN)

static void follow_level(MgOverviewPage *self)
{
    const MgExploration *exploration = mg_level_control_get_exploration(self->level_control);
    g_autofree char *summary = mg_describe_merit(&exploration->partition->merit);
    mg_overview_view_set_partition(self->view, exploration->partition);
    gtk_label_set_text(self->summary, summary);
    gtk_spinner_set_spinning(self->spinner, !exploration->is_exact);
}

static void follow_view(MgOverviewPage *self)
{
    if (self->analysis == NULL)
        return;
    g_autofree char *summary = mg_overview_view_dup_summary(self->view);
    gtk_label_set_text(self->pointed, summary);
    mg_legend_show_hatching(self->legend,
                            mg_overview_view_uses_hatch(self->view, MG_HATCH_SINGLE) ||
                                mg_overview_view_uses_hatch(self->view, MG_HATCH_CROSS));
}

static void show_notice(MgOverviewPage *self, const char *text, bool offers_unit)
{
    if (text != NULL) {
        gtk_label_set_text(self->notice_text, text);
        gtk_widget_set_visible(self->unit_button, offers_unit);
    }
    gtk_revealer_set_reveal_child(self->notice, text != NULL);
}

static void dismiss_notice(MgOverviewPage *self)
{
    show_notice(self, NULL, false);
}

static void show_colours(MgOverviewPage *self)
{
    g_free(self->colours);
    self->colours = mg_palette_new(self->analysis->model, self->uses_trace_colours);
    mg_overview_view_set_model(self->view, self->analysis->quality, self->colours);
    mg_legend_set_model(self->legend, self->analysis->model, self->colours);
}

void mg_overview_page_take_analysis(MgOverviewPage *self, MgAnalysis *analysis)
{
    g_autoptr(MgAnalysis) earlier = self->analysis;
    self->analysis = analysis;
    show_colours(self);
    mg_level_control_set_explorer(self->level_control, analysis->explorer);
    mg_model_controls_show(self->model_controls, analysis);
    if (earlier != NULL && earlier->trace == analysis->trace) {
        if (!gtk_widget_get_visible(self->unit_button))
            dismiss_notice(self);
        return;
    }
    mg_repairs_button_show(self->repairs, &analysis->trace->repairs);
    show_notice(self,
                analysis->trace->may_be_milliseconds
                    ? _("StarPU counts in milliseconds, and this trace was read as seconds.")
                    : NULL,
                true);
}

const MgAnalysis *mg_overview_page_get_analysis(const MgOverviewPage *self)
{
    return self->analysis;
}

MgLevelControl *mg_overview_page_get_level_control(const MgOverviewPage *self)
{
    return self->level_control;
}

void mg_overview_page_use_trace_colours(MgOverviewPage *self, bool uses_trace_colours)
{
    self->uses_trace_colours = uses_trace_colours;
    if (self->analysis != NULL) {
        show_colours(self);
        follow_level(self);
    }
}

void mg_overview_page_show_sidebar(MgOverviewPage *self, bool is_shown)
{
    gtk_revealer_set_reveal_child(self->sidebar, is_shown);
}

void mg_overview_page_show_progress(MgOverviewPage *self, const MgProgress *progress)
{
    gtk_widget_set_visible(self->progress_box, progress != NULL);
    if (progress == NULL)
        return;
    const double fraction = mg_progress_get_fraction(progress);
    g_autofree char *percent = fraction >= 0.01 ? mg_text_format_percent(fraction) : g_strdup("");
    g_autofree char *text = g_strdup_printf("%s… %s", mg_progress_get_stage(progress), percent);
    gtk_label_set_text(self->progress_text, text);
}

void mg_overview_page_revert(MgOverviewPage *self, const char *reason)
{
    mg_model_controls_show(self->model_controls, self->analysis);
    if (reason != NULL)
        show_notice(self, reason, false);
}

void mg_overview_page_draw_figure(const MgOverviewPage *self, MgFigure *figure)
{
    const MgExploration *exploration = mg_level_control_get_exploration(self->level_control);
    figure->theme = &mg_light_theme;
    figure->width = MAX(gtk_widget_get_width(GTK_WIDGET(self->view)), MG_FIGURE_MIN_SIZE);
    figure->height =
        MAX(gtk_widget_get_height(GTK_WIDGET(self->view)) + FIGURE_TRIMMINGS, MG_FIGURE_MIN_SIZE);
    mg_figure_draw_overview(
        figure,
        &(MgScene){self->analysis->quality, exploration->partition, self->colours, figure->theme},
        exploration->p);
}

static void mg_overview_page_dispose(GObject *object)
{
    MgOverviewPage *self = MG_OVERVIEW_PAGE(object);
    if (self->analysis != NULL)
        mg_level_control_set_explorer(self->level_control, NULL);
    g_clear_pointer(&self->analysis, mg_analysis_free);
    g_clear_pointer(&self->colours, g_free);
    G_OBJECT_CLASS(mg_overview_page_parent_class)->dispose(object);
}

static void mg_overview_page_class_init(MgOverviewPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_overview_page_dispose;
    g_type_ensure(MG_TYPE_LEGEND);
    g_type_ensure(MG_TYPE_LEVEL_CONTROL);
    g_type_ensure(MG_TYPE_MODEL_CONTROLS);
    g_type_ensure(MG_TYPE_OVERVIEW_VIEW);
    g_type_ensure(MG_TYPE_REPAIRS_BUTTON);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MG_RESOURCE_PREFIX "/overview-page.ui");
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, notice);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, notice_text);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, unit_button);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, model_controls);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, legend);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, view);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, level_control);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, summary);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, spinner);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, pointed);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, progress_box);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, progress_text);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, repairs);
    gtk_widget_class_bind_template_callback(widget_class, follow_level);
    gtk_widget_class_bind_template_callback(widget_class, follow_view);
    gtk_widget_class_bind_template_callback(widget_class, dismiss_notice);
}

static void mg_overview_page_init(MgOverviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->uses_trace_colours = true;
}

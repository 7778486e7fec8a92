#include "app/phases/mg-phases-page.h"

#include "app/phases/mg-phase-pictures.h"
#include "app/phases/mg-phases-list.h"
#include "app/phases/mg-prediction-view.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-run-chooser.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-phases.h"
#include "report/tables/mg-phase-tables.h"
#include "study/mg-zooming.h"
#include "study/results/mg-selection-results.h"

struct _MgPhasesPage {
    MgPane parent_instance;
    GtkEntry *window;
    GtkEntry *resources;
    GtkStack *bodies;
    GtkStack *tables;
    GtkProgressBar *progress;
    AdwStatusPage *empty;
    GtkWidget *compare_button;
    GtkLabel *summary;
    GtkLabel *selection;
    MgViewPane *ribbon;
    MgViewPane *map;
    MgTableView *outliers;
    bool is_predicting;
};

G_DEFINE_FINAL_TYPE(MgPhasesPage, mg_phases_page, MG_TYPE_PANE)

static void take_text(MgPhasesPage *self, GtkEntry *entry)
{
    g_auto(GStrv) parts = g_strsplit(gtk_editable_get_text(GTK_EDITABLE(entry)), ",",
                                     entry == self->resources ? -1 : 1);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **part = parts; *part != NULL; part++) {
        if (*g_strstrip(*part) != '\0')
            g_ptr_array_add(texts, *part);
    }
    mg_session_set(mg_pane_get_session(self),
                   entry == self->window ? &mg_window_setting : &mg_resource_setting,
                   (const char *const *)texts->pdata);
}

/* It starts again when the page is next shown. */
static void cancel(MgPhasesPage *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "overview");
    mg_session_stop_unwatched(mg_pane_get_session(self));
}

static void show_setting(GtkEntry *entry, const char *const *texts)
{
    g_autofree char *joined = texts != NULL ? g_strjoinv(", ", (char **)texts) : g_strdup("");
    g_autofree char *text = mg_text_dup_utf8(mg_span(joined));
    if (strcmp(text, gtk_editable_get_text(GTK_EDITABLE(entry))) != 0)
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
}

static void show_results(MgPhasesPage *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgPhases *phases = mg_get_phases(inputs);
    const GError *error = mg_study_get_failure(inputs->study, &mg_phases_result, inputs->run);
    g_autofree char *failure = mg_text_dup_printable(error != NULL ? error->message : "");
    g_autofree char *markup = mg_markup_dup(failure);
    g_autofree char *summary = phases != NULL ? mg_describe_phases(phases) : g_strdup("");
    g_autofree char *length = phases != NULL ? mg_time_format(phases->windowing.length) : NULL;
    gtk_stack_set_visible_child_name(self->bodies, phases != NULL     ? "phases"
                                                   : *failure != '\0' ? "empty"
                                                                      : "busy");
    adw_status_page_set_description(self->empty, markup);
    gtk_progress_bar_set_fraction(self->progress, 0);
    gtk_label_set_text(self->summary, summary);
    gtk_entry_set_placeholder_text(self->window, length);
    show_setting(self->window, mg_get_texts(inputs, &mg_window_setting));
    show_setting(self->resources, mg_get_texts(inputs, &mg_resource_setting));
    if (phases != NULL)
        mg_focus_within(self->bodies);
}

/* The tab of the prediction comes forward when one is begun. */
static void show_progress(MgPhasesPage *self)
{
    const MgSession *session = mg_pane_get_session(self);
    const MgProgress *progress =
        mg_session_get_progress(session, &mg_phases_result, mg_pane_get_run(self));
    const bool is_predicting =
        mg_session_get_progress(session, &mg_attempt_result, mg_pane_get_run(self)) != NULL;
    mg_progress_bar_show(self->progress, progress);
    if (is_predicting && !self->is_predicting)
        gtk_stack_set_visible_child_name(self->tables, "prediction");
    self->is_predicting = is_predicting;
}

static void offer_comparison(MgPhasesPage *self)
{
    gtk_widget_set_visible(self->compare_button, mg_get_phases(mg_pane_at(self)) != NULL);
    gtk_button_set_label(GTK_BUTTON(self->compare_button),
                         mg_get_chosen_phase(mg_pane_at(self)) != MG_NONE
                             ? _("Compare _This Phase")
                             : _("Compare _the Outliers"));
}

static void mark_outlier(void *owner, const MgTable *table)
{
    MgPhasesPage *self = owner;
    const MgPortion *selected = mg_pane_get(self, &mg_scope_result);
    if (table == NULL || selected == NULL)
        return;
    const MgPhases *phases = table->value;
    size_t current = SIZE_MAX;
    for (size_t row = 0; row < table->n_rows && selected->is_chosen; row++) {
        if (mg_phases_get_start(phases, phases->runs.items[row].first) == selected->scope.from)
            current = row;
    }
    mg_table_view_set_current(self->outliers, current);
}

static void show_selection(MgPhasesPage *self)
{
    const MgPortion *selected = mg_get_scope(mg_pane_at(self));
    const MgScope *scope = &selected->scope;
    g_autofree char *range =
        mg_time_format_range(scope->from, scope->to, MAX((scope->to - scope->from) / 10, 1));
    g_autofree char *text = g_strdup_printf(_("Selected: %s"), range);
    gtk_label_set_text(self->selection, selected->is_chosen ? text : "");
    mark_outlier(self, mg_table_view_get_table(self->outliers));
}

static void select_outlier(void *owner, const MgTable *table, size_t row)
{
    mg_pane_select_stretch(owner, ((const MgPhases *)table->value)->runs.items[row].first);
}

static void mg_phases_page_class_init(MgPhasesPageClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_results, &mg_phases_result, &mg_phase_recipe_result),
        MG_FOLLOW(show_progress, &mg_progress_result),
        MG_FOLLOW(offer_comparison, &mg_phases_result, &mg_chosen_phase_result),
        MG_FOLLOW(show_selection, &mg_scope_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);

    g_type_ensure(MG_TYPE_PHASES_LIST);
    g_type_ensure(MG_TYPE_PREDICTION_VIEW);
    g_type_ensure(MG_TYPE_RUN_CHOOSER);
    g_type_ensure(MG_TYPE_VIEW_PANE);
    mg_pane_class_set_up(klass, "phases-page.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, window);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, resources);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, bodies);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, tables);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, progress);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, empty);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, compare_button);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, summary);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, selection);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, ribbon);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, map);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, outliers);
    gtk_widget_class_bind_template_callback(widget_class, take_text);
    gtk_widget_class_bind_template_callback(widget_class, cancel);
}

static void mg_phases_page_init(MgPhasesPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_view_pane_set_up(self->ribbon, &mg_ribbon_behaviour);
    mg_view_pane_set_up(self->map, &mg_phase_map_behaviour);
    mg_table_view_set_up(self->outliers, &mg_outlier_list_table, _("Outliers"),
                         (MgTableHandlers){self, select_outlier, .filled = mark_outlier});
}

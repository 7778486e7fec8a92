#include "app/mg-phases-page.h"

#include "app/mg-outliers-view.h"
#include "app/mg-parts.h"
#include "app/mg-phase-map-view.h"
#include "app/mg-phases-list.h"
#include "app/mg-prediction-view.h"
#include "app/mg-ribbon-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-phases.h"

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
    mg_document_set(mg_pane_get_document(self),
                    entry == self->window ? MG_SET_WINDOW : MG_SET_RESOURCE,
                    (const char *const *)texts->pdata);
}

/* It starts again when the page is next shown. */
static void cancel(MgPhasesPage *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "overview");
    mg_phasing_clear(&mg_pane_get_document(self)->phasing);
}

static void show_setting(GtkEntry *entry, GStrv texts)
{
    g_autofree char *joined = texts != NULL ? g_strjoinv(", ", texts) : g_strdup("");
    g_autofree char *text = mg_text_dup_utf8(mg_span(joined));
    if (strcmp(text, gtk_editable_get_text(GTK_EDITABLE(entry))) != 0)
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
}

static void show_results(MgPhasesPage *self, const MgDocument *document)
{
    const MgPhasing *phasing = &document->phasing;
    const MgPhases *phases = phasing->phases;
    g_autofree char *failure =
        mg_text_dup_printable(phasing->failure != NULL ? phasing->failure : "");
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
    show_setting(self->window, document->analysis->choices->texts[MG_SET_WINDOW]);
    show_setting(self->resources, document->analysis->choices->texts[MG_SET_RESOURCE]);
    if (phases != NULL)
        mg_focus_within(self->bodies);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgPhasesPage *self = MG_PHASES_PAGE(pane);
    const MgPhasing *phasing = &document->phasing;
    if ((changes & MG_CHANGE_PHASES) != 0)
        show_results(self, document);
    if ((changes & MG_CHANGE_PAGE_PROGRESS) != 0 && phasing->job != NULL)
        mg_progress_bar_show(self->progress, mg_job_get_progress(phasing->job));
    if ((changes & MG_CHANGE_PREDICTION) != 0 && phasing->training != NULL)
        gtk_stack_set_visible_child_name(self->tables, "prediction");
    if ((changes & MG_CHANGE_CHOSEN_PHASE) != 0) {
        gtk_widget_set_visible(self->compare_button, phasing->phases != NULL);
        gtk_button_set_label(GTK_BUTTON(self->compare_button), phasing->chosen != MG_NONE
                                                                   ? _("Compare _This Phase")
                                                                   : _("Compare _the Outliers"));
    }
    if ((changes & MG_CHANGE_SCOPE) != 0) {
        const MgTime end = mg_scope_get_end(&document->scope, document->analysis->trace);
        g_autofree char *range = mg_time_format_range(document->scope.from, end,
                                                      MAX((end - document->scope.from) / 10, 1));
        g_autofree char *text = g_strdup_printf(_("Selected: %s"), range);
        gtk_label_set_text(self->selection, document->has_selection ? text : "");
    }
}

static void follow_sight(MgPhasesPage *self)
{
    MgDocument *document = mg_pane_get_document(self);
    mg_document_count_user(document, &document->phasing.n_users,
                           gtk_widget_get_mapped(GTK_WIDGET(self)));
}

static void mg_phases_page_class_init(MgPhasesPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_OUTLIERS_VIEW);
    g_type_ensure(MG_TYPE_PHASE_MAP_VIEW);
    g_type_ensure(MG_TYPE_PHASES_LIST);
    g_type_ensure(MG_TYPE_PREDICTION_VIEW);
    g_type_ensure(MG_TYPE_RIBBON_VIEW);
    mg_pane_class_set_up(klass, "phases-page.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, window);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, resources);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, bodies);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, tables);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, progress);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, empty);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, compare_button);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, summary);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesPage, selection);
    gtk_widget_class_bind_template_callback(widget_class, take_text);
    gtk_widget_class_bind_template_callback(widget_class, cancel);
}

static void mg_phases_page_init(MgPhasesPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_after(self, "map", G_CALLBACK(follow_sight), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(follow_sight), NULL);
}

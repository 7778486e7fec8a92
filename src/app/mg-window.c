#include "app/mg-window-private.h"

#include "app/mg-recent.h"
#include "app/mg-start-page.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"

G_DEFINE_FINAL_TYPE(MgWindow, mg_window, ADW_TYPE_APPLICATION_WINDOW)

static char *describe_model(const MgModel *model)
{
    const uint32_t n_leaves = model->nodes[0].n_leaves;
    g_autofree char *count = mg_text_format_count(n_leaves);
    g_autofree char *length =
        mg_trace_is_profile(model->trace) ? g_strdup(_("no times"))
        : mg_trace_is_table(model->trace)
            ? g_strdup_printf(ngettext("%u slice", "%u slices", model->n_slices), model->n_slices)
            : mg_time_format(model->trace->duration);
    return g_strdup_printf(ngettext("%s resource · %s", "%s resources · %s", n_leaves), count,
                           length);
}

static void show_page(MgWindow *self, const char *name)
{
    const MgAnalysis *analysis = mg_overview_page_get_analysis(self->overview);
    const bool is_overview = strcmp(name, "overview") == 0;
    const bool is_new = strcmp(name, gtk_stack_get_visible_child_name(self->pages)) != 0;
    g_autofree char *title = is_overview ? g_path_get_basename(analysis->trace->name)
                                         : g_strdup(g_get_application_name());
    g_autofree char *subtitle = is_overview ? describe_model(analysis->model) : g_strdup("");
    gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->title, title);
    adw_window_title_set_subtitle(self->title, subtitle);
    gtk_widget_set_visible(self->sidebar_button, is_overview);
    gtk_stack_set_visible_child_name(self->pages, name);
    mg_overview_page_show_progress(self->overview, NULL);
    mg_window_update_actions(self);
    if (is_overview && is_new)
        mg_level_control_focus_slider(mg_overview_page_get_level_control(self->overview));
}

static void describe_status(AdwStatusPage *page, const char *text)
{
    g_autofree char *printable = mg_text_dup_printable(text);
    g_autofree char *markup = g_markup_escape_text(printable, -1);
    adw_status_page_set_description(page, markup);
}

static bool is_reshaping(const MgWindow *self)
{
    return gtk_stack_get_visible_child(self->pages) == GTK_WIDGET(self->overview);
}

static bool complete_analysis(void *analysis, MgProgress *progress, GError **error)
{
    return mg_analysis_complete(analysis, progress, error);
}

static void show_progress(void *owner, const MgProgress *progress)
{
    MgWindow *self = owner;
    const double fraction = mg_progress_get_fraction(progress);
    if (is_reshaping(self)) {
        mg_overview_page_show_progress(self->overview, progress);
        return;
    }
    gtk_progress_bar_set_text(self->loading_bar, mg_progress_get_stage(progress));
    if (fraction >= 0)
        gtk_progress_bar_set_fraction(self->loading_bar, fraction);
    else
        gtk_progress_bar_pulse(self->loading_bar);
}

static void return_to_picture(MgWindow *self, const char *reason)
{
    const MgAnalysis *shown = mg_overview_page_get_analysis(self->overview);
    g_clear_pointer(&self->wanted, mg_choices_free);
    if (shown != NULL) {
        self->wanted = mg_choices_dup(shown->choices);
        mg_overview_page_revert(self->overview, reason);
    }
    show_page(self, shown != NULL ? "overview" : "start");
}

static void show_analysis(void *owner, void *subject, const GError *error)
{
    MgWindow *self = owner;
    g_autoptr(MgAnalysis) analysis = subject;
    self->job = NULL;
    if (error == NULL) {
        if (!is_reshaping(self) && analysis->choices->paths[1] == NULL)
            mg_recent_add(analysis->choices->paths[0]);
        mg_overview_page_take_analysis(self->overview, g_steal_pointer(&analysis));
        show_page(self, "overview");
    } else if (is_reshaping(self)) {
        return_to_picture(self, error->message);
    } else {
        describe_status(self->failure, error->message);
        show_page(self, "failure");
    }
}

static void start_analysis(MgWindow *self, const MgAnalysis *earlier)
{
    static const MgJobType type = {complete_analysis, (GDestroyNotify)mg_analysis_free,
                                   show_progress, show_analysis};
    g_clear_pointer(&self->job, mg_job_drop);
    MgAnalysis *analysis = mg_analysis_new(self->wanted, earlier);
    const bool must_load = analysis->trace == NULL;
    self->job = mg_job_start(&type, analysis, self);
    if (must_load) {
        g_autofree char *name = mg_import_dup_name((const char *const *)self->wanted->paths);
        describe_status(self->loading, name);
        gtk_progress_bar_set_fraction(self->loading_bar, 0);
        gtk_progress_bar_set_text(self->loading_bar, "");
    }
    show_page(self, must_load ? "loading" : "overview");
}

void mg_window_update(MgWindow *self)
{
    if (is_reshaping(self))
        self->wanted->p =
            mg_level_control_get_exploration(mg_overview_page_get_level_control(self->overview))->p;
    start_analysis(self, mg_overview_page_get_analysis(self->overview));
}

/* The file is read again even if it is the one shown, since it may have been recorded again. */
void mg_window_open(MgWindow *self, const MgChoices *choices)
{
    g_clear_pointer(&self->wanted, mg_choices_free);
    self->wanted = mg_choices_dup(choices);
    start_analysis(self, NULL);
}

void mg_window_open_path(MgWindow *self, const char *path)
{
    g_autoptr(MgChoices) choices = mg_choices_new((const char *[]){path, NULL});
    mg_window_open(self, choices);
}

void mg_window_open_files(MgWindow *self, const GSList *files)
{
    g_autofree const char **paths = g_new0(const char *, g_slist_length((GSList *)files) + 1);
    for (size_t i = 0; files != NULL; files = files->next, i++) {
        paths[i] = g_file_peek_path(files->data);
        if (paths[i] == NULL) {
            mg_window_say(self, _("Copy the trace to this computer first."));
            return;
        }
    }
    if (paths[0] == NULL)
        return;
    g_autoptr(MgChoices) choices = mg_choices_new(paths);
    mg_window_open(self, choices);
}

void mg_window_go_back(MgWindow *self)
{
    g_clear_pointer(&self->job, mg_job_drop);
    return_to_picture(self, NULL);
}

void mg_window_say(MgWindow *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

static gboolean open_dropped(MgWindow *self, const GValue *value)
{
    mg_window_open_files(self, g_value_get_boxed(value));
    return TRUE;
}

MgWindow *mg_window_new(GtkApplication *application)
{
    return g_object_new(MG_TYPE_WINDOW, "application", application, NULL);
}

static void mg_window_dispose(GObject *object)
{
    MgWindow *self = MG_WINDOW(object);
    /* A field that loses the focus on the way out would still submit its value. */
    mg_window_remove_actions(self);
    g_clear_pointer(&self->job, mg_job_drop);
    g_clear_pointer(&self->export_job, mg_job_drop);
    g_clear_pointer(&self->wanted, mg_choices_free);
    g_clear_object(&self->chooser);
    G_OBJECT_CLASS(mg_window_parent_class)->dispose(object);
}

static void mg_window_class_init(MgWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_window_dispose;
    g_type_ensure(MG_TYPE_OVERVIEW_PAGE);
    g_type_ensure(MG_TYPE_START_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, MgWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, title);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, sidebar_button);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, loading);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, loading_bar);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, overview);
}

static void mg_window_init(MgWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_window_add_actions(self);
    mg_recent_bind_menu(self->recent_menu);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(open_dropped), self);
    gtk_widget_add_controller(GTK_WIDGET(self->pages), GTK_EVENT_CONTROLLER(target));
    show_page(self, "start");
}

#include "app/shell/mg-window-private.h"

#include "app/compare/mg-compare-page.h"
#include "app/overview/mg-overview-page.h"
#include "app/phases/mg-phases-page.h"
#include "app/query/mg-query-page.h"
#include "app/requests/mg-requests-page.h"
#include "app/shell/mg-notice-bar.h"
#include "app/shell/mg-recent.h"
#include "app/shell/mg-start-page.h"
#include "app/shell/mg-user-settings.h"
#include "app/widgets/mg-chooser.h"
#include "app/widgets/mg-maximise.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "study/mg-batch.h"
#include "study/mg-marks.h"
#include "study/mg-opening.h"
#include "study/mg-selecting.h"
#include "study/mg-slider.h"
#include "study/mg-workspace.h"
#include "study/mg-zooming.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-shape-results.h"
#include "trace/mg-labels.h"

G_DEFINE_FINAL_TYPE(MgWindow, mg_window, ADW_TYPE_APPLICATION_WINDOW)

const MgPageType *const mg_pages[] = {&mg_overview_page, &mg_compare_page, &mg_requests_page,
                                      &mg_phases_page,   &mg_query_page,   NULL};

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

static void describe_status(AdwStatusPage *page, const char *text)
{
    g_autofree char *markup = mg_markup_dup(text);
    adw_status_page_set_description(page, markup);
}

/* Runs whose files are named alike are told apart by their folders. */
static char *dup_run_names(MgStudy *study)
{
    const uint32_t n_runs = mg_study_count_runs(study);
    g_autofree char *first = mg_path_dup_title(mg_get_trace(MG_AT(study, 0))->name);
    g_autofree char *last = mg_path_dup_title(mg_get_trace(MG_AT(study, n_runs - 1))->name);
    GString *names = g_string_new(NULL);
    for (MgRunId run = 0; run < n_runs; run++) {
        const char *path = mg_get_trace(MG_AT(study, run))->name;
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *folder_name = g_path_get_basename(folder);
        g_autofree char *name = mg_path_dup_title(path);
        g_string_append(names, run > 0 ? " ↔ " : "");
        if (n_runs > 1 && strcmp(first, last) == 0 && strcmp(folder, ".") != 0)
            g_string_append_printf(names, "%s/", folder_name);
        g_string_append(names, name);
    }
    return g_string_free(names, FALSE);
}

static void show_title(MgWindow *self)
{
    const MgInputs *first = MG_AT(mg_session_get_shown(self->session), 0);
    const MgMarks *marks = mg_get_marks(first);
    const bool is_ready = mg_session_get_state(self->session) == MG_SESSION_READY;
    g_autofree char *name = !is_ready ? g_strdup(g_get_application_name())
                            : marks->workspace_path != NULL
                                ? g_filename_display_basename(marks->workspace_path)
                                : dup_run_names(first->study);
    g_autofree char *title = g_strconcat(is_ready && marks->is_unsaved ? "• " : "", name, NULL);
    g_autofree char *subtitle = is_ready ? describe_model(mg_get_whole(first)) : g_strdup("");
    gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->title, title);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), is_ready ? name : NULL);
    adw_window_title_set_subtitle(self->title, subtitle);
}

const MgPageType *mg_window_get_page_type(const MgWindow *self)
{
    const MgPageType *const *page = mg_pages;
    while (page[1] != NULL && !mg_shows_page(self->views, (*page)->name))
        page++;
    return *page;
}

static void follow_page(MgWindow *self)
{
    if (!g_action_group_has_action(G_ACTION_GROUP(self), "page"))
        return;
    const bool is_ready = mg_session_get_state(self->session) == MG_SESSION_READY;
    const bool shows_overview = is_ready && mg_window_get_page_type(self) == &mg_overview_page;
    gtk_widget_set_visible(self->switcher, is_ready);
    gtk_widget_set_visible(self->sidebar_button, shows_overview);
    gtk_widget_set_visible(self->view_buttons, shows_overview);
    mg_window_update_actions(self);
}

/* A workspace has its own layout, and a trace that is read again keeps the one that it has. */
static void choose_layout(MgWindow *self)
{
    const MgInputs *first = MG_AT(mg_session_get_shown(self->session), 0);
    const bool is_alone = mg_count_runs(first) == 1;
    if ((!is_alone && !mg_trace_is_profile(mg_get_trace(first))) ||
        mg_get_kept_places(first) != NULL || mg_is_set(first, &mg_batch_setting) ||
        !mg_get_switch(first, &mg_opening_setting))
        return;
    const MgFirstView view = mg_trace_choose_first_view(mg_get_index(first));
    const MgPageType *page = view == MG_OPENS_ON_REQUESTS ? &mg_requests_page
                             : view == MG_OPENS_ON_FLAME  ? &mg_compare_page
                                                          : &mg_overview_page;
    if (view == MG_OPENS_ON_FLAME && is_alone && !mg_is_set(first, &mg_b_setting))
        mg_session_set_groups(self->session, "all", "none");
    if (view == MG_OPENS_ON_TIMELINE)
        g_action_group_activate_action(G_ACTION_GROUP(self), "tab", g_variant_new_string("gantt"));
    mg_show_panel(self, "tall-details", view == MG_OPENS_ON_TIMELINE);
    if (view != MG_OPENS_ON_OVERVIEW || self->has_chosen_page)
        adw_view_stack_set_visible_child_name(self->views, page->name);
    self->has_chosen_page = page != &mg_overview_page;
}

static void show_state(MgWindow *self)
{
    static const char *const pages[] = {[MG_SESSION_EMPTY] = "start",
                                        [MG_SESSION_LOADING] = "loading",
                                        [MG_SESSION_FAILED] = "failure",
                                        [MG_SESSION_READY] = "overview"};
    const MgSessionState state = mg_session_get_state(self->session);
    const bool is_new = strcmp(pages[state], gtk_stack_get_visible_child_name(self->pages)) != 0;
    if (state == MG_SESSION_FAILED)
        describe_status(self->failure, mg_session_get_failure(self->session));
    if (state == MG_SESSION_LOADING) {
        g_autofree char *name =
            mg_import_dup_name(mg_get_paths(MG_AT(mg_session_get_wanted(self->session), 0)));
        describe_status(self->loading, name);
    }
    mg_progress_bar_show(self->loading_bar, NULL);
    follow_page(self);
    if (state == MG_SESSION_READY && is_new)
        choose_layout(self);
    gtk_stack_set_visible_child_name(self->pages, pages[state]);
    if (state == MG_SESSION_READY && is_new && mg_window_get_page_type(self) == &mg_overview_page)
        mg_overview_page_focus_slider(mg_window_get_page(self, &mg_overview_page));
}

static void change_page(MgWindow *self)
{
    mg_unmaximise(self);
    follow_page(self);
}

static void show_progress(MgWindow *self)
{
    const MgProgress *progress = mg_session_get_progress(self->session, NULL, 0);
    if (progress != NULL && mg_session_get_state(self->session) == MG_SESSION_LOADING)
        mg_progress_bar_show(self->loading_bar, progress);
}

/* Several files of one run cannot be opened again by one path. */
static void add_to_recent(MgWindow *self)
{
    const MgInputs *first = MG_AT(mg_session_get_shown(self->session), 0);
    const char *workspace = mg_get_marks(first)->workspace_path;
    if (mg_count_runs(first) > 0 && (workspace != NULL || mg_get_paths(first)[1] == NULL))
        mg_recent_add(workspace != NULL ? workspace : *mg_get_paths(first));
}

static void watch(MgWindow *self, const MgReads *reads, MgRunId run, void (*changed)(MgWindow *))
{
    MgWatch *made = mg_session_watch(self->session, reads, (MgFollowFunc)changed, self, NULL);
    g_ptr_array_add(self->watches, made);
    mg_watch_resume(made, run);
}

static void watch_session(MgWindow *self)
{
    static const MgReads state = {{&mg_activity_result}};
    static const MgReads title = {{&mg_activity_result, &mg_marks_result}};
    static const MgReads progress = {{&mg_progress_result}};
    static const MgReads trace = {{&mg_trace_result}};
    watch(self, &state, 0, show_state);
    watch(self, &title, 0, show_title);
    watch(self, &progress, 0, show_progress);
    watch(self, &trace, 0, add_to_recent);
    for (const MgPageType *const *page = mg_pages; *page != NULL; page++)
        watch(self, &(*page)->action_reads, MG_EVERY_RUN, mg_window_update_actions);
}

void mg_window_open(MgWindow *self, MgStudy *study)
{
    g_return_if_fail(MG_IS_WINDOW(self) && study != NULL);
    mg_user_settings_apply(study);
    mg_window_leave(self, study);
}

void mg_window_open_samples(MgWindow *self, const char *names)
{
    MgStudy *study = mg_study_new();
    g_auto(GStrv) each = g_strsplit(*names != '\0' ? names : MG_SAMPLE_NAME, " ", -1);
    for (char **name = each; *name != NULL; name++) {
        g_autofree char *path = g_strconcat(MG_SAMPLES, *name, NULL);
        mg_study_add_run(study, (const char *[]){path, NULL});
    }
    mg_window_open(self, study);
}

/* It borrows them. NULL if there are none, or one is elsewhere. */
static const char **dup_paths(MgWindow *self, const GSList *files)
{
    g_autofree const char **paths = g_new0(const char *, g_slist_length((GSList *)files) + 1);
    for (size_t i = 0; files != NULL; files = files->next, i++) {
        paths[i] = g_file_peek_path(files->data);
        if (paths[i] == NULL) {
            mg_say(self->pages, _("Copy the trace to this computer first."));
            return NULL;
        }
    }
    return paths[0] != NULL ? g_steal_pointer(&paths) : NULL;
}

void mg_window_open_files(void *window, const GSList *files)
{
    g_autofree const char **paths = dup_paths(window, files);
    if (paths == NULL)
        return;
    MgStudy *study = mg_study_new();
    mg_study_add_run(study, paths);
    mg_window_open(window, study);
}

static void add_run(MgWindow *self, const GSList *files, uint32_t n_kept)
{
    g_autofree const char **paths = dup_paths(self, files);
    if (paths == NULL || mg_session_get_state(self->session) != MG_SESSION_READY)
        return;
    mg_batch_drop(mg_session_edit(self->session));
    mg_session_change_runs(self->session, n_kept, paths);
}

void mg_window_open_groups(MgWindow *self, MgStudy *study, const char *a, const char *b)
{
    g_return_if_fail(MG_IS_WINDOW(self) && study != NULL);
    g_autoptr(GError) error = NULL;
    uint32_t n_skipped = 0;
    const bool is_sound = mg_batch_compare(study, a, b, &n_skipped, &error);
    g_autofree char *note = g_strdup_printf(
        ngettext("%u entry is hidden or no trace, and is left out.",
                 "%u entries are hidden or no traces, and are left out.", n_skipped),
        n_skipped);
    if (!is_sound || n_skipped > 0)
        mg_say(self->pages, is_sound ? note : error->message);
    if (!is_sound) {
        mg_study_free(study);
        return;
    }
    adw_view_stack_set_visible_child_name(self->views, mg_compare_page.name);
    mg_window_open(self, study);
}

void mg_window_compare_files(void *window, const GSList *files)
{
    add_run(window, files, 1);
}

void mg_window_add_files(void *window, const GSList *files)
{
    add_run(window, files, UINT32_MAX);
}

void mg_window_quit(MgWindow *self)
{
    mg_window_save_state(self);
    mg_window_leave(self, NULL);
}

static gboolean mg_window_close_request(GtkWindow *window)
{
    mg_window_quit(MG_WINDOW(window));
    return GDK_EVENT_STOP;
}

static gboolean open_dropped(MgWindow *self, const GValue *value)
{
    mg_window_open_files(self, g_value_get_boxed(value));
    return TRUE;
}

/* The split button leaves its menu button without a name. */
static void name_open_menu(const MgWindow *self)
{
    GtkWidget *menu_button = gtk_widget_get_last_child(GTK_WIDGET(self->open_button));
    GtkWidget *const halves[] = {menu_button, gtk_widget_get_first_child(menu_button)};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        gtk_accessible_update_property(GTK_ACCESSIBLE(halves[i]), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       adw_split_button_get_dropdown_tooltip(self->open_button),
                                       -1);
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
    g_clear_pointer(&self->recovery, mg_recovery_free);
    g_clear_pointer(&self->watches, g_ptr_array_unref);
    g_clear_pointer(&self->exports, g_hash_table_unref);
    g_clear_pointer(&self->save_job, mg_job_drop);
    g_clear_pointer(&self->next, mg_study_free);
    g_clear_pointer(&self->export_subject, g_free);
    mg_chooser_dismiss(GTK_WINDOW(self));
    G_OBJECT_CLASS(mg_window_parent_class)->dispose(object);
    g_clear_pointer(&self->session, mg_session_unref);
}

static void mg_window_class_init(MgWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_window_dispose;
    GTK_WINDOW_CLASS(klass)->close_request = mg_window_close_request;
    g_type_ensure(MG_TYPE_NOTICE_BAR);
    g_type_ensure(MG_TYPE_START_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, MgWindow, view_buttons);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, title);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, open_button);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, open_menu);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, main_menu);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, sidebar_button);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, loading);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, loading_bar);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, switcher);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, views);
    gtk_widget_class_bind_template_callback(widget_class, change_page);
}

static void mg_window_init(MgWindow *self)
{
    self->session = mg_session_new(&mg_window_session_type);
    mg_slider_attach(self->session);
    mg_selecting_attach(self->session);
    mg_pane_serve_window(GTK_WINDOW(self), self->session);
    gtk_widget_init_template(GTK_WIDGET(self));
    for (const MgPageType *const *page = mg_pages; *page != NULL; page++) {
        const MgPageType *type = *page;
        adw_view_stack_page_set_use_underline(
            adw_view_stack_add_titled_with_icon(self->views, g_object_new(type->get_type(), NULL),
                                                type->name, _(type->title), type->icon),
            TRUE);
    }
    self->recovery = mg_recovery_new(self->session);
    self->watches = g_ptr_array_new_with_free_func((GDestroyNotify)mg_watch_remove);
    self->exports = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mg_job_drop);
    mg_window_add_actions(self);
    mg_window_restore_state(self);
    name_open_menu(self);
    mg_recent_bind_menu(self->recent_menu);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(open_dropped), self);
    gtk_widget_add_controller(GTK_WIDGET(self->pages), GTK_EVENT_CONTROLLER(target));
    watch_session(self);
}

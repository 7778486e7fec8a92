#include "app/mg-window-private.h"

#include "app/mg-notice-bar.h"
#include "app/mg-parts.h"
#include "app/mg-phases-page.h"
#include "app/mg-recent.h"
#include "app/mg-requests-page.h"
#include "app/mg-start-page.h"
#include "app/mg-user-settings.h"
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

static void describe_status(AdwStatusPage *page, const char *text)
{
    g_autofree char *markup = mg_markup_dup(text);
    adw_status_page_set_description(page, markup);
}

static char *dup_run_names(const MgDocument *document)
{
    g_autofree char *first = g_path_get_basename(document->analysis->trace->name);
    const GStrv others = document->wanted->other_paths;
    g_autofree char *second = others != NULL ? g_filename_display_basename(others[0]) : NULL;
    return second != NULL ? g_strconcat(first, " ↔ ", second, NULL) : g_steal_pointer(&first);
}

static void show_title(MgWindow *self, const MgDocument *document)
{
    const bool is_ready = document->state == MG_DOCUMENT_READY;
    g_autofree char *name = !is_ready ? g_strdup(g_get_application_name())
                            : document->workspace_path != NULL
                                ? g_filename_display_basename(document->workspace_path)
                                : dup_run_names(document);
    g_autofree char *title =
        g_strconcat(is_ready && document->has_unsaved_marks ? "• " : "", name, NULL);
    g_autofree char *subtitle = is_ready ? describe_model(document->analysis->whole) : g_strdup("");
    gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->title, title);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), is_ready ? name : NULL);
    adw_window_title_set_subtitle(self->title, subtitle);
}

bool mg_window_shows_page(const MgWindow *self, const char *name)
{
    return g_strcmp0(adw_view_stack_get_visible_child_name(self->views), name) == 0;
}

static void follow_page(MgWindow *self)
{
    if (self->document == NULL || !g_action_group_has_action(G_ACTION_GROUP(self), "page"))
        return;
    const bool is_ready = self->document->state == MG_DOCUMENT_READY;
    gtk_widget_set_visible(self->switcher, is_ready);
    gtk_widget_set_visible(self->sidebar_button,
                           is_ready && mg_window_shows_page(self, "overview"));
    gtk_widget_set_visible(self->view_buttons, is_ready && mg_window_shows_page(self, "overview"));
    mg_window_update_actions(self);
}

static void show_state(MgWindow *self, const MgDocument *document)
{
    static const char *const pages[] = {"start", "loading", "failure", "overview"};
    const bool is_ready = document->state == MG_DOCUMENT_READY;
    const bool is_new =
        strcmp(pages[document->state], gtk_stack_get_visible_child_name(self->pages)) != 0;
    if (document->state == MG_DOCUMENT_FAILED)
        describe_status(self->failure, document->failure);
    if (document->state == MG_DOCUMENT_LOADING) {
        g_autofree char *name = mg_import_dup_name((const char *const *)document->wanted->paths);
        describe_status(self->loading, name);
        gtk_progress_bar_set_fraction(self->loading_bar, 0);
        gtk_progress_bar_set_text(self->loading_bar, "");
    }
    follow_page(self);
    gtk_stack_set_visible_child_name(self->pages, pages[document->state]);
    if (is_ready && is_new && mg_window_shows_page(self, "overview"))
        mg_overview_page_focus(self->overview, MG_FOCUS_SLIDER);
}

static void follow_document(MgWindow *self, guint changes)
{
    const MgDocument *document = self->document;
    if ((changes & (MG_CHANGE_STATE | MG_CHANGE_SCOPE | MG_CHANGE_ITEM | MG_CHANGE_SEARCH |
                    MG_CHANGE_CHOICES | MG_CHANGE_PARTNER | MG_CHANGE_PARTNER_SCOPE)) != 0)
        mg_window_update_actions(self);
    if ((changes & MG_CHANGE_STATE) != 0)
        show_state(self, document);
    if ((changes & (MG_CHANGE_STATE | MG_CHANGE_NOTES | MG_CHANGE_PARTNER)) != 0)
        show_title(self, document);
    if ((changes & MG_CHANGE_PROGRESS) != 0 && document->state == MG_DOCUMENT_LOADING)
        mg_progress_bar_show(self->loading_bar, mg_job_get_progress(document->job));
    if ((changes & MG_CHANGE_TRACE) != 0 &&
        (document->workspace_path != NULL || document->wanted->paths[1] == NULL))
        mg_recent_add(document->workspace_path != NULL ? document->workspace_path
                                                       : document->wanted->paths[0]);
}

void mg_window_open(MgWindow *self, const MgChoices *choices)
{
    g_autoptr(MgChoices) preferred = mg_choices_dup(choices);
    mg_user_settings_apply(preferred);
    mg_window_leave(self, preferred);
}

void mg_window_open_samples(MgWindow *self, const char *names)
{
    const char *space = strchr(names, ' ');
    g_autofree char *first = g_strdup_printf(MG_SAMPLES "%.*s", (int)strcspn(names, " "), names);
    g_autofree char *second = space != NULL ? g_strconcat(MG_SAMPLES, space + 1, NULL) : NULL;
    g_autoptr(MgChoices) choices = mg_choices_new((const char *[]){first, NULL});
    mg_choices_set_other_paths(choices, (const char *[]){second, NULL});
    mg_window_open(self, choices);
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

void mg_window_open_files(MgWindow *self, const GSList *files)
{
    g_autofree const char **paths = dup_paths(self, files);
    g_autoptr(MgChoices) choices = paths != NULL ? mg_choices_new(paths) : NULL;
    if (choices != NULL)
        mg_window_open(self, choices);
}

void mg_window_compare_files(MgWindow *self, const GSList *files)
{
    g_autofree const char **paths = dup_paths(self, files);
    if (paths == NULL || self->document->state != MG_DOCUMENT_READY)
        return;
    mg_choices_set(self->document->wanted, MG_SET_A, NULL, NULL);
    mg_choices_set(self->document->wanted, MG_SET_B, NULL, NULL);
    mg_document_compare_with(self->document, paths);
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
    if (self->document != NULL)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_clear_pointer(&self->exports, g_hash_table_unref);
    g_clear_pointer(&self->save_job, mg_job_drop);
    g_clear_pointer(&self->next, mg_choices_free);
    g_clear_pointer(&self->export_subject, g_free);
    g_clear_object(&self->chooser);
    G_OBJECT_CLASS(mg_window_parent_class)->dispose(object);
    g_clear_object(&self->document);
}

static void mg_window_class_init(MgWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_window_dispose;
    GTK_WINDOW_CLASS(klass)->close_request = mg_window_close_request;
    g_type_ensure(MG_TYPE_COMPARE_PAGE);
    g_type_ensure(MG_TYPE_NOTICE_BAR);
    g_type_ensure(MG_TYPE_OVERVIEW_PAGE);
    g_type_ensure(MG_TYPE_PHASES_PAGE);
    g_type_ensure(MG_TYPE_REQUESTS_PAGE);
    g_type_ensure(MG_TYPE_START_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, MgWindow, view_buttons);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, title);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, open_button);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, sidebar_button);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, loading);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, loading_bar);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, overview);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, switcher);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, views);
    gtk_widget_class_bind_template_child(widget_class, MgWindow, compare);
    gtk_widget_class_bind_template_callback(widget_class, follow_page);
}

static void mg_window_init(MgWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->document = mg_document_new();
    self->exports = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mg_job_drop);
    mg_window_add_actions(self);
    /* The panes hear of a change first, so that none is shown with what is out of date. */
    mg_overview_page_attach_second(self->overview, self->document->link.partner);
    mg_pane_attach_all(GTK_WIDGET(self->pages), self->document);
    g_signal_connect_swapped(self->document, "changed", G_CALLBACK(follow_document), self);
    mg_window_restore_state(self);
    name_open_menu(self);
    mg_recent_bind_menu(self->recent_menu);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(open_dropped), self);
    gtk_widget_add_controller(GTK_WIDGET(self->pages), GTK_EVENT_CONTROLLER(target));
    follow_document(self, MG_CHANGE_STATE);
}

/* The window's exports, and the dialogs that name a file to write. */
#include "app/shell/mg-window-private.h"

#include "app/widgets/mg-chooser.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-text.h"
#include "draw/mg-export.h"
#include "draw/mg-view-list.h"
#include "study/mg-workspace.h"
#include "study/results/mg-trace-results.h"
#include "trace/mg-labels.h"

/* It has a copy of the study, so the user may go on meanwhile. */
typedef struct {
    MgStudy *study;
    MgRunId run;
    char *subject;
    char *path;
} Export;

static bool write_export(void *data, MgProgress *progress, GError **error)
{
    const Export *export = data;
    return mg_export(export->study, export->run, export->subject, export->path, progress, error);
}

static void export_free(void *data)
{
    Export *export = data;
    mg_study_free(export->study);
    g_free(export->subject);
    g_free(export->path);
    g_free(export);
}

static void report_export(void *owner, void *export, const GError *error)
{
    MgWindow *self = owner;
    g_autofree char *name = g_filename_display_basename(((Export *)export)->path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    g_hash_table_steal(self->exports, export);
    if (error != NULL)
        mg_session_set_notice(self->session, error->message);
    else
        mg_say(self->views, text);
    export_free(export);
    /* A failure keeps the window open, to be seen. */
    const bool is_last = g_hash_table_size(self->exports) == 0;
    const bool closes =
        is_last && (self->drops_exports || (self->closing_dialog != NULL && error == NULL));
    if (is_last || error != NULL)
        g_clear_pointer(&self->closing_dialog, gtk_window_destroy);
    if (closes)
        gtk_window_destroy(GTK_WINDOW(self));
}

static void stop_export(void *export, void *job, void *unused)
{
    mg_job_ask_to_stop(job);
}

/* The window outlives the exports that it stops, so that they remove their temporary files. */
static void take_closing_answer(MgWindow *self, const char *answer)
{
    self->closing_dialog = NULL;
    self->drops_exports = strcmp(answer, "discard") == 0;
    if (self->drops_exports)
        g_hash_table_foreach(self->exports, stop_export, NULL);
}

void mg_window_close_after_exports(MgWindow *self)
{
    if (g_hash_table_size(self->exports) == 0) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    if (self->closing_dialog != NULL || self->drops_exports)
        return;
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(self), _("An Export Is Under Way"),
                               _("The window will close once the file is written.")));
    adw_message_dialog_add_responses(dialog, "stay", _("_Keep Open"), "discard",
                                     _("_Discard Export"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_close_response(dialog, "stay");
    g_signal_connect_object(dialog, "response", G_CALLBACK(take_closing_answer), self,
                            G_CONNECT_SWAPPED);
    self->closing_dialog = GTK_WINDOW(dialog);
    gtk_window_present(self->closing_dialog);
}

/* The one that the page in sight shows. */
static MgRunId get_exported_run(const MgWindow *self)
{
    const MgPageType *type = mg_window_get_page_type(self);
    void *page = mg_window_get_page(self, type);
    return type->get_run != NULL ? type->get_run(page) : mg_pane_get_run(page);
}

void mg_window_export(MgWindow *self, const char *subject, const char *path)
{
    static const MgJobType type = {write_export, export_free, NULL, report_export};
    if (mg_export_get_extension(subject) == NULL)
        return;
    Export *export = MG_BOX(Export, mg_study_dup(mg_session_get_shown(self->session)),
                            get_exported_run(self), g_strdup(subject), g_strdup(path));
    g_hash_table_insert(self->exports, export, mg_job_start(&type, export, self));
}

static void show_with_name(MgWindow *self, GtkFileChooser *chooser, MgRunId run, const char *end)
{
    g_autofree char *stem =
        mg_path_dup_title(mg_get_trace(MG_AT(mg_session_get_shown(self->session), run))->name);
    stem[strcspn(stem, ".")] = '\0';
    g_autofree char *name = g_strconcat(stem, end, NULL);
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void take_export_path(void *window, const GSList *files)
{
    if (mg_files_get_path(files) != NULL)
        mg_window_export(window, MG_WINDOW(window)->export_subject, mg_files_get_path(files));
}

void mg_window_ask_to_export(MgWindow *self, const char *subject)
{
    const char *extension = mg_export_get_extension(subject);
    if (extension == NULL)
        return;
    const MgViewType *view = mg_view_find(subject);
    const char *title =
        strcmp(extension, ".csv") == 0    ? _("Export as CSV")
        : strcmp(extension, ".md") == 0   ? _("Export as Markdown")
        : strcmp(extension, ".html") == 0 ? _("Share as a Web Page")
        : strcmp(extension, ".zip") == 0  ? _("Share as a Bundle")
        : view == NULL
            ? (strcmp(subject, "phase-model") == 0 ? _("Save the Trained Model") : _("Export"))
        : view->write_text != NULL ? _("Export as PNG, SVG, PDF or Folded Stacks (.folded)")
                                   : _("Export as PNG, SVG or PDF");
    GtkFileChooser *chooser =
        mg_chooser_new(self, title, GTK_FILE_CHOOSER_ACTION_SAVE, take_export_path);
    if (chooser == NULL)
        return;
    g_autofree char *end = g_strconcat("-", subject, extension, NULL);
    mg_text_replace(&self->export_subject, subject);
    show_with_name(self, chooser, get_exported_run(self), end);
}

static void take_workspace_path(void *window, const GSList *files)
{
    if (mg_files_get_path(files) != NULL)
        mg_window_save(window, mg_files_get_path(files));
    else
        MG_WINDOW(window)->is_leaving = false;
}

/* Beside the trace, since a workspace is best kept and moved with it. */
void mg_window_ask_to_save(MgWindow *self)
{
    GtkFileChooser *chooser = mg_chooser_new(self, _("Save the Workspace"),
                                             GTK_FILE_CHOOSER_ACTION_SAVE, take_workspace_path);
    if (chooser == NULL)
        return;
    const char *path = *mg_get_paths(MG_AT(mg_session_get_shown(self->session), 0));
    g_autoptr(GFile) trace = g_file_new_for_path(path);
    g_autoptr(GFile) folder = g_file_get_parent(trace);
    if (folder != NULL && g_path_is_absolute(path))
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    show_with_name(self, chooser, 0, MG_WORKSPACE_EXTENSION);
}

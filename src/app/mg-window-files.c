/* The window's file dialogs, and its exports. */
#include "app/mg-window-private.h"

#include "app/mg-export.h"
#include "app/mg-parts.h"
#include "base/mg-i18n.h"

static void report_export(void *owner, void *export, const GError *error)
{
    MgWindow *self = owner;
    g_autofree char *name = g_filename_display_basename(mg_export_get_path(export));
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    g_hash_table_steal(self->exports, export);
    if (error != NULL)
        mg_document_set_notice(self->document, error->message);
    else
        mg_say(self->overview, text);
    mg_export_free(export);
}

void mg_window_export(MgWindow *self, const char *subject, const char *path)
{
    static const MgJobType type = {mg_export_write, mg_export_free, NULL, report_export};
    if (mg_export_get_extension(subject) == NULL)
        return;
    MgExport *export = mg_export_new(self->document, subject, path);
    g_hash_table_insert(self->exports, export, mg_job_start(&type, export, self));
}

static void take_choice(MgWindow *self, int response)
{
    g_autoptr(GtkFileChooserNative) dialog = g_steal_pointer(&self->chooser);
    g_autoptr(GListModel) chosen = response == GTK_RESPONSE_ACCEPT
                                       ? gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog))
                                       : NULL;
    g_autoslist(GFile) files = NULL;
    for (guint i = chosen != NULL ? g_list_model_get_n_items(chosen) : 0; i-- > 0;)
        files = g_slist_prepend(files, g_list_model_get_item(chosen, i));
    const char *path = files != NULL ? g_file_peek_path(files->data) : NULL;
    if (self->choice == MG_CHOOSE_TRACE || self->choice == MG_CHOOSE_FOLDER)
        mg_window_open_files(self, files);
    else if (self->choice == MG_CHOOSE_OTHER_TRACE || self->choice == MG_CHOOSE_OTHER_FOLDER)
        mg_window_compare_files(self, files);
    else if (path == NULL)
        self->is_leaving = false;
    else if (self->choice == MG_CHOOSE_SYMBOLS || self->choice == MG_CHOOSE_RULES)
        mg_document_set(self->document,
                        self->choice == MG_CHOOSE_RULES ? MG_SET_RULES : MG_SET_SYMBOLS,
                        (const char *[]){path, NULL});
    else if (self->choice == MG_CHOOSE_MODEL)
        mg_document_predict(self->document, path);
    else if (self->choice == MG_CHOOSE_EXPORT)
        mg_window_export(self, self->export_subject, path);
    else
        mg_window_save(self, path);
}

/* Beside the trace, since a workspace is best kept and moved with it. */
static void propose_name(MgWindow *self, const char *subject)
{
    const MgAnalysis *analysis = self->document->analysis;
    g_autofree char *stem = g_path_get_basename(analysis->trace->name);
    stem[strcspn(stem, ".")] = '\0';
    g_autofree char *name =
        subject != NULL ? g_strconcat(stem, "-", subject, mg_export_get_extension(subject), NULL)
                        : g_strconcat(stem, MG_WORKSPACE_EXTENSION, NULL);
    g_autoptr(GFile) trace = g_file_new_for_path(analysis->choices->paths[0]);
    g_autoptr(GFile) folder = g_file_get_parent(trace);
    if (subject == NULL && folder != NULL && g_path_is_absolute(analysis->choices->paths[0]))
        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(self->chooser), folder, NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
}

void mg_window_choose(MgWindow *self, MgChoice choice, const char *subject)
{
    static const struct {
        const char *title;
        GtkFileChooserAction action;
    } dialogs[] = {
        [MG_CHOOSE_TRACE] = {N_("Open a Workspace, or One or More Traces"),
                             GTK_FILE_CHOOSER_ACTION_OPEN},
        [MG_CHOOSE_FOLDER] = {N_("Open a Trace’s Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
        [MG_CHOOSE_OTHER_TRACE] = {N_("Open a Run to Compare With"), GTK_FILE_CHOOSER_ACTION_OPEN},
        [MG_CHOOSE_OTHER_FOLDER] = {N_("Open the Folder of a Run to Compare With"),
                                    GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
        [MG_CHOOSE_SYMBOLS] = {N_("Choose the Folder of the Traced Binaries"),
                               GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
        [MG_CHOOSE_RULES] = {N_("Choose a File of Rules for Requests"),
                             GTK_FILE_CHOOSER_ACTION_OPEN},
        [MG_CHOOSE_MODEL] = {N_("Choose a Trained Model"), GTK_FILE_CHOOSER_ACTION_OPEN},
        [MG_CHOOSE_EXPORT] = {N_("Export as PNG, SVG or PDF"), GTK_FILE_CHOOSER_ACTION_SAVE},
        [MG_CHOOSE_WORKSPACE] = {N_("Save the Workspace"), GTK_FILE_CHOOSER_ACTION_SAVE},
    };
    const char *extension = subject != NULL ? mg_export_get_extension(subject) : "";
    if (self->chooser != NULL || extension == NULL)
        return;
    self->choice = choice;
    g_free(self->export_subject);
    self->export_subject = g_strdup(subject);
    self->chooser =
        gtk_file_chooser_native_new(strcmp(extension, ".csv") == 0    ? _("Export as CSV")
                                    : strcmp(extension, ".json") == 0 ? _("Save the Trained Model")
                                    : subject != NULL && g_str_has_suffix(subject, "flame")
                                        ? _("Export as PNG, SVG, PDF or Folded Stacks (.folded)")
                                        : _(dialogs[choice].title),
                                    GTK_WINDOW(self), dialogs[choice].action, NULL, NULL);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(self->chooser),
                                         choice == MG_CHOOSE_TRACE ||
                                             choice == MG_CHOOSE_OTHER_TRACE);
    if (dialogs[choice].action == GTK_FILE_CHOOSER_ACTION_SAVE)
        propose_name(self, subject);
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(take_choice), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

/* The window's dialogs for opening a trace and exporting its picture. */
#include "app/mg-window-private.h"

#include "base/mg-i18n.h"

typedef struct {
    MgFigure figure;
    char *path;
} Export;

static void export_free(void *data)
{
    Export *export = data;
    mg_figure_clear(&export->figure);
    g_free(export->path);
    g_free(export);
}

static bool save_figure(void *data, MgProgress *progress, GError **error)
{
    const Export *export = data;
    return mg_figure_save(&export->figure, export->path, error);
}

static void report_export(void *owner, void *data, const GError *error)
{
    MgWindow *self = owner;
    const Export *export = data;
    g_autofree char *name = g_filename_display_basename(export->path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    self->export_job = NULL;
    if (error != NULL)
        mg_overview_page_revert(self->overview, error->message);
    else
        mg_window_say(self, text);
    export_free(data);
}

void mg_window_export(MgWindow *self, const char *path)
{
    static const MgJobType type = {save_figure, export_free, NULL, report_export};
    Export *export = g_new0(Export, 1);
    export->path = g_strdup(path);
    mg_overview_page_draw_figure(self->overview, &export->figure);
    g_clear_pointer(&self->export_job, mg_job_drop);
    self->export_job = mg_job_start(&type, export, self);
}

static void take_choice(MgWindow *self, int response)
{
    g_autoptr(GtkFileChooserNative) dialog = g_steal_pointer(&self->chooser);
    if (response != GTK_RESPONSE_ACCEPT)
        return;
    g_autoptr(GListModel) chosen = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
    g_autoslist(GFile) files = NULL;
    for (guint i = g_list_model_get_n_items(chosen); i-- > 0;)
        files = g_slist_prepend(files, g_list_model_get_item(chosen, i));
    const char *path = files != NULL ? g_file_peek_path(files->data) : NULL;
    if (self->choice == MG_CHOOSE_TRACE || self->choice == MG_CHOOSE_FOLDER)
        mg_window_open_files(self, files);
    else if (path != NULL)
        gtk_widget_activate_action(
            GTK_WIDGET(self), self->choice == MG_CHOOSE_EXPORT ? "win.export-to" : "win.symbols",
            "s", path);
}

static void propose_name(MgWindow *self)
{
    g_autofree char *stem =
        g_path_get_basename(mg_overview_page_get_analysis(self->overview)->trace->name);
    stem[strcspn(stem, ".")] = '\0';
    g_autofree char *name = g_strconcat(stem, ".png", NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
}

void mg_window_choose(MgWindow *self, MgChoice choice)
{
    static const struct {
        const char *title;
        GtkFileChooserAction action;
    } dialogs[] = {
        [MG_CHOOSE_TRACE] = {N_("Open One or More Traces"), GTK_FILE_CHOOSER_ACTION_OPEN},
        [MG_CHOOSE_FOLDER] = {N_("Open a Trace’s Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
        [MG_CHOOSE_SYMBOLS] = {N_("Choose the Folder of the Traced Binaries"),
                               GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
        [MG_CHOOSE_EXPORT] = {N_("Export as PNG, SVG or PDF"), GTK_FILE_CHOOSER_ACTION_SAVE},
    };
    if (self->chooser != NULL)
        return;
    self->choice = choice;
    self->chooser = gtk_file_chooser_native_new(_(dialogs[choice].title), GTK_WINDOW(self),
                                                dialogs[choice].action, NULL, NULL);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(self->chooser),
                                         choice == MG_CHOOSE_TRACE);
    if (choice == MG_CHOOSE_EXPORT)
        propose_name(self);
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(take_choice), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

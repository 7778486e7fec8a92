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
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (file != NULL && gtk_file_chooser_get_action(chooser) != GTK_FILE_CHOOSER_ACTION_SAVE)
        mg_window_open_file(self, file);
    else if (file != NULL && g_file_peek_path(file) != NULL)
        mg_window_export(self, g_file_peek_path(file));
}

/* `name` is the one to propose, when saving. */
static void show_chooser(MgWindow *self, const char *title, GtkFileChooserAction action,
                         const char *name)
{
    if (self->chooser != NULL)
        return;
    self->chooser = gtk_file_chooser_native_new(title, GTK_WINDOW(self), action, NULL, NULL);
    if (name != NULL)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(take_choice), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void mg_window_choose_trace(MgWindow *self)
{
    show_chooser(self, _("Open a Trace"), GTK_FILE_CHOOSER_ACTION_OPEN, NULL);
}

void mg_window_choose_export(MgWindow *self)
{
    g_autofree char *stem =
        g_path_get_basename(mg_overview_page_get_analysis(self->overview)->trace->name);
    stem[strcspn(stem, ".")] = '\0';
    g_autofree char *name = g_strconcat(stem, ".png", NULL);
    show_chooser(self, _("Export as PNG, SVG or PDF"), GTK_FILE_CHOOSER_ACTION_SAVE, name);
}

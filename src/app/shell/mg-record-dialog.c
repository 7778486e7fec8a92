#include "app/shell/mg-record-dialog.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "config.h"
#include "record/mg-recording.h"
#include "study/mg-job.h"

#include <glib-unix.h>
#include <signal.h>

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* It outlives the dialog if need be, and keeps the application running until it has tidied up. */
typedef struct {
    GStrv command;
    char *folder;
    char *output;
    MgRecordOptions options;
    MgRecording *recording;
    guint watches[G_N_ELEMENTS(stopping_signals)];
} Take;

struct _MgRecordDialog {
    AdwWindow parent_instance;
    GtkWidget *form;
    GtkEditable *command;
    GtkEditable *duration;
    GtkEditable *folder;
    GtkEditable *output;
    AdwComboRow *presets;
    GtkLabel *message;
    GtkButton *button;
    MgJob *job;
    int64_t started; /* or 0 until the command runs */
    bool is_stopping;
};

G_DEFINE_FINAL_TYPE(MgRecordDialog, mg_record_dialog, ADW_TYPE_WINDOW)

static void take_free(void *data)
{
    Take *take = data;
    g_clear_pointer(&take->recording, mg_recording_free);
    for (size_t i = 0; i < G_N_ELEMENTS(take->watches); i++)
        g_source_remove(take->watches[i]);
    g_strfreev(take->command);
    g_free(take->folder);
    g_free(take->output);
    g_free(take);
    g_application_release(g_application_get_default());
}

static void show_message(const MgRecordDialog *self, const char *text, bool is_error)
{
    g_autofree char *printable = mg_text_dup_printable(text);
    gtk_label_set_text(self->message, printable);
    gtk_widget_set_css_classes(GTK_WIDGET(self->message),
                               (const char *[]){is_error ? "error" : "dim-label", NULL});
}

static void show_state(MgRecordDialog *self)
{
    const bool is_busy = self->job != NULL;
    gtk_widget_set_sensitive(self->form, !is_busy);
    gtk_button_set_label(self->button, is_busy ? _("_Stop") : _("_Record"));
    gtk_widget_set_sensitive(GTK_WIDGET(self->button),
                             is_busy || *gtk_editable_get_text(self->command) != '\0');
}

static const MgPreset *get_preset(const MgRecordDialog *self)
{
    const guint row = adw_combo_row_get_selected(self->presets);
    return row > 0 && row <= MG_N_PRESETS ? &mg_presets[row - 1] : NULL;
}

static void check_preset(MgRecordDialog *self)
{
    g_autoptr(GError) error = NULL;
    const bool is_usable = get_preset(self) == NULL || mg_preset_check(get_preset(self), &error);
    show_message(self,
                 is_usable ? _("The trace opens when the command ends, or when you stop it.")
                           : error->message,
                 !is_usable);
}

static void fail(MgRecordDialog *self, Take *take, const GError *error)
{
    self->job = NULL;
    show_message(self, error->message, true);
    show_state(self);
    take_free(take);
}

static bool wait_for_command(void *data, MgProgress *progress, GError **error)
{
    return mg_recording_finish(((Take *)data)->recording, progress, error);
}

static void show_time(void *owner, const MgProgress *progress)
{
    const MgRecordDialog *self = owner;
    const int seconds = (int)((g_get_monotonic_time() - self->started) / G_USEC_PER_SEC);
    g_autofree char *text = g_strdup_printf(_("Recording for %d:%02d"), seconds / 60, seconds % 60);
    show_message(self, self->is_stopping ? _("Stopping the command") : text, false);
}

static void open_trace(void *owner, void *data, const GError *error)
{
    MgRecordDialog *self = owner;
    if (error != NULL) {
        fail(self, data, error);
        return;
    }
    self->job = NULL;
    g_autoptr(GFile) file =
        g_file_new_for_path(mg_recording_get_facts(((Take *)data)->recording)->output);
    g_autofree char *uri = g_file_get_uri(file);
    GtkWindow *window = gtk_window_get_transient_for(GTK_WINDOW(self));
    take_free(data);
    gtk_window_destroy(GTK_WINDOW(self));
    gtk_widget_activate_action(GTK_WIDGET(window), "win.open-file", "s", uri);
}

static bool prepare(void *data, MgProgress *progress, GError **error)
{
    Take *take = data;
    take->recording = mg_recording_new(&take->options, error);
    return take->recording != NULL && mg_progress_check(progress, error);
}

/* On the main thread, since the command would inherit a worker's low priority. */
static void launch(void *owner, void *data, const GError *error)
{
    static const MgJobType type = {wait_for_command, take_free, show_time, open_trace};
    MgRecordDialog *self = owner;
    g_autoptr(GError) failure = NULL;
    if (error != NULL || !mg_recording_launch(((Take *)data)->recording, &failure)) {
        fail(self, data, error != NULL ? error : failure);
        return;
    }
    self->started = g_get_monotonic_time();
    self->job = mg_job_start(&type, data, self);
}

static gboolean quit_in_order(void *unused)
{
    GtkApplication *application = GTK_APPLICATION(g_application_get_default());
    while (gtk_application_get_windows(application) != NULL)
        gtk_window_destroy(gtk_application_get_windows(application)->data);
    return G_SOURCE_CONTINUE;
}

static char *dup_path(GtkEditable *entry, const char *folder)
{
    const char *text = gtk_editable_get_text(entry);
    g_autofree char *path = strcmp(text, "~") == 0 || g_str_has_prefix(text, "~/")
                                ? g_strconcat(g_get_home_dir(), text + 1, NULL)
                                : g_strdup(text);
    return g_canonicalize_filename(path, folder);
}

static void record_or_stop(MgRecordDialog *self)
{
    static const MgJobType type = {prepare, take_free, NULL, launch};
    self->is_stopping = self->job != NULL;
    if (self->is_stopping) {
        mg_job_ask_to_stop(self->job);
        return;
    }
    /* Quotes group words, but no shell runs. */
    g_autoptr(GError) error = NULL;
    GStrv command = NULL;
    if (!g_shell_parse_argv(gtk_editable_get_text(self->command), NULL, &command, &error)) {
        show_message(self, error->message, true);
        return;
    }
    MgTime duration = 0;
    const char *length = gtk_editable_get_text(self->duration);
    if (*length != '\0' && (!mg_time_parse_with_unit(length, &duration) || duration <= 0)) {
        show_message(self, _("Give the time with its unit, as in 10s."), true);
        g_strfreev(command);
        return;
    }
    guint64 process = 0;
    if (command[1] == NULL)
        g_ascii_string_to_unsigned(command[0], 10, 1, G_MAXINT32, &process, NULL);
    const MgPreset *preset = get_preset(self);
    Take *take = g_new(Take, 1);
    *take = (Take){command, dup_path(self->folder, NULL)};
    take->output =
        *gtk_editable_get_text(self->output) != '\0' ? dup_path(self->output, take->folder) : NULL;
    take->options = (MgRecordOptions){(const char *const *)command,
                                      take->output,
                                      preset != NULL ? preset->tracer : MG_TRACER_ANY,
                                      preset != NULL ? preset->name : NULL,
                                      .folder = take->folder,
                                      .process = (GPid)process,
                                      .duration = duration};
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++)
        take->watches[i] = g_unix_signal_add(stopping_signals[i], quit_in_order, NULL);
    g_application_hold(g_application_get_default());
    self->job = mg_job_start(&type, take, self);
    show_message(self, _("Starting the tracer"), false);
    show_state(self);
}

void mg_record_dialog_present(GtkWindow *window)
{
    gtk_window_present(g_object_new(MG_TYPE_RECORD_DIALOG, "transient-for", window, NULL));
}

static void mg_record_dialog_dispose(GObject *object)
{
    g_clear_pointer(&MG_RECORD_DIALOG(object)->job, mg_job_drop);
    G_OBJECT_CLASS(mg_record_dialog_parent_class)->dispose(object);
}

static void mg_record_dialog_class_init(MgRecordDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_record_dialog_dispose;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MG_RESOURCE_PREFIX "/record-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, form);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, command);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, folder);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, duration);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, output);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, presets);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, message);
    gtk_widget_class_bind_template_child(widget_class, MgRecordDialog, button);
    gtk_widget_class_bind_template_callback(widget_class, show_state);
    gtk_widget_class_bind_template_callback(widget_class, check_preset);
    gtk_widget_class_bind_template_callback(widget_class, record_or_stop);
}

static void mg_record_dialog_init(MgRecordDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GtkStringList) names =
        gtk_string_list_new((const char *[]){_("The best at hand"), NULL});
    /* The last preset is of use only with the command line. */
    for (size_t i = 0; i + 1 < MG_N_PRESETS; i++)
        gtk_string_list_append(names, _(mg_presets[i].summary));
    adw_combo_row_set_model(self->presets, G_LIST_MODEL(names));
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *name = g_filename_display_name(folder);
    gtk_editable_set_text(self->folder, name);
    check_preset(self);
    show_state(self);
    gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->command));
}

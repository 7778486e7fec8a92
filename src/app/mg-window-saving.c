/* Saving the workspace, and not leaving a document whose marks are not saved. */
#include "app/mg-window-private.h"

#include "app/mg-parts.h"
#include "app/mg-recent.h"
#include "base/mg-i18n.h"

typedef struct {
    MgWorkspace *workspace;
    char *path;
} Saving;

static void saving_free(void *data)
{
    Saving *saving = data;
    mg_workspace_free(saving->workspace);
    g_free(saving->path);
    g_free(saving);
}

static void go_on(MgWindow *self)
{
    g_autoptr(MgChoices) next = g_steal_pointer(&self->next);
    self->is_leaving = false;

    if (next != NULL)
        mg_document_open(self->document, next);
    else
        gtk_window_destroy(GTK_WINDOW(self));
}

static bool save(void *data, MgProgress *progress, GError **error)
{
    const Saving *saving = data;
    return mg_workspace_save(saving->workspace, saving->path, error);
}

static void finish_saving(void *owner, void *data, const GError *error)
{
    MgWindow *self = owner;
    MgDocument *document = self->document;
    Saving *saving = data;
    g_autofree char *path = g_steal_pointer(&saving->path);
    saving_free(saving);
    self->save_job = NULL;
    if (error != NULL) {
        self->is_leaving = false;
        document->has_unsaved_marks = document->marks.length > 0;
        mg_document_cancel(document);
        mg_document_set_notice(document, error->message);
        return;
    }
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    mg_recent_add(path);
    g_free(document->workspace_path);
    document->workspace_path = g_steal_pointer(&path);
    mg_document_tell(document, MG_CHANGE_NOTES);
    mg_say(self->overview, text);
    if (self->is_leaving && !document->has_unsaved_marks)
        go_on(self);
    else if (self->is_leaving)
        mg_window_save(self, NULL);
}

void mg_window_save(MgWindow *self, const char *path)
{
    static const MgJobType type = {save, saving_free, NULL, finish_saving};
    path = path != NULL ? path : self->document->workspace_path;
    if (path == NULL)
        mg_window_choose(self, MG_CHOOSE_WORKSPACE, NULL);
    if (path == NULL || self->save_job != NULL)
        return;
    Saving *saving = g_new(Saving, 1);
    *saving =
        (Saving){mg_document_dup_workspace(self->document), g_canonicalize_filename(path, NULL)};
    /* Now, so that a note typed while the file is written counts as unsaved. */
    self->document->has_unsaved_marks = false;
    self->save_job = mg_job_start(&type, saving, self);
}

static void take_answer(MgWindow *self, const char *answer)
{
    if (strcmp(answer, "save") == 0)
        mg_window_save(self, NULL);
    else if (strcmp(answer, "discard") == 0)
        go_on(self);
    else
        self->is_leaving = false;
}

static void ask(MgWindow *self)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(self), _("Save the Marks?"),
        _("Marks and notes that are not saved in a workspace will be lost.")));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"),
                                     "save", _("_Save"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    adw_message_dialog_set_close_response(dialog, "cancel");
    g_signal_connect_object(dialog, "response", G_CALLBACK(take_answer), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

void mg_window_leave(MgWindow *self, const MgChoices *next)
{
    const bool is_asked = self->is_leaving;
    g_clear_pointer(&self->next, mg_choices_free);
    self->next = next != NULL ? mg_choices_dup(next) : NULL;
    self->is_leaving = true;
    if (is_asked || self->save_job != NULL)
        return;
    if (self->document->has_unsaved_marks)
        ask(self);
    else
        go_on(self);
}

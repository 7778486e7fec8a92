/* Saving the workspace, and not leaving a study whose marks are not saved. */
#include "app/shell/mg-window-private.h"

#include "app/shell/mg-recent.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "study/mg-workspace.h"

typedef struct {
    MgStudy *study; /* a copy */
    char *path;
    MgMarks *marks; /* as they were when it began */
} Saving;

static void saving_free(void *data)
{
    Saving *saving = data;
    mg_study_free(saving->study);
    g_free(saving->path);
    mg_marks_free(saving->marks);
    g_free(saving);
}

static const MgMarks *get_marks(const MgWindow *self)
{
    return mg_get_marks(MG_AT(mg_session_get_shown(self->session), 0));
}

static void go_on(MgWindow *self)
{
    MgStudy *next = g_steal_pointer(&self->next);
    self->is_leaving = false;

    if (next != NULL)
        mg_session_open(self->session, next);
    else
        mg_window_close_after_exports(self);
}

static bool save(void *data, MgProgress *progress, GError **error)
{
    static GMutex one_at_a_time;
    const Saving *saving = data;
    g_mutex_lock(&one_at_a_time);
    mg_workspace_merge_marks(saving->study, saving->path);
    const bool is_saved = mg_workspace_save(saving->study, saving->path, error);
    g_mutex_unlock(&one_at_a_time);
    return is_saved;
}

static void finish_saving(void *owner, void *data, const GError *error)
{
    MgWindow *self = owner;

    Saving *saving = data;
    g_autofree char *path = g_steal_pointer(&saving->path);
    if (error == NULL) {
        MgMarks *marks = mg_marks_merge(get_marks(self), &saving->marks->list,
                                        &mg_get_marks(MG_AT(saving->study, 0))->list);
        mg_text_replace(&marks->workspace_path, path);
        mg_session_provide(self->session, &mg_marks_result, 0, marks);
    }
    saving_free(saving);
    self->save_job = NULL;
    if (error != NULL) {
        self->is_leaving = false;
        mg_marks_set_saved(self->session, get_marks(self)->list.length == 0);
        mg_session_cancel(self->session);
        mg_session_set_notice(self->session, error->message);
        return;
    }
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    mg_recent_add(path);
    mg_say(self->views, text);
    if (self->is_leaving && !get_marks(self)->is_unsaved)
        go_on(self);
    else if (self->is_leaving)
        mg_window_save(self, NULL);
}

void mg_window_save(MgWindow *self, const char *path)
{
    static const MgJobType type = {save, saving_free, NULL, finish_saving};
    path = path != NULL ? path : get_marks(self)->workspace_path;
    if (path == NULL)
        mg_window_ask_to_save(self);
    if (path == NULL || self->save_job != NULL)
        return;
    Saving *saving = MG_BOX(Saving, mg_study_dup(mg_session_get_shown(self->session)),
                            g_canonicalize_filename(path, NULL), mg_marks_dup(get_marks(self)));
    for (const MgPageType *const *page = mg_pages; *page != NULL; page++) {
        if ((*page)->keep != NULL)
            (*page)->keep(mg_window_get_page(self, *page), saving->study);
    }
    /* Now, so that a note typed while the file is written counts as unsaved. */
    mg_marks_set_saved(self->session, true);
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

void mg_window_leave(MgWindow *self, MgStudy *next)
{
    const bool is_asked = self->is_leaving;
    g_clear_pointer(&self->next, mg_study_free);
    self->next = next;
    self->is_leaving = true;
    if (is_asked || self->save_job != NULL)
        return;
    if (get_marks(self)->is_unsaved)
        ask(self);
    else
        go_on(self);
}

#include "app/shell/mg-recovery.h"

#include "app/shell/mg-recent.h"
#include "base/mg-i18n.h"
#include "base/mg-rescue.h"
#include "study/mg-workspace.h"

#include <adwaita.h>
#include <glib/gstdio.h>

/* So that a note is not written again for each letter. */
#define DELAY_MS 400

struct MgRecovery {
    MgSession *session;
    MgWatch *watch;
    char *path;
    guint timer;
};

static GList *recoveries;

static char *dup_folder(const char *name)
{
    return g_build_filename(g_get_user_data_dir(), "margay", name, NULL);
}

/* A failure is not reported: the marks are still in the window, which asks before it closes. */
static void write_copy(MgRecovery *recovery)
{
    g_clear_handle_id(&recovery->timer, g_source_remove);
    g_autofree char *folder = g_path_get_dirname(recovery->path);
    g_mkdir_with_parents(folder, 0700);
    mg_workspace_save(mg_session_get_shown(recovery->session), recovery->path, NULL);
}

static gboolean write_when_due(void *recovery)
{
    write_copy(recovery);
    return G_SOURCE_REMOVE;
}

static void remove_copy(MgRecovery *recovery)
{
    g_clear_handle_id(&recovery->timer, g_source_remove);
    g_unlink(recovery->path);
}

static void follow_marks(void *data)
{
    MgRecovery *recovery = data;
    MgStudy *study = mg_session_get_shown(recovery->session);
    if (mg_study_count_runs(study) == 0 || !mg_get_marks(MG_AT(study, 0))->is_unsaved)
        remove_copy(recovery);
    else if (recovery->timer == 0)
        recovery->timer = g_timeout_add(DELAY_MS, write_when_due, recovery);
}

MgRecovery *mg_recovery_new(MgSession *session)
{
    static const MgReads reads = {{&mg_marks_result}};
    g_return_val_if_fail(session != NULL, NULL);
    g_autofree char *folder = dup_folder("unsaved");
    g_autofree char *name = g_strdup_printf("marks-%08x" MG_WORKSPACE_EXTENSION, g_random_int());
    MgRecovery *recovery =
        MG_BOX(MgRecovery, session, .path = g_build_filename(folder, name, NULL));
    recovery->watch = mg_session_watch(session, &reads, follow_marks, recovery, NULL);
    mg_watch_resume(recovery->watch, 0);
    recoveries = g_list_prepend(recoveries, recovery);
    return recovery;
}

void mg_recovery_free(MgRecovery *recovery)
{
    g_return_if_fail(recovery != NULL);
    recoveries = g_list_remove(recoveries, recovery);
    mg_watch_remove(recovery->watch);
    remove_copy(recovery);
    g_free(recovery->path);
    g_free(recovery);
}

typedef struct {
    GtkApplication *application;
    MgMishap mishap;
    const char *message;
} Farewell;

static void end(const Farewell *farewell)
{
    mg_rescue_set_hook(NULL, NULL);
    mg_rescue_give_up(farewell->mishap);
}

static gboolean bid_farewell(void *data)
{
    const Farewell *farewell = data;
    for (const GList *link = recoveries; link != NULL; link = link->next) {
        if (((MgRecovery *)link->data)->timer != 0)
            write_copy(link->data);
    }
    GtkWidget *dialog = adw_message_dialog_new(
        gtk_application_get_active_window(farewell->application), _("Margay Must Close"), NULL);
    adw_message_dialog_format_body(ADW_MESSAGE_DIALOG(dialog), "%s\n\n%s", farewell->message,
                                   _("Unsaved marks are kept, and offered at the next start."));
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(end), data);
    gtk_window_present(GTK_WINDOW(dialog));
    return G_SOURCE_REMOVE;
}

/* If the main thread failed, nothing can be shown, and the copies stay as they were last written.
 */
static void hand_over(MgMishap mishap, const char *message, void *application)
{
    if (g_main_context_is_owner(NULL))
        return;
    Farewell farewell = {application, mishap, message};
    g_idle_add_full(G_PRIORITY_HIGH, bid_farewell, &farewell, NULL);
    for (;;)
        pause();
}

void mg_recovery_install(GtkApplication *application)
{
    mg_rescue_set_hook(hand_over, application);
}

/* They move, so that they are offered once, and remain among the recent files. */
static GStrv collect_copies(void)
{
    g_autofree char *from = dup_folder("unsaved");
    g_autofree char *to = dup_folder("recovered");
    g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *old_path = g_build_filename(from, name, NULL);
        g_autofree char *path = g_build_filename(to, name, NULL);
        if (g_str_has_suffix(name, MG_WORKSPACE_EXTENSION) && g_mkdir_with_parents(to, 0700) == 0 &&
            g_rename(old_path, path) == 0) {
            mg_recent_add(path);
            g_strv_builder_add(paths, path);
        }
    }
    return g_strv_builder_end(paths);
}

static void open_copies(GStrv paths)
{
    for (char **path = paths; *path != NULL; path++)
        g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()),
                                       "open-workspace", g_variant_new_bytestring(*path));
}

static void free_paths(void *paths, GClosure *closure)
{
    g_strfreev(paths);
}

void mg_recovery_offer(GtkWindow *window)
{
    g_auto(GStrv) paths = collect_copies();
    if (*paths == NULL)
        return;
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(window, _("Marks Were Recovered"),
                                                  _("Margay ended while it had unsaved marks. They "
                                                    "are in a workspace among the recent files.")));
    adw_message_dialog_add_responses(dialog, "close", _("_Close"), "open", _("_Open"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "open", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "open");
    g_signal_connect_data(dialog, "response::open", G_CALLBACK(open_copies),
                          g_steal_pointer(&paths), free_paths, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

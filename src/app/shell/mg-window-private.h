#pragma once

#include "app/shell/mg-recovery.h"
#include "app/shell/mg-window.h"
#include "app/widgets/mg-page.h"
#include "study/mg-job.h"

struct _MgWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    AdwSplitButton *open_button;
    GMenu *recent_menu;
    GMenuModel *open_menu;
    GMenuModel *main_menu;
    GtkWidget *sidebar_button;
    GtkWidget *view_buttons;
    GtkStack *pages; /* one for each state of the session */
    AdwStatusPage *loading;
    GtkProgressBar *loading_bar;
    AdwStatusPage *failure;
    GtkWidget *switcher;
    AdwViewStack *views; /* one for each MgPageType */

    MgSession *session;
    bool has_chosen_page; /* for the last trace, so the next goes back to the overview */
    MgRecovery *recovery;
    GPtrArray *watches;
    GHashTable *exports;       /* the jobs under way, by what they export */
    GtkWindow *closing_dialog; /* while the window waits for those to close */
    bool drops_exports;
    char *export_subject; /* that the file dialog is for */

    /* Leaving the study, once its marks are saved or given up: for `next`, or if that is NULL by
     * closing. */
    MgJob *save_job;
    bool is_leaving;
    MgStudy *next;
};

/* It ends in NULL, and the first is the overview. */
extern const MgPageType *const mg_pages[];

static inline void *mg_window_get_page(const MgWindow *self, const MgPageType *type)
{
    return adw_view_stack_get_child_by_name(self->views, type->name);
}

/* The one in sight. */
const MgPageType *mg_window_get_page_type(const MgWindow *self);

/* One sample, or several to compare, with spaces between their names. */
void mg_window_open_samples(MgWindow *self, const char *names);
/* Each of these takes the files as one timeline: in place of all, of the later runs, or as one
 * more. */
void mg_window_open_files(void *window, const GSList *files);
void mg_window_compare_files(void *window, const GSList *files);
void mg_window_add_files(void *window, const GSList *files);

void mg_window_restore_state(MgWindow *self);
void mg_window_save_state(MgWindow *self);

void mg_window_add_actions(MgWindow *self);
void mg_window_remove_actions(MgWindow *self);
/* Enables the actions that make sense now. */
void mg_window_update_actions(MgWindow *self);

/* `subject` is as for mg_export(). */
void mg_window_export(MgWindow *self, const char *subject, const char *path);
void mg_window_close_after_exports(MgWindow *self);
void mg_window_ask_to_export(MgWindow *self, const char *subject);
void mg_window_ask_to_save(MgWindow *self);
/* With NULL, where the workspace was saved before, or else where the user says. */
void mg_window_save(MgWindow *self, const char *path);
/* Opens `next`, which it takes, or with NULL closes the window; but first asks about marks that are
 * not saved. */
void mg_window_leave(MgWindow *self, MgStudy *next);

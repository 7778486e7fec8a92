#pragma once

#include "app/mg-compare-page.h"
#include "app/mg-overview-page.h"
#include "app/mg-window.h"

/* A window narrower than this has room for only one of its sidebars. */
#define MG_ROOMY_WIDTH 1260

/* What a file dialog is for. */
typedef enum {
    MG_CHOOSE_TRACE,
    MG_CHOOSE_FOLDER,
    MG_CHOOSE_OTHER_TRACE,
    MG_CHOOSE_OTHER_FOLDER,
    MG_CHOOSE_SYMBOLS,
    MG_CHOOSE_RULES,
    MG_CHOOSE_MODEL,
    MG_CHOOSE_EXPORT,
    MG_CHOOSE_WORKSPACE,
} MgChoice;

struct _MgWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    AdwSplitButton *open_button;
    GMenu *recent_menu;
    GtkWidget *sidebar_button;
    GtkWidget *view_buttons;
    GtkStack *pages;
    AdwStatusPage *loading;
    GtkProgressBar *loading_bar;
    AdwStatusPage *failure;
    GtkWidget *switcher;
    AdwViewStack *views;
    MgOverviewPage *overview;
    MgComparePage *compare;

    MgDocument *document;
    GHashTable *exports; /* the jobs under way, by what they export */
    GtkFileChooserNative *chooser;
    MgChoice choice;
    char *export_subject;

    /* Leaving the document, once its marks are saved or given up: for `next`, or if that is NULL
     * by closing. */
    MgJob *save_job;
    bool is_leaving;
    MgChoices *next;
};

/* One sample, or two to compare, with a space between their names. */
void mg_window_open_samples(MgWindow *self, const char *names);
/* As one timeline. */
void mg_window_open_files(MgWindow *self, const GSList *files);

void mg_window_compare_files(MgWindow *self, const GSList *files);
bool mg_window_shows_page(const MgWindow *self, const char *name);

void mg_window_restore_state(MgWindow *self);
void mg_window_save_state(MgWindow *self);
/* By the name of its action. */
void mg_window_show_pane(MgWindow *self, const char *name, bool is_shown);

void mg_window_add_actions(MgWindow *self);
void mg_window_remove_actions(MgWindow *self);
/* Enables the actions that make sense now. */
void mg_window_update_actions(MgWindow *self);

/* Those that act on the picture, in mg-window-explore.c. */
extern const GActionEntry mg_explore_actions[];
extern const size_t mg_n_explore_actions;
/* In mg-window-compare.c. */
extern const GActionEntry mg_compare_actions[];
extern const size_t mg_n_compare_actions;
/* In mg-window-requests.c. */
extern const GActionEntry mg_request_actions[];
extern const size_t mg_n_request_actions;
/* In mg-window-phases.c. */
extern const GActionEntry mg_phase_actions[];
extern const size_t mg_n_phase_actions;

/* `subject` is for an export, as in mg-export.h. */
void mg_window_choose(MgWindow *self, MgChoice choice, const char *subject);
void mg_window_export(MgWindow *self, const char *subject, const char *path);

/* With NULL, where the workspace was saved before, or else where the user says. */
void mg_window_save(MgWindow *self, const char *path);
/* Opens `next`, or with NULL closes the window; but first asks about marks that are not saved. */
void mg_window_leave(MgWindow *self, const MgChoices *next);

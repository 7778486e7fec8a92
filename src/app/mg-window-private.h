#pragma once

#include "app/mg-job.h"
#include "app/mg-overview-page.h"
#include "app/mg-window.h"

/* What a file dialog is for. */
typedef enum {
    MG_CHOOSE_TRACE,
    MG_CHOOSE_FOLDER,
    MG_CHOOSE_SYMBOLS,
    MG_CHOOSE_EXPORT,
} MgChoice;

struct _MgWindow {
    AdwApplicationWindow parent_instance;
    AdwToastOverlay *toasts;
    AdwWindowTitle *title;
    GMenu *recent_menu;
    GtkWidget *sidebar_button;
    GtkStack *pages;
    AdwStatusPage *loading;
    GtkProgressBar *loading_bar;
    AdwStatusPage *failure;
    MgOverviewPage *overview;

    MgChoices *wanted; /* the last asked for, which the picture may not show yet; or NULL */
    MgJob *job;
    MgJob *export_job;
    GtkFileChooserNative *chooser;
    MgChoice choice;
};

/* Brings the picture in line with `wanted`, keeping all that is still valid. */
void mg_window_update(MgWindow *self);
/* Stops the work under way, or leaves the page of a failure. */
void mg_window_go_back(MgWindow *self);
void mg_window_open_path(MgWindow *self, const char *path);
/* As one timeline. */
void mg_window_open_files(MgWindow *self, const GSList *files);
void mg_window_say(MgWindow *self, const char *text);

void mg_window_add_actions(MgWindow *self);
void mg_window_remove_actions(MgWindow *self);
/* Enables the actions that make sense on the visible page. */
void mg_window_update_actions(MgWindow *self);

void mg_window_choose(MgWindow *self, MgChoice choice);
void mg_window_export(MgWindow *self, const char *path);

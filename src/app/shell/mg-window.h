/* A window shows one study. It owns the session, the pages and the actions. */
#pragma once

#include "config.h"
#include "study/mg-study.h"

#include <adwaita.h>

#define MG_SAMPLES "resource://" MG_RESOURCE_PREFIX "/samples/"
#define MG_SAMPLE_NAME "cg-64-perturbed.paje.zst"
#define MG_SAMPLE_PATH MG_SAMPLES MG_SAMPLE_NAME

#define MG_TYPE_WINDOW (mg_window_get_type())
G_DECLARE_FINAL_TYPE(MgWindow, mg_window, MG, WINDOW, AdwApplicationWindow)

MgWindow *mg_window_new(GtkApplication *application);
/* These two first ask about marks that are not saved. The second takes `study`. */
void mg_window_quit(MgWindow *self);
void mg_window_open(MgWindow *self, MgStudy *study);
/* The same for two folders of runs, with the settings of `study`. `b` may be NULL. */
void mg_window_open_groups(MgWindow *self, MgStudy *study, const char *a, const char *b);

/* The program's keys: those that work anywhere in a window, and the list of all for the user. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

void mg_shortcuts_install(GtkApplication *application);
void mg_shortcuts_present(GtkWindow *parent);

typedef struct {
    const char *title;   /* not yet translated */
    const char *keys;    /* NULL begins a group */
    const char *action;  /* or NULL */
    bool is_in_template; /* which binds the keys, so that an entry gets them first */
} MgShortcut;

/* NULL past the last. */
const MgShortcut *mg_shortcuts_get(size_t number);

/* The program's keys: those that work anywhere in a window, and the list of all for the user. */
#pragma once

#include <adwaita.h>

void mg_shortcuts_install(GtkApplication *application);
void mg_shortcuts_present(GtkWindow *parent);

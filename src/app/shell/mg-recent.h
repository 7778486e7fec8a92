/* The traces opened lately, kept in the desktop's own list so that its privacy settings apply. */
#pragma once

#include <gtk/gtk.h>

void mg_recent_add(const char *path);
/* Newest first. */
GStrv mg_recent_dup_uris(void);
/* Plain text for people. */
void mg_recent_describe(const char *uri, char **name, char **folder);
/* Keeps `menu` filled with them, for as long as it lives. */
void mg_recent_bind_menu(GMenu *menu);

/* The dialog that asks for files. A window has one at a time. */
#pragma once

#include <gtk/gtk.h>

/* `files` is NULL if the user chose none. */
typedef void (*MgChosenFunc)(void *widget, const GSList *files);

/* Makes the dialog and lends it, to be set up further and shown. NULL if the window of `widget` has
 * one already. */
GtkFileChooser *mg_chooser_new(void *widget, const char *title, GtkFileChooserAction action,
                               MgChosenFunc chosen);
/* The same, shown at once. */
void mg_chooser_ask(void *widget, const char *title, GtkFileChooserAction action,
                    MgChosenFunc chosen);
void mg_chooser_dismiss(GtkWindow *window);

/* NULL if there is no file, or it is not on this computer. */
static inline const char *mg_files_get_path(const GSList *files)
{
    return files != NULL ? g_file_peek_path(files->data) : NULL;
}

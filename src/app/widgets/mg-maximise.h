/* Lets one pane take the whole of its page. */
#pragma once

#include <gtk/gtk.h>

/* Hides all that stands beside the pane under the pointer, or else with the focus; or brings it
 * back. */
void mg_toggle_maximised(GtkWidget *page);
/* Takes any widget of the window. */
void mg_unmaximise(void *widget);

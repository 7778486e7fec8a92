/* Keeps unsaved marks through a sudden end. While a window has any, a copy of its workspace lies in
 * the user's data folder; a copy that is still there at the next start is offered. */
#pragma once

#include "study/mg-session.h"

#include <gtk/gtk.h>

typedef struct MgRecovery MgRecovery;

/* Borrows `session`. Freeing it removes its copy. */
MgRecovery *mg_recovery_new(MgSession *session);
void mg_recovery_free(MgRecovery *recovery);

/* Has the application say why, if it must end for want of memory or of a mapped file. */
void mg_recovery_install(GtkApplication *application);
/* Once, before any window has marks. Each copy that the user wants goes to the application's action
 * "open-workspace". */
void mg_recovery_offer(GtkWindow *window);

/* Switches a session's detail events together, and puts them back as it found them. */
#pragma once

#include "record/mg-lttng.h"

typedef struct MgSwitchboard MgSwitchboard;

/* Each of `events` names rules of the session, or else one to add: in user space if it has a colon,
 * and otherwise in the kernel. Changes nothing yet. */
MgSwitchboard *mg_switchboard_new(const char *session, const char *const *events, GError **error);
/* Restores the rules. One that was added cannot be removed, and is left disabled. */
void mg_switchboard_free(MgSwitchboard *board);

bool mg_switchboard_set(MgSwitchboard *board, bool is_on, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSwitchboard, mg_switchboard_free)

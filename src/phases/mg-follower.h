/* Makes windows of a stream of CTF events as they come, by the rules of mg-signatures.c. */
#pragma once

#include "import/ctf/mg-ctf-wire.h"
#include "phases/mg-windowing.h"

/* `window` counts its start from the origin. */
typedef void (*MgWindowFunc)(MgTimeWindow *window, void *data);

typedef struct MgFollower MgFollower;

/* Borrows `windowing`, whose basis is calls or events. */
MgFollower *mg_follower_new(const MgWindowing *windowing, MgWindowFunc func, void *data);
void mg_follower_free(MgFollower *follower);

/* Takes names, events and ticks in order of time, and calls its function for each window that they
 * complete. */
void mg_follower_take(MgFollower *follower, const MgCtfHeader *message);
/* For a new stream of the same session: it has its own names, and what threads did meanwhile is
 * unknown. The windows go on. */
void mg_follower_resume(MgFollower *follower);
/* The time of the first event, at which the first window starts; 0 until then. */
MgTime mg_follower_get_origin(const MgFollower *follower);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgFollower, mg_follower_free)

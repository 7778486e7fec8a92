/* How the pictures of the Requests page answer the pointer. */
#pragma once

#include "app/widgets/mg-view-pane.h"
#include "requests/mg-request-list.h"

/* A click chooses a request, and a drag lists those in its box. */
extern const MgViewBehaviour mg_scatter_behaviour;
extern const MgViewBehaviour mg_waterfall_behaviour;

/* These act in the run of any pane, if its requests are known. */

/* Lists them anew, in the same order, and chooses the first. */
void mg_pane_pick_requests(void *pane, MgRequestPick pick);
/* Lists them all if this one is not listed. */
void mg_pane_choose_request(void *pane, MgRequestId request);

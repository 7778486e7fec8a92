/* The ways to change a session's selection. Each acts in one run, which becomes the leader. */
#pragma once

#include "study/mg-session.h"
#include "trace/mg-index.h"
#include "trace/mg-scope.h"

/* Keeps the selection in step with the picture. After mg_slider_attach(), and before any pane. */
void mg_selecting_attach(MgSession *session);

/* NULL selects nothing. */
void mg_select(MgSession *session, MgRunId run, const MgScope *scope);
/* The same during a drag, until mg_select_end_drag(). */
void mg_select_by_drag(MgSession *session, MgRunId run, const MgScope *scope);
void mg_select_end_drag(MgSession *session);
/* Selects the aggregate that holds a point, now and at any level to come. */
void mg_select_aggregate(MgSession *session, MgRunId run, MgResourceId resource, MgTime time);
/* Keeps the time. */
void mg_select_resource(MgSession *session, MgRunId run, MgResourceId resource);
/* Keeps the resources and the chosen record. */
void mg_select_range(MgSession *session, MgRunId run, MgTime from, MgTime to);
/* Zooms out too, if the scope is not in the picture. */
void mg_select_and_show(MgSession *session, MgRunId run, const MgScope *scope);
/* Selects the finding with that rank, from 1, and goes to the level that sets it apart. */
void mg_select_finding(MgSession *session, MgRunId run, size_t rank);

/* Chooses a record, and leaves the selected area as it is. */
void mg_select_item(MgSession *session, MgRunId run, MgItem item);
/* Also moves the selection so that the record is in view; with `zooms`, at a size to see. */
void mg_select_and_reveal(MgSession *session, MgRunId run, MgItem item, bool zooms);
/* Reveals the next hit of the search in the leader, or for -1 the one before. */
void mg_select_hit(MgSession *session, int direction);
/* Goes to the state at one end of a link. */
void mg_select_link_end(MgSession *session, MgRunId run, MgRow link, MgLinkEnd end);
/* From the chosen wait, goes one step towards the work that began it, or all the way. */
void mg_select_reason(MgSession *session, MgRunId run, bool goes_to_root);

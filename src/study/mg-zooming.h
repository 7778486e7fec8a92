/* The changes of a session that make a new picture: zooms, settings and runs. Each keeps the zoom's
 * history true. */
#pragma once

#include "study/mg-session.h"
#include "trace/mg-scope.h"

/* The last that was asked for, which the picture may not show yet. */
const MgScope *mg_zoom_get_wanted(const MgSession *session, MgRunId run);
/* `scope` as a zoom has it, which borrows its resources: what covers all is zeroed. */
MgScope mg_zoom_normalise(const MgInputs *inputs, const MgScope *scope);
/* A nudge, by key or wheel, replaces the nudge before it in the history. */
void mg_zoom_to(MgSession *session, MgRunId run, const MgScope *scope, bool is_nudge);
/* Back for -1, forwards for 1. */
bool mg_zoom_can_walk(const MgSession *session, int direction);
void mg_zoom_walk(MgSession *session, int direction);

/* Sets a setting, and commits. A wrong value becomes the notice. */
void mg_session_set(MgSession *session, const MgSetting *setting, const char *const *texts);
/* The same for one text; an empty one is none. */
void mg_session_set_text(MgSession *session, const MgSetting *setting, const char *text);
/* Sets the filters of both groups, and commits. */
void mg_session_set_groups(MgSession *session, const char *a, const char *b);
/* Closes the runs from `n_kept` on, and adds one of `paths` unless that is NULL. */
void mg_session_change_runs(MgSession *session, uint32_t n_kept, const char *const *paths);
/* Reads the traces again, and keeps what the user has done. */
void mg_session_reload(MgSession *session);

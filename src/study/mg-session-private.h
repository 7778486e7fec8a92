#pragma once

#include "study/mg-job.h"
#include "study/mg-session.h"
#include "study/mg-study-private.h"

struct MgSession {
    const MgSessionType *type;
    MgStudy *shown;

    MgStudy *wanted; /* or NULL */
    MgSerial forked; /* when the wanted study was copied from the shown one */
    bool is_opening; /* it was not: it is to replace all */
    MgJob *job;      /* that computes its foundation */
    bool is_slow;    /* that job has lasted long enough for its progress to be shown */
    MgSessionState state;
    char *failure;

    GPtrArray *watches;
    GPtrArray *tasks; /* the other jobs, one for each result that is being computed */
    uint32_t n_freezes;
    uintptr_t n_touches;
    guint idler;
    bool has_replaced_foundation; /* so that much memory is about to be freed */
};

/* Tells the watchers, starts what they want, and drops what is stale. */
void mg_session_settle(MgSession *session);
/* The same from the main loop, which also frees the answers that have been replaced. */
void mg_session_settle_soon(MgSession *session);
/* Makes a result that has no value count as changed. */
void mg_session_touch(MgSession *session, const MgResultType *type);
void mg_session_tell_progress(void *session, const MgProgress *unused);

void mg_watch_free(void *watch);
/* Calls the first watch that has news. False if there is none. */
bool mg_session_call_watch(MgSession *session);
/* Calls mg_session_want() for all that is watched. */
void mg_session_want_watched(MgSession *session);

void mg_task_drop(void *task);
void mg_session_cancel_task(MgSession *session, const MgResultType *type, MgRunId run);
/* Starts the work on a result, or on its inputs, unless it is current or under way. */
void mg_session_want(MgSession *session, const MgResultType *type, MgRunId run);
/* Starts and stops jobs to suit the watches. */
void mg_session_schedule(MgSession *session);
/* Drops the answers that are stale: those that nobody wants, or with `drops_wanted` all. */
void mg_session_sweep(MgSession *session, bool drops_wanted);

/* A study as a window uses it: nothing here waits, and all of it is for the main thread.
 *
 * Widgets watch the results that they show. The session computes those in the background, and calls
 * the watchers of whatever has changed.
 *
 * A few results, the foundation, must always agree with each other, since every pane reads them:
 * the traces, their models and their tables. So an edit is made on a copy of the study, the wanted
 * one. That replaces the shown study once its foundation is ready: at once, if the edit left the
 * foundation alone. Until then the old picture stays, and a failure or a cancel leaves it as it
 * was.
 *
 * A value that is borrowed from the shown study stays valid until the main loop runs again. */
#pragma once

#include "study/mg-study.h"

typedef struct MgSession MgSession;
typedef struct MgWatch MgWatch;

/* In place of a run, for a watch. */
#define MG_EVERY_RUN (UINT32_MAX - 1)

typedef enum {
    MG_SESSION_EMPTY,
    MG_SESSION_LOADING, /* the first run is being read */
    MG_SESSION_FAILED,  /* and could not be */
    MG_SESSION_READY,
} MgSessionState;

typedef struct {
    /* Of every run. The first result is the run as read: when that is replaced, nothing lingers. */
    MgReads foundation;
    /* Completes a study that is being opened, on another thread. */
    bool (*open)(MgStudy *study, MgProgress *progress, GError **error);
} MgSessionType;

/* These two have no values. They change with the state or the wanted study; and several times a
 * second during any work, and when it starts or ends. */
extern const MgResultType mg_activity_result;
extern const MgResultType mg_progress_result;
/* Why the last change was refused, or NULL. */
MG_DECLARE_RESULT(notice, char)

/* `type` is static. Sessions are reference-counted. */
MgSession *mg_session_new(const MgSessionType *type);
MgSession *mg_session_ref(MgSession *session);
void mg_session_unref(MgSession *session);

MgSessionState mg_session_get_state(const MgSession *session);
/* In the state MG_SESSION_FAILED. */
const char *mg_session_get_failure(const MgSession *session);
/* The study on show. Change it only through the functions here. */
MgStudy *mg_session_get_shown(const MgSession *session);
/* The last that was asked for, which is the shown one unless a change is under way. */
MgStudy *mg_session_get_wanted(const MgSession *session);

/* Takes `study`, to replace all that is open. */
void mg_session_open(MgSession *session, MgStudy *study);
/* Lends the wanted study to be changed. A commit must follow. */
MgStudy *mg_session_edit(MgSession *session);
void mg_session_commit(MgSession *session);
/* Stops the change that is under way, or leaves a failure. */
void mg_session_cancel(MgSession *session);

/* Sets a setting that the foundation does not read, at once and unchecked. */
void mg_session_amend(MgSession *session, const MgSetting *setting, const char *text);
/* As mg_study_provide(), on the shown study. */
void mg_session_provide(MgSession *session, const MgResultType *type, MgRunId run, void *value);
/* `text` may be NULL. */
void mg_session_set_notice(MgSession *session, const char *text);
/* Between these two, which nest, watchers hear nothing: several changes then look like one. */
void mg_session_freeze(MgSession *session);
void mg_session_thaw(MgSession *session);

/* Of the work on a result; or with NULL, on the wanted study. NULL if there is none, and
 * for the wanted study in its first moment too. */
const MgProgress *mg_session_get_progress(const MgSession *session, const MgResultType *type,
                                          MgRunId run);
/* Work goes on when its last watcher leaves, in case it comes back. This cancels such work. */
void mg_session_stop_unwatched(MgSession *session);

/* Has the results of `reads`, which is static, kept up to date. Calls `changed` when one of them or
 * of its settings changes, and once to begin with. Watches are called in the order in which they
 * were made. A new one is paused. The session frees it, and `data` with `free_data` if not NULL. */
MgWatch *mg_session_watch(MgSession *session, const MgReads *reads, void (*changed)(void *data),
                          void *data, GDestroyNotify free_data);
/* Catches up before it returns. */
void mg_watch_resume(MgWatch *watch, MgRunId run);
void mg_watch_pause(MgWatch *watch);
void mg_watch_remove(MgWatch *watch);

/* Computes a result anew, and calls `done` once, when it is ready or has failed. It replaces any
 * earlier wait for that result, and NULL for `done` only ends that. `data` is for g_free(). */
typedef void (*MgAwaitFunc)(MgSession *session, MgRunId run, void *data);
void mg_session_await(MgSession *session, const MgResultType *type, MgRunId run, MgAwaitFunc done,
                      void *data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSession, mg_session_unref)

/* Slow work, off the main thread. A job that is dropped says nothing more to its owner. */
#pragma once

#include "base/mg-progress.h"

typedef struct MgJob MgJob;

typedef struct {
    /* On another thread. */
    bool (*work)(void *subject, MgProgress *progress, GError **error);
    GDestroyNotify free_subject;
    /* On the main thread: several times a second, if not NULL. */
    void (*progressed)(void *owner, const MgProgress *progress);
    /* On the main thread: once, with `error` NULL on success. The owner gets the subject, and must
     * forget the job. */
    void (*finished)(void *owner, void *subject, const GError *error);
} MgJobType;

/* Takes `subject`. `type` is static. */
MgJob *mg_job_start(const MgJobType *type, void *subject, void *owner);
/* Cancels a job that has not finished. */
void mg_job_drop(MgJob *job);
/* Cancels it too, but its owner still hears how it ends. */
void mg_job_ask_to_stop(MgJob *job);
const MgProgress *mg_job_get_progress(const MgJob *job);

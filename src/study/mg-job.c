#include "study/mg-job.h"

#include "base/mg-parallel.h"

#include <gio/gio.h>

#define PROGRESS_MS 80

struct MgJob {
    const MgJobType *type;
    void *subject;
    void *owner; /* NULL once dropped */
    MgProgress *progress;
    guint ticker;
    GError *error;
};

static void work(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    MgJob *job = data;
    mg_parallel_enter_background();
    g_task_return_boolean(task, job->type->work(job->subject, job->progress, &job->error));
}

static void finish(GObject *source, GAsyncResult *result, void *data)
{
    MgJob *job = data;
    g_clear_handle_id(&job->ticker, g_source_remove);
    if (job->owner != NULL)
        job->type->finished(job->owner, job->subject, job->error);
    else
        job->type->free_subject(job->subject);
    g_clear_error(&job->error);
    mg_progress_free(job->progress);
    g_free(job);
}

static gboolean tick(void *data)
{
    const MgJob *job = data;
    job->type->progressed(job->owner, job->progress);
    return G_SOURCE_CONTINUE;
}

MgJob *mg_job_start(const MgJobType *type, void *subject, void *owner)
{
    g_return_val_if_fail(type != NULL, NULL);
    MgJob *job = g_new(MgJob, 1);
    *job = (MgJob){type, subject, owner, mg_progress_new()};
    if (type->progressed != NULL)
        job->ticker = g_timeout_add(PROGRESS_MS, tick, job);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, work);
    return job;
}

void mg_job_drop(MgJob *job)
{
    g_return_if_fail(job != NULL);
    job->owner = NULL;
    g_clear_handle_id(&job->ticker, g_source_remove);
    mg_progress_cancel(job->progress);
}

void mg_job_ask_to_stop(MgJob *job)
{
    g_return_if_fail(job != NULL);
    mg_progress_cancel(job->progress);
}

const MgProgress *mg_job_get_progress(const MgJob *job)
{
    g_return_val_if_fail(job != NULL, NULL);
    return job->progress;
}

#include "base/mg-pipeline.h"

#include "base/mg-parallel.h"

struct MgPipeline {
    MgFillFunc fill;
    void *data;
    GThread *thread;
    GMutex lock;
    GCond changed;
    size_t n_filled;
    size_t n_taken;
    bool has_ended;
    bool should_stop;
};

/* The slot of the last batch taken is still in use. */
static bool has_room(const MgPipeline *pipeline)
{
    return pipeline->n_filled + 1 < pipeline->n_taken + MG_PIPELINE_DEPTH;
}

/* Called with the lock held, which it releases meanwhile. */
static void fill_next(MgPipeline *pipeline)
{
    const size_t slot = pipeline->n_filled % MG_PIPELINE_DEPTH;
    g_mutex_unlock(&pipeline->lock);
    const bool has_more = pipeline->fill(slot, pipeline->data);
    g_mutex_lock(&pipeline->lock);
    pipeline->n_filled++;
    pipeline->has_ended = !has_more;
    g_cond_signal(&pipeline->changed);
}

static void *run(void *data)
{
    MgPipeline *pipeline = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pipeline->lock);
    while (!pipeline->has_ended && !pipeline->should_stop) {
        if (has_room(pipeline))
            fill_next(pipeline);
        else
            g_cond_wait(&pipeline->changed, &pipeline->lock);
    }
    return NULL;
}

MgPipeline *mg_pipeline_new(MgFillFunc fill, void *data)
{
    MgPipeline *pipeline = g_new0(MgPipeline, 1);
    pipeline->fill = fill;
    pipeline->data = data;
    g_mutex_init(&pipeline->lock);
    g_cond_init(&pipeline->changed);
    if (mg_parallel_get_threads() > 1)
        pipeline->thread = g_thread_new("pipeline", run, pipeline);
    return pipeline;
}

void mg_pipeline_free(MgPipeline *pipeline)
{
    g_mutex_lock(&pipeline->lock);
    pipeline->should_stop = true;
    g_cond_signal(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
    g_clear_pointer(&pipeline->thread, g_thread_join);
    g_cond_clear(&pipeline->changed);
    g_mutex_clear(&pipeline->lock);
    g_free(pipeline);
}

bool mg_pipeline_next(MgPipeline *pipeline, size_t *slot)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pipeline->lock);
    while (pipeline->n_taken == pipeline->n_filled && !pipeline->has_ended) {
        if (pipeline->thread == NULL)
            fill_next(pipeline);
        else
            g_cond_wait(&pipeline->changed, &pipeline->lock);
    }
    if (pipeline->n_taken == pipeline->n_filled)
        return false;
    *slot = pipeline->n_taken++ % MG_PIPELINE_DEPTH;
    g_cond_signal(&pipeline->changed);
    return true;
}

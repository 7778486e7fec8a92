#include "base/mg-pipeline.h"

#include "base/mg-parallel.h"

/* More would only wait for the caller. */
#define MAX_HELPERS (MG_PIPELINE_SLOTS / 2 - 2)

struct MgPipeline {
    MgStages stages;
    void *data;
    size_t n_helpers;
    size_t n_slots;
    GThread *helpers[MAX_HELPERS];

    GMutex lock; /* guards all below */
    GCond changed;
    size_t n_taken;
    size_t n_used;
    bool is_ready[MG_PIPELINE_SLOTS];
    bool is_taking;
    bool has_ended;
};

/* The slot of the last batch used is still the caller's. */
static bool can_take(const MgPipeline *pipeline)
{
    return !pipeline->has_ended && !pipeline->is_taking &&
           pipeline->n_taken + 1 < pipeline->n_used + pipeline->n_slots;
}

/* Called with the lock held, which it releases meanwhile. */
static void work_or_wait(MgPipeline *pipeline)
{
    if (!can_take(pipeline)) {
        g_cond_wait(&pipeline->changed, &pipeline->lock);
        return;
    }
    const size_t slot = pipeline->n_taken % pipeline->n_slots;
    pipeline->is_taking = true;
    g_mutex_unlock(&pipeline->lock);
    const bool is_taken = pipeline->stages.take(slot, pipeline->data);
    g_mutex_lock(&pipeline->lock);
    pipeline->is_taking = false;
    pipeline->n_taken += is_taken;
    pipeline->has_ended |= !is_taken;
    g_cond_broadcast(&pipeline->changed);
    if (!is_taken)
        return;

    g_mutex_unlock(&pipeline->lock);
    pipeline->stages.prepare(slot, pipeline->data);
    g_mutex_lock(&pipeline->lock);
    pipeline->is_ready[slot] = true;
    g_cond_broadcast(&pipeline->changed);
}

static void *help(void *data)
{
    MgPipeline *pipeline = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pipeline->lock);
    while (!pipeline->has_ended)
        work_or_wait(pipeline);
    return NULL;
}

MgPipeline *mg_pipeline_new(MgStages stages, void *data)
{
    MgPipeline *pipeline = g_new(MgPipeline, 1);
    const size_t n_helpers = MIN(mg_parallel_get_threads() - 1, MAX_HELPERS);
    *pipeline = (MgPipeline){stages, data, n_helpers, 2 * n_helpers + 4};
    g_mutex_init(&pipeline->lock);
    g_cond_init(&pipeline->changed);
    return pipeline;
}

void mg_pipeline_free(MgPipeline *pipeline)
{
    g_mutex_lock(&pipeline->lock);
    pipeline->has_ended = true;
    g_cond_broadcast(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
    for (size_t i = 0; i < pipeline->n_helpers; i++)
        g_clear_pointer(&pipeline->helpers[i], g_thread_join);
    g_cond_clear(&pipeline->changed);
    g_mutex_clear(&pipeline->lock);
    g_free(pipeline);
}

bool mg_pipeline_next(MgPipeline *pipeline, size_t *slot)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pipeline->lock);
    *slot = pipeline->n_used % pipeline->n_slots;
    while (!pipeline->is_ready[*slot]) {
        if (pipeline->has_ended && pipeline->n_used == pipeline->n_taken)
            return false;
        work_or_wait(pipeline);
    }
    pipeline->is_ready[*slot] = false;
    pipeline->n_used++;
    /* A stream of one batch is not worth a thread, and the caller can do without any. */
    for (size_t i = 0; pipeline->n_used == 2 && i < pipeline->n_helpers; i++)
        pipeline->helpers[i] = g_thread_try_new("pipeline", help, pipeline, NULL);
    g_cond_broadcast(&pipeline->changed);
    return true;
}

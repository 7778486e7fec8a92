#include "base/mg-parallel.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

#define BACKGROUND_NICENESS 6

/* Shared by reference: a helper that starts after the loop has ended must find it harmlessly
 * exhausted, so that the caller never waits for a busy pool. */
typedef struct {
    MgParallelFunc func;
    void *data;
    size_t count;
    bool is_background;
    atomic_size_t next;
    atomic_uint next_worker;
    GMutex lock;
    GCond finished;
    size_t done;
} Loop;

static atomic_uint chosen_threads;
static _Thread_local bool is_background;

/* On Linux each thread has a niceness of its own. Failing to set it costs only smoothness. */
void mg_parallel_enter_background(void)
{
    if (!is_background)
        setpriority(PRIO_PROCESS, (id_t)gettid(),
                    getpriority(PRIO_PROCESS, (id_t)getpid()) + BACKGROUND_NICENESS);
    is_background = true;
}

uint32_t mg_parallel_get_threads(void)
{
    if (chosen_threads == 0) {
        const char *setting = g_getenv("MARGAY_THREADS");
        guint64 threads = 0;
        if (setting == NULL ||
            !g_ascii_string_to_unsigned(setting, 10, 1, MG_MAX_THREADS, &threads, NULL))
            threads = MIN(g_get_num_processors(), MG_MAX_THREADS);
        chosen_threads = (uint32_t)threads;
    }
    return chosen_threads;
}

void mg_parallel_set_threads(uint32_t threads)
{
    chosen_threads = MIN(threads, MG_MAX_THREADS);
}

static void loop_clear(void *data)
{
    Loop *loop = data;
    g_mutex_clear(&loop->lock);
    g_cond_clear(&loop->finished);
}

static void take_part(Loop *loop)
{
    const uint32_t worker = loop->next_worker++;
    size_t done = 0;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++, done++)
        loop->func(index, worker, loop->data);

    g_mutex_lock(&loop->lock);
    loop->done += done;
    g_cond_signal(&loop->finished);
    g_mutex_unlock(&loop->lock);
}

static void help(void *loop, void *unused)
{
    if (((Loop *)loop)->is_background)
        mg_parallel_enter_background();
    take_part(loop);
    g_atomic_rc_box_release_full(loop, loop_clear);
}

static void *pool_new(void *unused)
{
    /* Idle helpers are kept: a drag starts hundreds of loops a second. */
    g_thread_pool_set_max_unused_threads(MG_MAX_THREADS);
    return g_thread_pool_new(help, NULL, MG_MAX_THREADS, FALSE, NULL);
}

void mg_parallel_for(size_t count, MgParallelFunc func, void *data)
{
    const size_t threads = MIN(mg_parallel_get_threads(), count);
    if (threads <= 1) {
        for (size_t index = 0; index < count; index++)
            func(index, 0, data);
        return;
    }

    static GOnce once = G_ONCE_INIT;
    GThreadPool *pool = g_once(&once, pool_new, NULL);
    Loop *loop = g_atomic_rc_box_new0(Loop);
    loop->func = func;
    loop->data = data;
    loop->count = count;
    loop->is_background = is_background;
    g_mutex_init(&loop->lock);
    g_cond_init(&loop->finished);
    for (size_t i = 1; i < threads; i++)
        g_thread_pool_push(pool, g_atomic_rc_box_acquire(loop), NULL);
    take_part(loop);

    g_mutex_lock(&loop->lock);
    while (loop->done < count)
        g_cond_wait(&loop->finished, &loop->lock);
    g_mutex_unlock(&loop->lock);
    g_atomic_rc_box_release_full(loop, loop_clear);
}

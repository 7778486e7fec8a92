/* Tells ThreadSanitizer of the order that GLib keeps with bare futexes, which it cannot see. The
 * linker sends Margay's calls here (--wrap). Each edge is as narrow as GLib's own promise. */
#include <gio/gio.h>

/* The linter comes without the sanitizers' headers. */
void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

static _Thread_local GDestroyNotify pending_clear;

static void clear_box(void *box)
{
    __tsan_acquire(box);
    if (pending_clear != NULL)
        pending_clear(box);
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
    __tsan_release(box);
    pending_clear = clear;
    __real_g_atomic_rc_box_release_full(box, clear_box);
}

static void run_pooled(void *item, void *function)
{
    __tsan_acquire(item);
    ((GFunc)function)(item, NULL);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc function, void *unused, int most,
     gboolean is_exclusive, GError **error)
{
    return __real_g_thread_pool_new(run_pooled, (void *)function, most, is_exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, void *item, GError **error)
{
    __tsan_release(item);
    return __real_g_thread_pool_push(pool, item, error);
}

static void run_task(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    __tsan_acquire(task);
    ((GTaskThreadFunc)g_object_get_data(G_OBJECT(task), "work"))(task, source, data, cancellable);
    __tsan_release(task);
}

WRAP(void, g_task_run_in_thread, GTask *task, GTaskThreadFunc work)
{
    g_object_set_data(G_OBJECT(task), "work", (void *)work);
    __tsan_release(task);
    __real_g_task_run_in_thread(task, run_task);
}

static void finish_task(GObject *source, GAsyncResult *task, void *data)
{
    __tsan_acquire(task);
    ((GAsyncReadyCallback)g_object_get_data(G_OBJECT(task), "finish"))(source, task, data);
}

WRAP(GTask *, g_task_new, void *source, GCancellable *cancellable, GAsyncReadyCallback finish,
     void *data)
{
    GTask *task = __real_g_task_new(source, cancellable, finish_task, data);
    g_object_set_data(G_OBJECT(task), "finish", (void *)finish);
    return task;
}

typedef struct {
    GOnce *once;
    GThreadFunc function;
    void *argument;
} Once;

static void *run_once(void *data)
{
    const Once *call = data;
    void *result = call->function(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(void *, g_once_impl, GOnce *once, GThreadFunc function, void *argument)
{
    void *result = __real_g_once_impl(once, run_once, &(Once){once, function, argument});
    __tsan_acquire((void *)&once->status);
    return result;
}

#include "import/linux/mg-strace-threads.h"

#include "base/mg-text.h"

void mg_strace_threads_clear(MgStraceThreads *threads)
{
    for (size_t i = 0; i < threads->list.length; i++) {
        MgStraceThread *thread = &threads->list.items[i];
        if (thread->arguments == NULL)
            continue;
        g_string_free(thread->arguments, TRUE);
        g_string_free(thread->result, TRUE);
        g_string_free(thread->data, TRUE);
    }
    g_free(threads->list.items);
    g_free(threads->born.items);
}

MgStraceThread *mg_strace_threads_get(MgStraceThreads *threads, MgThreadId id)
{
    mg_vector_cover(&threads->list, id, (MgStraceThread){.heir = MG_NONE, .call = MG_NONE});
    MgStraceThread *thread = &threads->list.items[id];
    if (thread->arguments == NULL) {
        thread->arguments = g_string_new(NULL);
        thread->result = g_string_new(NULL);
        thread->data = g_string_new(NULL);
    }
    return thread;
}

void mg_strace_threads_set_alive(MgStraceThreads *threads, MgThreadId id, bool is_alive)
{
    MgStraceThread *thread = mg_strace_threads_get(threads, id);
    if (is_alive && !thread->is_alive)
        mg_vector_push(&threads->born, id);
    thread->is_alive = is_alive;
}

MgThreadId mg_strace_threads_find(MgStraceThreads *threads, int64_t tid, MgTime time)
{
    const MgThreadId id = mg_tasks_find(threads->tasks, tid);
    const MgStraceThread *thread = mg_strace_threads_get(threads, id);
    return thread->has_exited && thread->last_end < time ? mg_tasks_add(threads->tasks, tid) : id;
}

/* With -ff, the id ends the file's name, unless the file was compressed or renamed since. */
static int64_t find_tid_in_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    MgSpan rest = mg_span(name);
    int64_t last = MG_NO_TID;
    for (mg_span_cut(&rest, '.'); rest.length > 0;) {
        int64_t tid = 0;
        if (mg_text_parse_integer(mg_span_cut(&rest, '.'), &tid) && tid > 0)
            last = tid;
    }
    return last;
}

/* On standard error, lines carry an id only while strace follows several threads. */
static MgThreadId find_only_thread(MgStraceThreads *threads)
{
    if (threads->latest != MG_NONE && mg_strace_threads_get(threads, threads->latest)->is_alive)
        return threads->latest;
    for (; threads->born.length > 0; threads->born.length--) {
        if (threads->list.items[mg_vector_last(&threads->born)].is_alive)
            return mg_vector_last(&threads->born);
    }
    const int64_t tid = find_tid_in_name(threads->path);
    if (tid != MG_NO_TID)
        return mg_tasks_find(threads->tasks, tid);
    return threads->unnamed = mg_tasks_add(threads->tasks, MG_NO_TID);
}

static MgThreadId find_named_thread(MgStraceThreads *threads, const MgStraceLine *line)
{
    /* An id that no clone has announced is the first thread's, unless that thread is in mid-call.
     */
    if (threads->unnamed != MG_NONE &&
        mg_int_map_get(&threads->tasks->thread_by_tid, (uint64_t)line->tid) == MG_NONE &&
        mg_strace_threads_get(threads, threads->unnamed)->awaits_resumption ==
            (line->sort == MG_STRACE_RESUMED)) {
        mg_tasks_set_tid(threads->tasks, threads->unnamed, line->tid);
        threads->unnamed = MG_NONE;
    }
    return mg_strace_threads_find(threads, line->tid, MG_TIME_MAX);
}

void mg_strace_threads_follow(MgStraceThreads *threads, const MgStraceLine *line)
{
    threads->latest = line->tid < 0 ? find_only_thread(threads) : find_named_thread(threads, line);
    mg_strace_threads_set_alive(threads, threads->latest, true);
}

void mg_strace_threads_learn(MgStraceThreads *threads, MgThreadId caller, MgThreadId id)
{
    MgTasks *tasks = threads->tasks;
    const MgStraceThread *thread = mg_strace_threads_get(threads, caller);
    const MgSpan name = mg_span(mg_builder_get_kind_name(tasks->builder, thread->call));
    const bool is_exec = mg_span_starts_with(name, "execve");
    MgSpan arguments = {thread->arguments->str, thread->arguments->len};
    MgSpan result = {thread->result->str, thread->result->len};
    int64_t value = 0;
    if (!(is_exec || mg_span_starts_with(name, "clone") || mg_span_ends_with(name, "fork")) ||
        !mg_text_parse_integer(mg_span_cut(&result, '<'), &value))
        return;
    if (is_exec && value == 0) {
        mg_span_cut(&arguments, '"');
        const MgSpan path = mg_span_cut(&arguments, '"');
        const char *slash = mg_span_find_last(path, "/");
        if (path.length > 0)
            tasks->threads.items[id].name = mg_builder_intern(
                tasks->builder,
                slash != NULL ? mg_span_between(slash + 1, mg_span_end(path)) : path);
    } else if (!is_exec && value > 0) {
        const MgThreadId child = mg_strace_threads_find(threads, value, thread->start);
        tasks->threads.items[child].creator = id;
        tasks->threads.items[child].is_in_creators_process =
            mg_span_contains(arguments, "CLONE_THREAD");
    }
}

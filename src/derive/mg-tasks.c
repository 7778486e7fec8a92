#include "derive/mg-tasks.h"

/* Creators are followed this far, which also ends a cycle in a damaged trace. */
#define MAX_ANCESTORS 1000

MgTasks *mg_tasks_new(MgBuilder *builder, MgSpan host_name)
{
    MgTasks *tasks = g_new0(MgTasks, 1);
    tasks->builder = builder;
    tasks->host = host_name.length > 0
                      ? mg_builder_ensure_resource(builder, MG_ROOT, host_name, mg_span("host"))
                      : MG_ROOT;
    mg_builder_sort_children(builder, MG_ROOT);
    mg_builder_sort_children(builder, tasks->host);
    return tasks;
}

void mg_tasks_free(MgTasks *tasks)
{
    g_free(tasks->threads.items);
    mg_int_map_clear(&tasks->thread_by_tid);
    g_free(tasks->processes.items);
    mg_int_map_clear(&tasks->process_by_pid);
    g_free(tasks);
}

void mg_tasks_set_tid(MgTasks *tasks, MgThreadId thread, int64_t tid)
{
    tasks->threads.items[thread].tid = tid;
    if (tid != MG_NO_TID)
        mg_int_map_set(&tasks->thread_by_tid, (uint64_t)tid, thread);
}

MgThreadId mg_tasks_add(MgTasks *tasks, int64_t tid)
{
    const MgThreadId thread = (MgThreadId)tasks->threads.length;
    mg_vector_push(&tasks->threads, (MgThread){tid, MG_NO_TID, MG_NONE, MG_NONE, false, MG_NONE});
    mg_tasks_set_tid(tasks, thread, tid);
    return thread;
}

MgThreadId mg_tasks_find(MgTasks *tasks, int64_t tid)
{
    const MgThreadId thread = mg_int_map_get(&tasks->thread_by_tid, (uint64_t)tid);
    return thread != MG_NONE ? thread : mg_tasks_add(tasks, tid);
}

MgResourceId mg_tasks_get_resource(MgTasks *tasks, MgThreadId id)
{
    MgThread *thread = &tasks->threads.items[id];
    if (G_UNLIKELY(thread->resource == MG_NONE))
        thread->resource =
            mg_builder_add_resource(tasks->builder, tasks->host, mg_span(""), mg_span("thread"));
    return thread->resource;
}

MgTaskGroup *mg_tasks_get_process(MgTasks *tasks, int64_t pid)
{
    if (mg_int_map_get(&tasks->process_by_pid, (uint64_t)pid) == MG_NONE) {
        mg_int_map_set(&tasks->process_by_pid, (uint64_t)pid, (uint32_t)tasks->processes.length);
        mg_vector_push(&tasks->processes, (MgTaskGroup){pid, MG_NONE, MG_NONE});
    }
    return &tasks->processes.items[mg_int_map_get(&tasks->process_by_pid, (uint64_t)pid)];
}

MgResourceId mg_tasks_get_process_resource(MgTasks *tasks, int64_t pid)
{
    MgTaskGroup *process = mg_tasks_get_process(tasks, pid);
    if (process->resource == MG_NONE)
        process->resource =
            mg_builder_add_resource(tasks->builder, tasks->host, mg_span(""), mg_span("process"));
    return process->resource;
}

MgResourceId mg_tasks_get_cpu(MgTasks *tasks, int64_t cpu)
{
    const MgResourceId cpus =
        mg_builder_ensure_resource(tasks->builder, tasks->host, mg_span("CPUs"), mg_span(""));
    g_autofree char *name = g_strdup_printf("CPU %" G_GINT64_FORMAT, cpu);
    mg_builder_sort_children(tasks->builder, cpus);
    return mg_builder_ensure_resource(tasks->builder, cpus, mg_span(name), mg_span("cpu"));
}

char *mg_task_dup_label(const char *sort, const char *name, const char *id)
{
    if (*id == '\0')
        return g_strdup(*name != '\0' ? name : sort);
    return *name != '\0' ? g_strdup_printf("%s (%s)", name, id)
                         : g_strdup_printf("%s %s", sort, id);
}

static char *dup_label(const MgTasks *tasks, const char *sort, const MgThread *thread, int64_t id)
{
    for (int i = 0; i < MAX_ANCESTORS && thread->name == MG_NONE && thread->creator != MG_NONE; i++)
        thread = &tasks->threads.items[thread->creator];
    g_autofree char *number =
        id != MG_NO_TID ? g_strdup_printf("%" G_GINT64_FORMAT, id) : g_strdup("");
    return mg_task_dup_label(
        sort, thread->name != MG_NONE ? mg_builder_get_string(tasks->builder, thread->name) : "",
        number);
}

/* The thread whose id is the process's, as far as it is known. */
static const MgThread *find_leader(const MgTasks *tasks, const MgThread *thread)
{
    for (int i = 0; i < MAX_ANCESTORS && thread->pid == MG_NO_TID && thread->is_in_creators_process;
         i++)
        thread = &tasks->threads.items[thread->creator];
    if (thread->pid == MG_NO_TID || thread->pid == thread->tid)
        return thread;
    const MgThreadId leader = mg_int_map_get(&tasks->thread_by_tid, (uint64_t)thread->pid);
    return leader != MG_NONE ? &tasks->threads.items[leader] : thread;
}

static void name_processes(MgTasks *tasks)
{
    for (size_t i = 0; i < tasks->processes.length; i++) {
        const MgTaskGroup *process = &tasks->processes.items[i];
        if (process->resource == MG_NONE)
            continue;
        const MgThreadId leader = mg_int_map_get(&tasks->thread_by_tid, (uint64_t)process->pid);
        const MgThread named = {.name = process->name, .creator = leader};
        g_autofree char *label = dup_label(tasks, "process", &named, process->pid);
        mg_builder_rename_resource(tasks->builder, process->resource, mg_span(label),
                                   mg_span("process"));
        mg_builder_sort_children(tasks->builder, process->resource);
    }
}

void mg_tasks_finish(MgTasks *tasks)
{
    MgBuilder *builder = tasks->builder;
    g_auto(MgIntMap) process_by_pid = {0};
    for (size_t i = 0; i < tasks->threads.length; i++) {
        const MgThread *thread = &tasks->threads.items[i];
        if (thread->resource == MG_NONE)
            continue;
        const MgThread *leader = find_leader(tasks, thread);
        const int64_t pid = leader->pid != MG_NO_TID ? leader->pid : leader->tid;
        MgResourceId process = mg_int_map_get(&process_by_pid, (uint64_t)pid);
        if (mg_int_map_get(&tasks->process_by_pid, (uint64_t)pid) != MG_NONE) {
            process = mg_tasks_get_process_resource(tasks, pid);
        } else if (process == MG_NONE || leader->tid == pid) {
            /* A leader names its own process, so that a reused pid makes a new one. */
            g_autofree char *label = dup_label(tasks, "process", leader, pid);
            process = mg_builder_ensure_resource(builder, tasks->host, mg_span(label),
                                                 mg_span("process"));
            mg_int_map_set(&process_by_pid, (uint64_t)pid, process);
        }
        g_autofree char *label = dup_label(tasks, "thread", thread, thread->tid);
        mg_builder_rename_resource(builder, thread->resource, mg_span(label), mg_span("thread"));
        mg_builder_move_resource(builder, thread->resource, process);
        mg_builder_sort_children(builder, process);
    }
    name_processes(tasks);
}

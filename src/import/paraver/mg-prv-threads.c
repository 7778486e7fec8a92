#include "import/paraver/mg-prv-threads.h"

/* "2(4:1,4:2)": the number of tasks, and the threads and node of each. */
static bool cut_application(MgPrvThreads *threads, MgSpan *text, uint64_t *n_threads)
{
    uint64_t n_tasks = 0;
    if (!mg_prv_cut_number(text, &n_tasks) || !mg_span_take(text, "("))
        return false;
    for (uint32_t i = 0; i < n_tasks; i++) {
        MgPrvTask task = {(uint32_t)threads->first_tasks.length - 1, i + 1, *n_threads};
        if ((i > 0 && !mg_span_take(text, ",")) || !mg_prv_cut_number(text, &task.n_threads) ||
            !mg_prv_cut_field(text, &task.node) || task.n_threads > MG_MAX_RESOURCES)
            return false;
        *n_threads += task.n_threads;
        threads->has_several_threads |= task.n_threads > 1;
        mg_vector_push(&threads->tasks, task);
    }
    mg_vector_push(&threads->first_tasks, (uint32_t)threads->tasks.length);
    return mg_span_take(text, ")");
}

/* A row's label, or else the name that Paraver gives it. */
G_GNUC_PRINTF(4, 5)
static char *dup_name(const MgPrvThreads *threads, MgPrvSubject level, uint64_t number,
                      const char *format, ...)
{
    const char *label = mg_prv_labels_get(threads->labels, level, number);
    va_list arguments;
    va_start(arguments, format);
    char *name = label != NULL ? g_strdup(label) : g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return name;
}

static MgResourceId add_thread(const MgPrvThreads *threads, const MgPrvTask *task, uint64_t number,
                               MgResourceId parent)
{
    g_autofree char *name =
        dup_name(threads, MG_PRV_THREAD, task->first_thread + number - 1, "THREAD %u.%u.%u",
                 task->application + 1, task->number, (unsigned)number);
    return mg_builder_add_resource(threads->builder, parent, mg_span(name), mg_span("thread"));
}

static void add_task(const MgPrvThreads *threads, MgPrvTask *task, MgResourceId parent)
{
    MgBuilder *builder = threads->builder;
    if (threads->first_tasks.length > 2) {
        g_autofree char *name = dup_name(threads, MG_PRV_APPLICATION, task->application, "APPL %u",
                                         task->application + 1);
        parent = mg_builder_ensure_resource(builder, parent, mg_span(name), mg_span("application"));
    }
    if (task->node > 0) {
        g_autofree char *name =
            dup_name(threads, MG_PRV_NODE, task->node - 1, "NODE %u", (unsigned)task->node);
        parent = mg_builder_ensure_resource(builder, parent, mg_span(name), mg_span("host"));
    }
    if (!threads->has_several_threads) {
        task->resource = add_thread(threads, task, 1, parent);
        return;
    }
    g_autofree char *name = dup_name(threads, MG_PRV_TASK, (uint64_t)(task - threads->tasks.items),
                                     "TASK %u.%u", task->application + 1, task->number);
    task->resource = mg_builder_add_resource(builder, parent, mg_span(name), mg_span("process"));
    mg_builder_sort_children(builder, task->resource);
}

bool mg_prv_threads_declare(MgPrvThreads *threads, MgSpan text, MgResourceId root)
{
    g_return_val_if_fail(threads != NULL && threads->tasks.length == 0, false);
    uint64_t n_nodes = 0;
    uint64_t n_applications = 0;
    uint64_t n_threads = 0;
    if (!mg_prv_cut_number(&text, &n_nodes))
        return false;
    if (mg_span_take(&text, "("))
        mg_span_cut(&text, ')'); /* the CPUs of each node */
    if (!mg_prv_cut_field(&text, &n_applications))
        return false;
    mg_vector_push(&threads->first_tasks, 0);
    for (uint64_t i = 0; i < n_applications; i++) {
        /* The format has ",communicators:" between applications, and Extrae writes only ",". */
        MgSpan ahead = text;
        if (mg_span_take(&ahead, ",") && mg_prv_cut_number(&ahead, &(uint64_t){0}) &&
            mg_span_starts_with(ahead, ":"))
            text = ahead;
        if (!(mg_span_take(&text, ":") || mg_span_take(&text, ",")) ||
            !cut_application(threads, &text, &n_threads))
            return false;
    }
    for (size_t i = 0; i < threads->tasks.length; i++) {
        MgPrvTask *task = &threads->tasks.items[i];
        task->node = n_nodes > 0 ? task->node : 0;
        add_task(threads, task, root);
    }
    return n_threads > 0;
}

/* Threads are made on first use, since a header of a few bytes can declare millions. */
uint32_t mg_prv_threads_find(MgPrvThreads *threads, const uint64_t ids[3])
{
    if (ids[0] - 1 >= threads->first_tasks.length - 1)
        return MG_NONE;
    const uint32_t *first = &threads->first_tasks.items[ids[0] - 1];
    if (ids[1] - 1 >= first[1] - first[0])
        return MG_NONE;
    const MgPrvTask *task = &threads->tasks.items[first[0] + ids[1] - 1];
    if (ids[2] - 1 >= task->n_threads)
        return MG_NONE;
    const uint64_t number = task->first_thread + ids[2] - 1;
    uint32_t item = mg_int_map_get(&threads->item_by_number, number);
    if (G_UNLIKELY(item == MG_NONE)) {
        const MgResourceId resource = threads->has_several_threads
                                          ? add_thread(threads, task, ids[2], task->resource)
                                          : task->resource;
        item = (uint32_t)threads->items.length;
        mg_vector_push(&threads->items, (MgPrvThread){resource, task->resource, task->application});
        mg_int_map_set(&threads->item_by_number, number, item);
    }
    return item;
}

void mg_prv_threads_clear(MgPrvThreads *threads)
{
    for (size_t i = 0; i < threads->items.length; i++) {
        const MgPrvThread *thread = &threads->items.items[i];
        g_free(thread->states.items);
        g_free(thread->marks.items);
        g_free(thread->calls.items);
        g_free(thread->counters.items);
    }
    g_free(threads->items.items);
    g_free(threads->tasks.items);
    g_free(threads->first_tasks.items);
    mg_int_map_clear(&threads->item_by_number);
}

#include "import/trace-event/mg-json-threads.h"

#include "derive/mg-tasks.h"
#include "trace/mg-path.h"

void mg_json_threads_clear(MgJsonThreads *threads)
{
    g_free(threads->tasks.items);
    mg_int_map_clear(&threads->by_ids);
    mg_int_map_clear(&threads->by_tid);
}

static uint32_t find_task(MgJsonThreads *threads, uint32_t process, MgStringId id)
{
    uint32_t task = mg_int_map_get(&threads->by_ids, mg_pair_key(process, id));
    if (task == MG_NONE) {
        task = (uint32_t)threads->tasks.length;
        mg_vector_push(&threads->tasks, (MgJsonTask){id, MG_NONE, MG_NONE, process, MG_NONE});
        mg_int_map_set(&threads->by_ids, mg_pair_key(process, id), task);
        if (process != MG_NONE)
            mg_int_map_set(&threads->by_tid, id, task);
    }
    return task;
}

uint32_t mg_json_threads_find_process(MgJsonThreads *threads, MgStringId pid)
{
    return find_task(threads, MG_NONE, pid);
}

uint32_t mg_json_threads_find(MgJsonThreads *threads, uint32_t process, MgStringId tid)
{
    if (process != MG_NONE)
        return find_task(threads, process, tid);
    const uint32_t known = mg_int_map_get(&threads->by_tid, tid);
    return known != MG_NONE ? known
                            : find_task(threads,
                                        find_task(threads, MG_NONE,
                                                  mg_builder_intern(threads->builder, mg_span(""))),
                                        tid);
}

MgResourceId mg_json_threads_get_resource(MgJsonThreads *threads, uint32_t index)
{
    MgJsonTask *task = &threads->tasks.items[index];
    if (task->resource == MG_NONE) {
        const MgResourceId parent = task->process != MG_NONE
                                        ? mg_json_threads_get_resource(threads, task->process)
                                        : threads->root;
        task->resource =
            mg_builder_add_resource(threads->builder, parent, mg_span(""), mg_span(""));
        mg_builder_sort_children(threads->builder, parent);
    }
    return task->resource;
}

void mg_json_threads_set_path(MgJsonThreads *threads, uint32_t index, MgSpan path)
{
    MgJsonTask *task = &threads->tasks.items[index];
    if (task->resource != MG_NONE)
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    task->has_path = true;
    task->resource = threads->root;
    while (mg_path_next(&path, name))
        task->resource = mg_builder_ensure_resource(threads->builder, task->resource,
                                                    (MgSpan){name->str, name->len}, mg_span(""));
}

/* PyTorch labels its process "CPU", which tells nothing unless a device was traced too. */
static bool has_telling_labels(const MgJsonThreads *threads)
{
    for (size_t i = 0; i < threads->tasks.length; i++) {
        const MgJsonTask *task = &threads->tasks.items[i];
        if (task->resource != MG_NONE && task->labels != MG_NONE &&
            !g_str_equal(mg_builder_get_string(threads->builder, task->labels), "CPU"))
            return true;
    }
    return false;
}

void mg_json_threads_finish(MgJsonThreads *threads)
{
    const bool shows_labels = has_telling_labels(threads);
    for (size_t i = 0; i < threads->tasks.length; i++) {
        const MgJsonTask *task = &threads->tasks.items[i];
        if (task->resource == MG_NONE || task->has_path)
            continue;
        const char *sort = task->process != MG_NONE ? "thread" : "process";
        const char *id = mg_builder_get_string(threads->builder, task->id);
        const char *name =
            task->name != MG_NONE ? mg_builder_get_string(threads->builder, task->name) : "";
        g_autofree char *labelled =
            shows_labels && task->labels != MG_NONE
                ? g_strconcat(name, *name != '\0' ? ": " : "",
                              mg_builder_get_string(threads->builder, task->labels), NULL)
                : NULL;
        name = labelled != NULL ? labelled : name;
        /* An id in words is a name already, and uftrace puts the id in the name. */
        const bool is_id_a_name = *name == '\0' && g_ascii_isalpha(*id);
        g_autofree char *bracketed = g_strdup_printf("[%s] ", id);
        name += g_str_has_prefix(name, bracketed) ? strlen(bracketed) : 0;
        g_autofree char *label = is_id_a_name ? g_strdup(id) : mg_task_dup_label(sort, name, id);
        mg_builder_rename_resource(threads->builder, task->resource, mg_span(label), mg_span(sort));
    }
}

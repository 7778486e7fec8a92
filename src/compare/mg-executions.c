#include "compare/mg-executions.h"

static void executions_clear(void *data)
{
    MgExecutions *executions = data;
    for (uint32_t run = 0; run < executions->n_runs; run++) {
        g_clear_pointer(&executions->runs[run].trace, mg_trace_unref);
        g_free(executions->runs[run].name);
    }
    mg_strings_clear(&executions->resources);
    g_free(executions->sides);
    g_clear_pointer(&executions->former_names, g_hash_table_unref);
    g_free(executions->runs);
    g_free((char *)executions->definition.pattern);
    g_free((char *)executions->definition.end_pattern);
    g_free(executions->paths_by_name);
    mg_strings_clear(&executions->names);
    g_free(executions->paths.items);
    g_free(executions->list.items);
    g_free(executions->costs.items);
}

MgExecutions *mg_executions_ref(MgExecutions *executions)
{
    return g_atomic_rc_box_acquire(executions);
}

void mg_executions_unref(MgExecutions *executions)
{
    g_atomic_rc_box_release_full(executions, executions_clear);
}

const char **mg_executions_dup_names(const MgExecutions *executions, MgPathId path)
{
    const MgCallPath *paths = executions->paths.items;
    const char **names = g_new0(const char *, paths[path].depth + 1);
    for (; path != MG_ROOT_PATH; path = paths[path].parent)
        names[paths[path].depth - 1] = mg_executions_get_name(executions, path);
    return names;
}

MgPathId mg_executions_find_path(const MgExecutions *executions, const char *const *names)
{
    MgPathId found = MG_ROOT_PATH;
    for (MgPathId path = 1; path < executions->paths.length && *names != NULL; path++) {
        if (executions->paths.items[path].parent == found &&
            strcmp(mg_executions_get_name(executions, path), *names) == 0) {
            found = path;
            names++;
        }
    }
    return found;
}

const char *mg_executions_get_former_name(const MgExecutions *executions, const char *function)
{
    return executions->former_names != NULL
               ? g_hash_table_lookup(executions->former_names, function)
               : NULL;
}

char *mg_execution_dup_resource(const MgExecutions *executions, const MgExecution *execution)
{
    const MgTrace *trace = executions->runs[execution->run].trace;
    return trace != NULL ? mg_trace_dup_path(trace, execution->resource)
                         : g_strdup(mg_strings_get(&executions->resources, execution->resource));
}

#include "compare/mg-merge.h"

#include "compare/mg-tally.h"

static void copy_into(MgTally *tally, const MgExecutions *from, const char *const *names,
                      bool keeps_traces)
{
    const uint32_t first_run = mg_tally_copy_runs(tally, from, keeps_traces);
    const uint32_t n_names = mg_strings_count(&from->names);
    g_autofree MgStringId *ids = g_new0(MgStringId, n_names);
    for (MgStringId name = 1; name < n_names; name++)
        ids[name] = mg_tally_get_name(tally, names != NULL && names[name] != NULL
                                                 ? names[name]
                                                 : mg_strings_get(&from->names, name));
    g_autofree MgPathId *mapped = g_new0(MgPathId, from->paths.length);
    for (MgPathId path = 1; path < from->paths.length; path++)
        mapped[path] = mg_tally_get_path(tally, mapped[from->paths.items[path].parent],
                                         ids[from->paths.items[path].name]);
    for (size_t i = 0; i < from->list.length; i++) {
        const MgExecution *execution = &from->list.items[i];
        const MgPathCost *first = from->costs.items + execution->first_cost;
        for (const MgPathCost *cost = first; cost < first + execution->n_costs; cost++) {
            MgPathCost *copy = mg_tally_get_cost(tally, mapped[cost->path]);
            copy->self += cost->self;
            copy->n_calls += cost->n_calls;
        }
        mg_tally_end_as(tally, from, execution, first_run);
    }
}

MgExecutions *mg_executions_detach(const MgExecutions *executions)
{
    g_return_val_if_fail(executions != NULL, NULL);
    g_auto(MgTally) tally = {0};
    mg_tally_init(&tally, &executions->definition);
    copy_into(&tally, executions, NULL, false);
    /* Each run numbers these in its own way. */
    for (size_t i = 0; i < tally.executions->list.length; i++)
        tally.executions->list.items[i].cluster = tally.executions->list.items[i].pattern = -1;
    return mg_tally_steal(&tally);
}

MgExecutions *mg_executions_join(MgExecutions *const *parts, const char *const *names,
                                 uint32_t n_parts)
{
    uint32_t first = 0;
    while (first < n_parts && parts[first] == NULL)
        first++;
    g_return_val_if_fail(first < n_parts, NULL);
    g_auto(MgTally) tally = {0};
    mg_tally_init(&tally, &parts[first]->definition);
    for (uint32_t run = 0; run < n_parts; run++) {
        if (parts[run] != NULL) {
            copy_into(&tally, parts[run], NULL, false);
            continue;
        }
        mg_tally_add_run(&tally);
        tally.executions->runs[run] = parts[first]->runs[0];
        tally.executions->runs[run].name = g_strdup(names[run]);
    }
    return mg_tally_steal(&tally);
}

MgExecutions *mg_executions_rename(const MgExecutions *executions, const char *const *names)
{
    g_return_val_if_fail(executions != NULL && names != NULL, NULL);
    g_auto(MgTally) tally = {0};
    mg_tally_init(&tally, &executions->definition);
    mg_tally_copy_choices(&tally, executions);
    copy_into(&tally, executions, names, true);
    return mg_tally_steal(&tally);
}

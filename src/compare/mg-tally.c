#include "compare/mg-tally.h"

#include "derive/mg-kind-names.h"

#include <stdlib.h>

void mg_tally_init(MgTally *tally, const MgDefinition *definition)
{
    *tally = (MgTally){g_atomic_rc_box_new0(MgExecutions)};
    tally->executions->definition = (MgDefinition){definition->sort, g_strdup(definition->pattern),
                                                   g_strdup(definition->end_pattern)};
    const MgStringId name = mg_strings_intern(&tally->executions->names, mg_span(""));
    mg_vector_push(&tally->executions->paths, (MgCallPath){MG_NONE, name, 0});
    mg_vector_reserve(&tally->executions->costs, 1);
}

uint32_t mg_tally_add_run(MgTally *tally)
{
    MgExecutions *executions = tally->executions;
    executions->runs = g_renew(MgRunFacts, executions->runs, executions->n_runs + 1);
    executions->runs[executions->n_runs] = (MgRunFacts){0};
    return executions->n_runs++;
}

void mg_tally_clear(MgTally *tally)
{
    g_clear_pointer(&tally->executions, mg_executions_unref);
    mg_strings_clear(&tally->common_names);
    g_free(tally->spellings.items);
    mg_int_map_clear(&tally->children);
    g_free(tally->cost_places.items);
}

static int compare_names(const void *a, const void *b, void *executions)
{
    return strcmp(mg_executions_get_name(executions, *(const MgPathId *)a),
                  mg_executions_get_name(executions, *(const MgPathId *)b));
}

MgExecutions *mg_tally_steal(MgTally *tally)
{
    MgExecutions *executions = g_steal_pointer(&tally->executions);
    executions->paths_by_name = g_new(MgPathId, executions->paths.length);
    for (MgPathId path = 0; path < executions->paths.length; path++)
        executions->paths_by_name[path] = path;
    qsort_r(executions->paths_by_name, executions->paths.length, sizeof(MgPathId), compare_names,
            executions);
    return executions;
}

MgStringId mg_tally_get_name(MgTally *tally, const char *function)
{
    g_autofree char *common = mg_kind_dup_common_name(function);
    const MgStringId id = mg_strings_intern(&tally->common_names, mg_span(common));
    mg_vector_cover(&tally->spellings, id,
                    mg_strings_intern(&tally->executions->names, mg_span(function)));
    return tally->spellings.items[id];
}

MgPathId mg_tally_get_path(MgTally *tally, MgPathId parent, MgStringId name)
{
    MgExecutions *executions = tally->executions;
    MgPathId path = mg_int_map_get(&tally->children, mg_pair_key(parent, name));
    if (path == MG_NONE) {
        const uint32_t depth = executions->paths.items[parent].depth + 1;
        path = (MgPathId)executions->paths.length;
        mg_int_map_set(&tally->children, mg_pair_key(parent, name), path);
        mg_vector_push(&executions->paths, (MgCallPath){parent, name, depth});
    }
    return path;
}

static bool has_cost(const MgTally *tally, MgPathId path)
{
    const size_t place = tally->cost_places.items[path];
    return place >= tally->first_cost && place < tally->executions->costs.length &&
           tally->executions->costs.items[place].path == path;
}

MgPathCost *mg_tally_get_cost(MgTally *tally, MgPathId path)
{
    MgExecutions *executions = tally->executions;
    mg_vector_cover(&tally->cost_places, path, SIZE_MAX);
    for (MgPathId above = path; above != MG_NONE && !has_cost(tally, above);
         above = executions->paths.items[above].parent) {
        tally->cost_places.items[above] = executions->costs.length;
        mg_vector_push(&executions->costs, (MgPathCost){above});
    }
    return &executions->costs.items[tally->cost_places.items[path]];
}

static int compare_costs(const void *a, const void *b)
{
    return ((const MgPathCost *)a)->path < ((const MgPathCost *)b)->path ? -1 : 1;
}

double mg_tally_end(MgTally *tally, MgExecution execution)
{
    MgExecutions *executions = tally->executions;
    mg_tally_get_cost(tally, MG_ROOT_PATH)->n_calls = 1;
    execution.anomaly = execution.score = execution.cluster = execution.pattern = execution.phase =
        -1;
    execution.first_cost = tally->first_cost;
    execution.n_costs = (uint32_t)(executions->costs.length - tally->first_cost);
    MgPathCost *costs = executions->costs.items + execution.first_cost;
    qsort(costs, execution.n_costs, sizeof *costs, compare_costs);
    for (uint32_t i = 0; i < execution.n_costs; i++)
        tally->cost_places.items[costs[i].path] = execution.first_cost + i;
    for (uint32_t i = execution.n_costs; i-- > 0;) {
        costs[i].total += costs[i].self;
        if (i > 0)
            executions->costs
                .items[tally->cost_places.items[executions->paths.items[costs[i].path].parent]]
                .total += costs[i].total;
    }
    mg_vector_push(&executions->list, execution);
    tally->first_cost = executions->costs.length;
    return costs[0].total;
}

uint32_t mg_tally_copy_runs(MgTally *tally, const MgExecutions *from, bool keeps_traces)
{
    const uint32_t first = tally->executions->n_runs;
    for (uint32_t run = 0; run < from->n_runs; run++) {
        MgRunFacts facts = from->runs[run];
        facts.trace = keeps_traces && facts.trace != NULL ? mg_trace_ref(facts.trace) : NULL;
        facts.name = facts.trace == NULL ? g_strdup(mg_executions_get_run_name(from, run)) : NULL;
        const uint32_t added = mg_tally_add_run(tally);
        tally->executions->runs[added] = facts;
    }
    return first;
}

void mg_tally_copy_choices(MgTally *tally, const MgExecutions *from)
{
    tally->executions->sides = g_strdup(from->sides);
    tally->executions->former_names =
        from->former_names != NULL ? g_hash_table_ref(from->former_names) : NULL;
}

void mg_tally_end_as(MgTally *tally, const MgExecutions *from, const MgExecution *execution,
                     uint32_t first_run)
{
    MgExecutions *executions = tally->executions;
    mg_tally_end(tally, *execution);
    MgExecution *copy = &mg_vector_last(&executions->list);
    const MgExecution ended = *copy;
    *copy = *execution;
    copy->run += first_run;
    copy->first_cost = ended.first_cost;
    copy->n_costs = ended.n_costs;
    if (executions->runs[copy->run].trace == NULL) {
        g_autofree char *path = mg_execution_dup_resource(from, execution);
        copy->resource = mg_strings_intern(&executions->resources, mg_span(path));
    }
}

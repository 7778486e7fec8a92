#include "compare/mg-reshape.h"

#include "compare/mg-tally.h"

/* Each path gets an inverted one of its own, so without a limit the cost is the depth squared. */
#define MAX_INVERTED_FRAMES 512
#define FURTHER_CALLERS "[further callers]"

static bool repeats_caller(const MgExecutions *executions, MgPathId path)
{
    const MgCallPath *paths = executions->paths.items;
    return paths[path].depth > 1 && paths[paths[path].parent].name == paths[path].name;
}

static MgPathId descend(MgTally *tally, const MgExecutions *from, MgPathId parent, MgPathId path)
{
    const MgSpan name = mg_strings_get_span(&from->names, from->paths.items[path].name);
    return mg_tally_get_path(tally, parent, mg_strings_intern(&tally->executions->names, name));
}

/* `callers` has for each path the next one up that counts as a frame. */
static MgPathId invert(MgTally *tally, const MgExecutions *from, const MgPathId *callers,
                       MgPathId path)
{
    MgPathId inverted = MG_ROOT_PATH;
    for (uint32_t n_frames = 0; path != MG_ROOT_PATH; path = callers[path], n_frames++) {
        if (n_frames == MAX_INVERTED_FRAMES)
            return mg_tally_get_path(
                tally, inverted,
                mg_strings_intern(&tally->executions->names, mg_span(FURTHER_CALLERS)));
        inverted = descend(tally, from, inverted, path);
    }
    return inverted;
}

static MgPathId *map_paths(MgTally *tally, const MgExecutions *from, bool folds_recursion,
                           bool inverts)
{
    MgPathId *mapped = g_new0(MgPathId, from->paths.length);
    g_autofree MgPathId *callers = g_new0(MgPathId, from->paths.length);
    for (MgPathId path = 1; path < from->paths.length; path++) {
        const MgPathId parent = from->paths.items[path].parent;
        const bool is_folded = folds_recursion && repeats_caller(from, path);
        callers[path] = is_folded ? callers[parent] : parent;
        mapped[path] = is_folded ? mapped[parent]
                       : inverts ? invert(tally, from, callers, path)
                                 : descend(tally, from, mapped[parent], path);
    }
    return mapped;
}

MgExecutions *mg_executions_reshape(const MgExecutions *executions, bool folds_recursion,
                                    bool inverts)
{
    g_auto(MgTally) tally = {0};
    mg_tally_init(&tally, &executions->definition);
    MgExecutions *result = tally.executions;
    result->is_inverted = inverts;
    mg_tally_copy_runs(&tally, executions, true);
    mg_tally_copy_choices(&tally, executions);
    g_autofree MgPathId *mapped = map_paths(&tally, executions, folds_recursion, inverts);
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgExecution *execution = &executions->list.items[i];
        const MgPathCost *first = executions->costs.items + execution->first_cost;
        for (const MgPathCost *cost = first; cost < first + execution->n_costs; cost++) {
            mg_tally_get_cost(&tally, mapped[cost->path])->self += cost->self;
            /* Inverted, a frame counts the calls of the innermost function that came that way. */
            for (MgPathId path = mapped[cost->path]; path != MG_ROOT_PATH;
                 path = inverts ? result->paths.items[path].parent : MG_ROOT_PATH)
                mg_tally_get_cost(&tally, path)->n_calls += cost->n_calls;
        }
        mg_tally_end_as(&tally, executions, execution, 0);
    }
    return mg_tally_steal(&tally);
}

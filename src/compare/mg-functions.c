#include "compare/mg-functions.h"

#include <math.h>
#include <stdlib.h>

/* Under recursion a function is on a path several times, and its total counts only at the first.
 * This walks the tree once, and keeps count of each row's paths that are open. */
static void mark_outermost(const MgExecutions *executions, MgPathShare *shares)
{
    const MgCallPath *paths = executions->paths.items;
    const size_t n_paths = executions->paths.length;
    g_autofree MgPathId *children = g_new0(MgPathId, n_paths);
    g_autofree MgPathId *siblings = g_new0(MgPathId, n_paths);
    g_autofree uint32_t *n_open = g_new0(uint32_t, mg_strings_count(&executions->names));
    for (MgPathId path = 1; path < n_paths; path++) {
        siblings[path] = children[paths[path].parent];
        children[paths[path].parent] = path;
    }
    for (MgPathId path = MG_ROOT_PATH; path != MG_NONE;) {
        const MgPathId child = children[path];
        if (child != MG_ROOT_PATH) {
            children[path] = siblings[child];
            if (shares[child].row != MG_NONE)
                shares[child].adds_total = n_open[shares[child].row]++ == 0;
            path = child;
            continue;
        }
        if (path != MG_ROOT_PATH && shares[path].row != MG_NONE)
            n_open[shares[path].row]--;
        path = paths[path].parent;
    }
}

static uint32_t find_row(const MgExecutions *executions, MgFunctionSet set, MgStringId function,
                         MgPathId path)
{
    const MgCallPath *own = &executions->paths.items[path];
    if (set == MG_EVERY_FUNCTION)
        return own->name != 0 ? own->name : MG_NONE;
    const MgStringId above = executions->paths.items[own->parent].name;
    if (own->depth < 2 || above == 0 || own->name == 0)
        return MG_NONE;
    /* In an inverted tree, the frame above is the callee. */
    if ((set == MG_CALLERS) != executions->is_inverted)
        return own->name == function ? above : MG_NONE;
    return above == function ? own->name : MG_NONE;
}

static MgPathShare *dup_shares(const MgExecutions *executions, MgFunctionSet set,
                               MgStringId function)
{
    MgPathShare *shares = g_new(MgPathShare, executions->paths.length + 1);
    shares[MG_ROOT_PATH] = (MgPathShare){0, true, true};
    for (MgPathId path = 1; path < executions->paths.length; path++) {
        const uint32_t innermost = set == MG_EVERY_FUNCTION ? 1 : 2;
        shares[path] = (MgPathShare){find_row(executions, set, function, path),
                                     .adds_self = !executions->is_inverted ||
                                                  executions->paths.items[path].depth == innermost,
                                     .self_is_total = executions->is_inverted};
    }
    mark_outermost(executions, shares);
    return shares;
}

static int compare_functions(const void *first, const void *second, void *data)
{
    const MgFunctions *functions = data;
    const MgStringId a = *(const MgStringId *)first;
    const MgStringId b = *(const MgStringId *)second;
    const MgCost costs[] = {mg_functions_get_cost(functions), MG_COST_TOTAL};
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        const double ours =
            fabs(mg_mean_pair_get_change(mg_functions_get_pair(functions, a), costs[i]));
        const double theirs =
            fabs(mg_mean_pair_get_change(mg_functions_get_pair(functions, b), costs[i]));
        if (ours != theirs)
            return ours > theirs ? -1 : 1;
    }
    return a < b ? -1 : 1;
}

MgFunctions *mg_functions_new(const MgGroups *groups, MgFunctionSet set, const char *function)
{
    g_return_val_if_fail(groups != NULL, NULL);
    MgFunctions *functions = g_new0(MgFunctions, 1);
    MgExecutions *executions = functions->executions = mg_executions_ref(groups->executions);
    const uint32_t n_names = mg_strings_count(&executions->names);
    g_autofree MgPathShare *shares = dup_shares(
        executions, set,
        function != NULL ? mg_strings_find(&executions->names, mg_span(function)) : MG_NONE);
    functions->set = set;
    functions->has_both = groups->counts[MG_GROUP_A] > 0 && groups->counts[MG_GROUP_B] > 0;
    functions->noise = mg_noise_measure(groups, shares, n_names, functions->means);
    mg_vector_reserve(&functions->ranking, n_names);
    for (MgStringId name = 1; name < n_names; name++) {
        if (functions->means[MG_GROUP_A][name].is_present ||
            functions->means[MG_GROUP_B][name].is_present)
            mg_vector_push(&functions->ranking, name);
    }
    qsort_r(functions->ranking.items, functions->ranking.length, sizeof(MgStringId),
            compare_functions, functions);
    return functions;
}

void mg_functions_free(MgFunctions *functions)
{
    mg_executions_unref(functions->executions);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++)
        g_free(functions->means[group]);
    g_free(functions->ranking.items);
    g_free(functions);
}

static bool has_grown(const MgFunctions *functions, MgStringId name, MgCost cost, double allowed)
{
    const MgMeanPair pair = mg_functions_get_pair(functions, name);
    if (mg_mean_pair_get_change(pair, cost) <= allowed)
        return false;
    const MgCertainty certainty = mg_noise_judge(&functions->noise, pair, cost);
    return certainty == MG_BEYOND_NOISE ||
           (certainty == MG_NOISE_UNKNOWN && !functions->noise.is_by_run);
}

MgStringId mg_functions_find_regression(const MgFunctions *functions, double share, MgCost *cost)
{
    g_return_val_if_fail(functions != NULL && functions->set == MG_EVERY_FUNCTION, MG_NONE);
    const double allowed = share * functions->means[MG_GROUP_A][0].means[MG_COST_TOTAL];
    const MgPathMean *b = functions->means[MG_GROUP_B];
    MgStringId innermost = MG_NONE;
    for (size_t i = 0; i < functions->ranking.length; i++) {
        const MgStringId name = functions->ranking.items[i];
        *cost = MG_COST_SELF;
        if (has_grown(functions, name, MG_COST_SELF, allowed))
            return name;
        if (has_grown(functions, name, MG_COST_TOTAL, allowed) &&
            (innermost == MG_NONE ||
             b[name].means[MG_COST_TOTAL] < b[innermost].means[MG_COST_TOTAL]))
            innermost = name;
    }
    *cost = MG_COST_TOTAL;
    return innermost == MG_NONE && has_grown(functions, 0, MG_COST_TOTAL, allowed) ? 0 : innermost;
}

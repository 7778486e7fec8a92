#include "compare/mg-difference.h"

#include <math.h>
#include <stdlib.h>

MgCertainty mg_difference_judge(const MgDifference *difference, MgPathId path, MgCost cost)
{
    return mg_noise_judge(&difference->noise, mg_difference_get_pair(difference, path), cost);
}

static int compare_paths(const void *first, const void *second, void *difference)
{
    const MgPathId a = *(const MgPathId *)first;
    const MgPathId b = *(const MgPathId *)second;
    const double ours = fabs(mg_difference_get_change(difference, a, MG_COST_SELF));
    const double theirs = fabs(mg_difference_get_change(difference, b, MG_COST_SELF));
    return ours != theirs ? (ours > theirs ? -1 : 1) : a < b ? -1 : 1;
}

static void rank_paths(MgDifference *difference)
{
    mg_vector_reserve(&difference->ranking, difference->executions->paths.length);
    for (MgPathId path = 1; path < difference->executions->paths.length; path++) {
        if (!difference->means[MG_GROUP_A][path].is_present &&
            !difference->means[MG_GROUP_B][path].is_present)
            continue;
        mg_vector_push(&difference->ranking, path);
        difference->max_depth =
            MAX(difference->max_depth, difference->executions->paths.items[path].depth);
    }
    qsort_r(difference->ranking.items, difference->ranking.length, sizeof(MgPathId), compare_paths,
            difference);
}

/* Siblings are in order of name, so that they stay put while a group changes. */
static void place_paths(MgDifference *difference)
{
    const MgExecutions *executions = difference->executions;
    const MgCallPath *paths = executions->paths.items;
    MgPathPlace *places = difference->places = g_new0(MgPathPlace, executions->paths.length);
    for (MgPathId path = (MgPathId)executions->paths.length; path-- > 0;) {
        places[path].width += MAX(difference->means[MG_GROUP_A][path].means[MG_COST_SELF],
                                  difference->means[MG_GROUP_B][path].means[MG_COST_SELF]);
        if (path != MG_ROOT_PATH)
            places[paths[path].parent].width += places[path].width;
    }
    const double whole = places[MG_ROOT_PATH].width > 0 ? places[MG_ROOT_PATH].width : 1;
    places[MG_ROOT_PATH].width = 1;
    g_autofree double *taken = g_new0(double, executions->paths.length);
    for (size_t i = 0; i < executions->paths.length; i++) {
        const MgPathId path = executions->paths_by_name[i];
        if (path == MG_ROOT_PATH)
            continue;
        places[path] = (MgPathPlace){taken[paths[path].parent], places[path].width / whole};
        taken[paths[path].parent] += places[path].width;
    }
    for (MgPathId path = 1; path < executions->paths.length; path++)
        places[path].offset += places[paths[path].parent].offset;
}

MgDifference *mg_difference_new(const MgGroups *groups)
{
    MgDifference *difference = g_atomic_rc_box_new0(MgDifference);
    MgExecutions *executions = difference->executions = mg_executions_ref(groups->executions);
    memcpy(difference->counts, groups->counts, sizeof difference->counts);
    difference->noise = mg_noise_measure(groups, NULL, executions->paths.length, difference->means);
    rank_paths(difference);
    place_paths(difference);
    return difference;
}

static void difference_clear(void *data)
{
    MgDifference *difference = data;
    mg_executions_unref(difference->executions);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++)
        g_free(difference->means[group]);
    g_free(difference->places);
    g_free(difference->ranking.items);
}

MgDifference *mg_difference_ref(MgDifference *difference)
{
    return g_atomic_rc_box_acquire(difference);
}

void mg_difference_unref(MgDifference *difference)
{
    g_atomic_rc_box_release_full(difference, difference_clear);
}

MgPathId mg_difference_find_regression(const MgDifference *difference, double share)
{
    const MgCallPath *paths = difference->executions->paths.items;
    const double allowed = share * difference->means[MG_GROUP_A][MG_ROOT_PATH].means[MG_COST_TOTAL];
    g_autofree bool *holds_one = g_new0(bool, difference->executions->paths.length);
    MgPathId worst = MG_NONE;
    double most = allowed;
    for (MgPathId path = (MgPathId)difference->executions->paths.length; path-- > 0;) {
        const double change = mg_difference_get_change(difference, path, MG_COST_TOTAL);
        const bool has_grown =
            change > allowed &&
            mg_difference_judge(difference, path, MG_COST_TOTAL) != MG_WITHIN_NOISE;
        if (has_grown && !holds_one[path] && change > most) {
            worst = path;
            most = change;
        }
        if (path != MG_ROOT_PATH)
            holds_one[paths[path].parent] |= has_grown || holds_one[path];
    }
    return worst;
}

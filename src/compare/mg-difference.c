#include "compare/mg-difference.h"

#include <math.h>
#include <stdlib.h>

/* Standard errors. Noise passes it on about one path in 400. */
#define NOISE_BOUND 3

/* Returns the size of the group. */
static size_t average(MgPathMean *means, const MgExecutions *executions, const bool *members)
{
    size_t count = 0;
    const MgRunFacts *run = executions->runs;
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgExecution *execution = &executions->list.items[i];
        if (!members[i])
            continue;
        count++;
        run = &executions->runs[execution->run];
        const MgPathCost *first = executions->costs.items + execution->first_cost;
        for (const MgPathCost *cost = first; cost < first + execution->n_costs; cost++) {
            MgPathMean *mean = &means[cost->path];
            mean->is_present = true;
            mean->n_calls += cost->n_calls;
            mean->means[MG_COST_TOTAL] += cost->total;
            mean->means[MG_COST_SELF] += cost->self;
            mean->deviations[MG_COST_TOTAL] += cost->total * cost->total;
            mean->deviations[MG_COST_SELF] += cost->self * cost->self;
        }
    }
    const double size = (double)count;
    for (MgPathMean *mean = means; mean < means + executions->paths.length && count > 0; mean++) {
        mean->n_calls *= run->scale / size;
        for (MgCost cost = 0; cost < MG_N_COSTS; cost++) {
            mean->means[cost] /= size;
            /* A count of samples is Poisson's, so even one profile tells its own noise. */
            mean->deviations[cost] =
                count > 1 ? sqrt(MAX(mean->deviations[cost] - size * pow(mean->means[cost], 2), 0) /
                                 (size - 1))
                : run->sample_weight > 0 ? sqrt(mean->means[cost] * run->sample_weight)
                                         : NAN;
            mean->means[cost] *= run->scale;
            mean->deviations[cost] *= run->scale;
        }
    }
    return count;
}

/* Welch's test. Few executions give a poor idea of the noise, so the bound widens as Student's
 * does. */
MgCertainty mg_difference_judge(const MgDifference *difference, MgPathId path, MgCost cost)
{
    double variance = 0;
    double uncertainty = 0;
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        const double count = (double)difference->counts[group];
        const double part = pow(difference->means[group][path].deviations[cost], 2) / count;
        variance += part;
        uncertainty += count > 1 ? part * part / (count - 1) : 0;
    }
    const double change = fabs(mg_difference_get_change(difference, path, cost));
    if (isnan(variance) && change > 0)
        return MG_NOISE_UNKNOWN;
    const double inverse_freedom = variance > 0 ? uncertainty / (variance * variance) : 0;
    const double bound = NOISE_BOUND * (1 + 2.5 * inverse_freedom + 8 * pow(inverse_freedom, 2) +
                                        55 * pow(inverse_freedom, 4));
    return change > bound * sqrt(variance) ? MG_BEYOND_NOISE : MG_WITHIN_NOISE;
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
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        difference->means[group] = g_new0(MgPathMean, executions->paths.length);
        difference->counts[group] =
            average(difference->means[group], executions, groups->members[group]);
    }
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

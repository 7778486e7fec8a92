#include "aggregate/mg-levels.h"

#include "base/mg-i18n.h"

#include <math.h>

static void insert_level(MgLevels *levels, size_t index, MgPartition *partition)
{
    mg_vector_push(&levels->list, (MgLevel){0});
    MgLevel *level = &levels->list.items[index];
    memmove(level + 1, level, (levels->list.length - 1 - index) * sizeof *level);
    *level = (MgLevel){partition->merit, partition->p, partition->p, partition->p, false, NULL};
    if (levels->keeps_partitions) {
        level->partition = mg_partition_ref(partition);
        levels->n_kept_parts += partition->merit.n_parts;
    }
}

void mg_levels_remove(MgLevels *levels, size_t index)
{
    MgLevel *level = &levels->list.items[index];
    if (level->partition != NULL) {
        levels->n_kept_parts -= level->merit.n_parts;
        mg_partition_unref(level->partition);
    }
    level[-1].touches_next = false;
    memmove(level, level + 1, (--levels->list.length - index) * sizeof *level);
}

MgLevels *mg_levels_new(MgSolver *solver, bool keeps_partitions, const MgProgress *progress)
{
    g_autoptr(MgPartition) coarsest = mg_solver_solve(solver, 1, progress);
    g_autoptr(MgPartition) finest = mg_solver_solve(solver, 0, progress);
    if (coarsest == NULL || finest == NULL)
        return NULL;
    MgLevels *levels = g_new0(MgLevels, 1);
    levels->quality = mg_quality_ref(mg_solver_get_quality(solver));
    levels->keeps_partitions = keeps_partitions;
    insert_level(levels, 0, coarsest);
    mg_levels_add(levels, finest);
    return levels;
}

void mg_levels_free(MgLevels *levels)
{
    for (size_t i = 0; i < levels->list.length; i++)
        g_clear_pointer(&levels->list.items[i].partition, mg_partition_unref);
    g_free(levels->list.items);
    mg_quality_unref(levels->quality);
    g_free(levels);
}

/* Weight falls strictly from each level to the next, so it tells levels apart. */
static bool is_finer(const MgLevels *levels, const MgMerit *merit, const MgMerit *than)
{
    return merit->weight < than->weight - levels->quality->penalty;
}

size_t mg_levels_add(MgLevels *levels, MgPartition *partition)
{
    size_t index = 0;
    while (index < levels->list.length &&
           is_finer(levels, &partition->merit, &levels->list.items[index].merit))
        index++;
    if (index < levels->list.length &&
        !is_finer(levels, &levels->list.items[index].merit, &partition->merit)) {
        MgLevel *level = &levels->list.items[index];
        level->p_from = MIN(level->p_from, partition->p);
        level->p_to = MAX(level->p_to, partition->p);
        return index;
    }
    if (index > 0)
        levels->list.items[index - 1].touches_next = false;
    insert_level(levels, index, partition);
    return index;
}

double mg_levels_get_crossing(const MgLevels *levels, size_t index)
{
    const MgLevel *coarse = &levels->list.items[index];
    const MgLevel *fine = coarse + 1;
    const double more_gain = coarse->merit.entropy - fine->merit.entropy;
    const double more_weight = coarse->merit.weight - fine->merit.weight;
    /* A level that only a tie at p = 0 or p = 1 brings about is best at just that point. */
    const double tolerance = levels->quality->penalty;
    const double mu = more_gain <= tolerance                 ? 0
                      : more_weight - more_gain <= tolerance ? 1
                                                             : more_gain / more_weight;
    const double p = mg_quality_get_p(levels->quality, mu);
    return MIN(MAX(p, fine->p_to), coarse->p_from);
}

void mg_levels_add_crossing(MgLevels *levels, size_t index, MgPartition *partition)
{
    MgLevel *coarse = &levels->list.items[index];
    MgLevel *fine = coarse + 1;
    const MgMerit *found = &partition->merit;
    const double mu = mg_quality_get_mu(levels->quality, partition->p);
    const double improvement =
        (found->entropy - coarse->merit.entropy) - mu * (found->weight - coarse->merit.weight);
    if (improvement > levels->quality->penalty && is_finer(levels, found, &coarse->merit) &&
        is_finer(levels, &fine->merit, found)) {
        insert_level(levels, index + 1, partition);
        return;
    }
    coarse->touches_next = true;
    coarse->p_from = fine->p_to = partition->p;
}

bool mg_levels_probe(MgLevels *levels, size_t index, MgSolver *solver, const MgProgress *progress)
{
    g_autoptr(MgPartition) partition =
        mg_solver_solve(solver, mg_levels_get_crossing(levels, index), progress);
    if (partition != NULL)
        mg_levels_add_crossing(levels, index, partition);
    return partition != NULL;
}

bool mg_levels_complete(MgLevels *levels, MgSolver *solver, size_t count, MgProgress *progress,
                        GError **error)
{
    mg_progress_begin(progress, _("Finding the levels"));
    for (size_t index = 0; index < count && index + 1 < levels->list.length;) {
        if (levels->list.items[index].touches_next) {
            const double share_of_parts = (double)levels->list.items[index].merit.n_parts /
                                          (double)mg_vector_last(&levels->list).merit.n_parts;
            mg_progress_set(progress, MAX((double)index / (double)count, share_of_parts));
            index++;
            continue;
        }
        mg_solver_remember(solver, progress);
        if (!mg_levels_probe(levels, index, solver, progress))
            break;
    }
    return mg_progress_check(progress, error);
}

double mg_level_get_round_p(const MgLevel *level)
{
    if (level->found_at == 0 || level->found_at == 1)
        return level->found_at;
    const double middle = (level->p_from + level->p_to) / 2;
    double scale = 1;
    for (int digits = 1; digits <= 15; digits++) {
        scale *= 10;
        const double p = round(middle * scale) / scale;
        if (p > level->p_from && p < level->p_to)
            return p;
    }
    return level->found_at;
}

#include "compare/mg-time-shift.h"

#include <math.h>
#include <stdlib.h>

/* A culprit's change is at least this share of the largest. */
#define CULPRIT_SHARE 0.4

typedef double Uses[MG_N_USES];

/* By actor. */
static Uses *dup_uses(const MgWaits *waits, MgInterval range)
{
    const MgGraph *graph = waits->graph;
    Uses *uses = g_new0(Uses, graph->n_actors + 1);
    for (MgActorId id = 0; id < graph->n_actors; id++) {
        const MgActor *actor = &graph->actors[id];
        for (MgStopId at = actor->first_stop + 1; at < actor->end_stop; at++) {
            const MgStop *stop = &graph->stops[at];
            const MgTime waiting = mg_stop_get_waiting(graph, stop, range);
            uses[id][MG_USE_WORK] += (double)mg_stop_get_work(stop, range);
            uses[id][MG_USE_WAITING] += (double)waiting;
            uses[id][MG_USE_TRANSFER] +=
                (double)(mg_interval_overlap(range, stop->start, stop->end) - waiting);
        }
    }
    for (size_t i = 0; i < waits->costs.list.length; i++) {
        const MgTimeTotal *cost = &waits->costs.list.items[i];
        uses[MIN(cost->actor, graph->n_actors)][MG_USE_DELAY] += (double)cost->time;
    }
    return uses;
}

static MgActorId get_actor(const MgModel *model, const MgGraph *graph, uint32_t leaf)
{
    return leaf != MG_NONE ? graph->actor_by_resource[model->nodes[model->leaves[leaf]].resource]
                           : MG_NONE;
}

/* For each actor of B, that of A, or MG_NONE. */
static MgActorId *match_actors(const MgRunPair *pair, const MgGraph *a, const MgGraph *b)
{
    g_autofree uint32_t *leaves = mg_run_pair_match_leaves(pair);
    MgActorId *matches =
        memset(g_new(MgActorId, b->n_actors + 1), 0xFF, b->n_actors * sizeof *matches);
    for (uint32_t leaf = 0; leaf < pair->own->n_leaves; leaf++) {
        const MgActorId other = get_actor(pair->other, b, leaves[leaf]);
        if (other != MG_NONE)
            matches[other] = get_actor(pair->own, a, leaf);
    }
    return matches;
}

static void add_resource(MgTimeShift *shift, const MgGraph *graph, MgActorId actor,
                         const double *in_a, const double *in_b)
{
    MgResourceShift row = {mg_trace_dup_path(graph->trace, graph->actors[actor].resource),
                           in_a != NULL && in_b != NULL};
    for (MgTimeUse use = 0; use < MG_N_USES; use++) {
        row.times[0][use] = in_a != NULL ? in_a[use] : 0;
        row.times[1][use] = in_b != NULL ? in_b[use] : 0;
        for (int run = 0; run < 2; run++)
            shift->means[run][use] += row.times[run][use] / MAX(shift->n_actors[run], 1);
    }
    mg_vector_push(&shift->resources, row);
}

static int compare_rows(const void *first, const void *second, void *direction)
{
    const MgResourceShift *a = first;
    const MgResourceShift *b = second;
    if (a->is_in_both != b->is_in_both)
        return a->is_in_both ? -1 : 1;
    const double lead = (a->weight - b->weight) * *(const double *)direction;
    return lead != 0 ? (lead > 0 ? -1 : 1) : strcmp(a->path, b->path);
}

static void find_culprits(MgTimeShift *shift)
{
    double direction = shift->durations[1] >= shift->durations[0] ? 1 : -1;
    for (MgTimeUse use = 1; use < MG_USE_DELAY; use++) {
        if (direction * (shift->means[1][use] - shift->means[0][use]) >
            direction * (shift->means[1][shift->use] - shift->means[0][shift->use]))
            shift->use = use;
    }
    shift->blamed = shift->use == MG_USE_WAITING ? MG_USE_DELAY : shift->use;
    MgResourceShift *rows = shift->resources.items;
    size_t n_in_both = 0;
    for (size_t i = 0; i < shift->resources.length; i++) {
        rows[i].weight = rows[i].times[1][shift->blamed] - rows[i].times[0][shift->blamed];
        n_in_both += rows[i].is_in_both;
    }
    if (shift->resources.length > 1)
        qsort_r(rows, shift->resources.length, sizeof *rows, compare_rows, &direction);
    size_t count = 0;
    while (count < n_in_both && direction * rows[count].weight > 0 &&
           rows[count].weight / rows[0].weight >= CULPRIT_SHARE)
        count++;
    shift->n_culprits = 2 * count <= n_in_both ? count : 0;
}

MgTimeShift *mg_time_shift_new(const MgRunPair *pair, const MgWaits *const waits[2],
                               const MgInterval ranges[2])
{
    g_return_val_if_fail(pair != NULL && waits[0] != NULL && waits[1] != NULL, NULL);
    const MgGraph *a = waits[0]->graph;
    const MgGraph *b = waits[1]->graph;
    MgTimeShift *shift = g_new0(MgTimeShift, 1);
    *shift = (MgTimeShift){{ranges[0].to - ranges[0].from, ranges[1].to - ranges[1].from},
                           {a->n_actors, b->n_actors}};
    g_autofree Uses *in_a = dup_uses(waits[0], ranges[0]);
    g_autofree Uses *in_b = dup_uses(waits[1], ranges[1]);
    g_autofree MgActorId *matches = match_actors(pair, a, b);
    g_autofree bool *is_matched = g_new0(bool, a->n_actors + 1);
    for (MgActorId actor = 0; actor < b->n_actors; actor++) {
        add_resource(shift, b, actor, matches[actor] != MG_NONE ? in_a[matches[actor]] : NULL,
                     in_b[actor]);
        is_matched[MIN(matches[actor], a->n_actors)] = true;
    }
    for (MgActorId actor = 0; actor < a->n_actors; actor++) {
        if (!is_matched[actor])
            add_resource(shift, a, actor, in_a[actor], NULL);
    }
    find_culprits(shift);
    return shift;
}

void mg_time_shift_free(MgTimeShift *shift)
{
    for (size_t i = 0; i < shift->resources.length; i++)
        g_free(shift->resources.items[i].path);
    g_free(shift->resources.items);
    g_free(shift);
}

#include "causes/mg-run-path.h"

#include "causes/mg-time-totals.h"
#include "causes/mg-work-walk.h"

#define SHORT_LEGS_IN_PATH 100

/* The path's time on one actor. */
typedef struct {
    MgInterval span;
    MgStopId first_stop; /* that it passes through */
} MgPathVisit;

typedef MG_VECTOR(MgPathVisit) MgPathVisits;

/* The stop that ends the range: that of the actor which is last to work, or failing that, to end.
 */
static MgStopId find_last_stop(const MgGraph *graph, MgInterval range)
{
    MgStopId last = MG_NONE;
    MgTime latest = range.from;
    bool is_waiting = true;
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        const MgTime end = MIN(range.to, graph->stops[actor->end_stop - 1].end);
        if (graph->stops[actor->first_stop].start >= end || end < latest)
            continue;
        const MgStopId stop = mg_actor_find_stop(graph, actor, end - 1);
        const bool waits = graph->stops[stop].start < end &&
                           mg_stop_get_release(graph, &graph->stops[stop]) >= end;
        if (end > latest || (is_waiting && !waits && last != MG_NONE)) {
            last = stop;
            latest = end;
            is_waiting = waits;
        }
    }
    return last;
}

/* Latest first. */
static MgPathVisits walk_back(const MgGraph *graph, MgInterval range)
{
    MgPathVisits visits = {0};
    MgStopId id = find_last_stop(graph, range);
    if (id == MG_NONE)
        return visits;
    const MgActor *last = &graph->actors[graph->stops[id].actor];
    MgTime until = MIN(range.to, graph->stops[last->end_stop - 1].end);
    for (;;) {
        const MgStop *stop = &graph->stops[id];
        const MgTime release = MIN(mg_stop_get_release(graph, stop), until);
        const bool is_first = mg_stop_is_first(graph, id);
        const bool goes_over = stop->releaser != MG_NONE && (release > stop->start || is_first) &&
                               release > range.from;
        if (!goes_over && !is_first && stop->start > range.from) {
            id--;
            continue;
        }
        const MgTime since = CLAMP(goes_over ? release : stop->start, range.from, until);
        mg_vector_push(&visits, (MgPathVisit){{since, until}, id});
        if (!goes_over)
            return visits;
        until = since;
        /* The releaser had only begun its stop, so that stop's own wait is not on the path. */
        id = stop->releaser - !mg_stop_is_first(graph, stop->releaser);
    }
}

static void add_leg(MgRunPath *path, MgPathLeg leg)
{
    MgPathLeg *last = path->legs.length > 0 ? &mg_vector_last(&path->legs) : NULL;
    if (leg.start >= leg.end)
        return;
    if (last != NULL && last->actor == leg.actor && last->kind == leg.kind)
        last->end = leg.end;
    else
        mg_vector_push(&path->legs, leg);
}

static void add_visit(MgRunPath *path, const MgPathVisit *visit, MgWorkWalk *walks)
{
    const MgGraph *graph = path->graph;
    const MgActorId actor = graph->stops[visit->first_stop].actor;
    for (MgStopId id = visit->first_stop; id < graph->actors[actor].end_stop; id++) {
        const MgStop *stop = &graph->stops[id];
        if (id > visit->first_stop) {
            MgInterval work = mg_stop_get_work_span(stop, visit->span);
            for (MgWorkStretch stretch; mg_work_walk_next(&walks[actor], &work, &stretch);)
                add_leg(path, (MgPathLeg){stretch.start, stretch.end, actor, stretch.kind});
        }
        add_leg(path, (MgPathLeg){mg_interval_clamp(visit->span, stop->start),
                                  mg_interval_clamp(visit->span, stop->end), actor, stop->kind});
        if (stop->end >= visit->span.to)
            break;
    }
}

/* A process makes thousands of short calls. Each run of short legs becomes one, named after the
 * kind that takes longest in it. */
static void join_short_legs(MgRunPath *path, MgTime shortest)
{
    const MgPathLeg *legs = path->legs.items;
    const size_t count = path->legs.length;
    path->legs.length = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        g_auto(MgTimeTotals) kinds = {0};
        while (end < count && legs[end].actor == legs[first].actor &&
               legs[end].end - legs[end].start < shortest) {
            mg_time_totals_add(&kinds, (MgTimeTotal){.kind = legs[end].kind,
                                                     .time = legs[end].end - legs[end].start});
            end++;
        }
        mg_time_totals_sort(&kinds);
        const MgKindId kind = end > first ? kinds.list.items[0].kind : legs[end++].kind;
        add_leg(path, (MgPathLeg){legs[first].start, legs[end - 1].end, legs[first].actor, kind});
    }
}

void mg_run_path_simplify(MgRunPath *path)
{
    g_return_if_fail(path != NULL);
    if (path->graph->processes != NULL && path->legs.length > 0)
        join_short_legs(path, (mg_vector_last(&path->legs).end - path->legs.items[0].start) /
                                  SHORT_LEGS_IN_PATH);
}

MgRunPath *mg_run_path_new(const MgGraph *graph, MgInterval range)
{
    g_return_val_if_fail(graph != NULL, NULL);
    MgRunPath *path = g_new0(MgRunPath, 1);
    path->graph = graph;
    const MgPathVisits visits = walk_back(graph, range);
    g_autofree MgWorkWalk *walks = g_new(MgWorkWalk, graph->n_actors + 1);
    for (MgActorId actor = 0; actor < graph->n_actors; actor++)
        walks[actor] = mg_work_walk_begin(graph, &graph->actors[actor]);
    for (size_t i = visits.length; i-- > 0;)
        add_visit(path, &visits.items[i], walks);
    for (MgActorId actor = 0; actor < graph->n_actors; actor++)
        mg_work_walk_clear(&walks[actor]);
    g_free(visits.items);
    return path;
}

void mg_run_path_free(MgRunPath *path)
{
    g_free(path->legs.items);
    g_free(path);
}

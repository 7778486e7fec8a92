/* Runs each actor, and each meeting, until it needs a stop that has not begun; it then sleeps on
 * that stop. So every stop and dependency is visited once. */
#include "causes/mg-graph-order.h"

#include "base/mg-store.h"

/* Past this many circles the best place to break one is no longer sought, which takes a look at
 * every actor. */
#define MAX_CAREFUL_BREAKS 1000

/* An actor, or a meeting. */
typedef struct {
    MgStopId stop; /* has begun, and not ended */
    MgStopId end_stop;
    uint32_t dependency; /* the first of that stop's that is not known to be met */
    uint32_t next;       /* in the list of those that are ready, or sleep on one stop */
} MgRunner;

typedef struct {
    MgGraph *graph;
    MgRunner *runners;
    uint32_t *first_sleeper; /* by stop */
    uint32_t first_ready;
    uint32_t n_ordered;
    MgActorId last_broken;
} MgOrdering;

static bool has_begun(const MgOrdering *ordering, MgStopId stop)
{
    const MgGraph *graph = ordering->graph;
    if (stop < graph->first_meeting)
        return ordering->runners[graph->stops[stop].actor].stop >= stop;
    return ordering->runners[graph->n_actors + stop - graph->first_meeting].stop > stop;
}

static void push(MgOrdering *ordering, uint32_t *list, uint32_t runner)
{
    ordering->runners[runner].next = *list;
    *list = runner;
}

static void wake_sleepers(MgOrdering *ordering, MgStopId stop)
{
    for (uint32_t sleeper = ordering->first_sleeper[stop]; sleeper != MG_NONE;) {
        const uint32_t next = ordering->runners[sleeper].next;
        push(ordering, &ordering->first_ready, sleeper);
        sleeper = next;
    }
    ordering->first_sleeper[stop] = MG_NONE;
}

static void run(MgOrdering *ordering, uint32_t id)
{
    MgGraph *graph = ordering->graph;
    MgRunner *runner = &ordering->runners[id];
    while (runner->stop < runner->end_stop) {
        for (; runner->dependency < graph->stops[runner->stop + 1].first_dependency;
             runner->dependency++) {
            const MgStopId needed = graph->dependencies[runner->dependency];
            if (!has_begun(ordering, needed)) {
                push(ordering, &ordering->first_sleeper[needed], id);
                return;
            }
        }
        graph->order[ordering->n_ordered++] = runner->stop++;
        if (id >= graph->n_actors)
            wake_sleepers(ordering, runner->stop - 1);
        else if (runner->stop < runner->end_stop)
            wake_sleepers(ordering, runner->stop);
    }
}

/* An actor that sleeps: the one whose stop really ended first, and so cannot have been waiting. */
static MgActorId choose_break(MgOrdering *ordering)
{
    const MgGraph *graph = ordering->graph;
    MgActorId best = MG_NONE;
    for (uint32_t i = 0; i < graph->n_actors; i++) {
        const MgActorId actor = (ordering->last_broken + i) % graph->n_actors;
        const MgRunner *runner = &ordering->runners[actor];
        if (runner->stop == runner->end_stop)
            continue;
        if (best == MG_NONE ||
            graph->stops[runner->stop].end < graph->stops[ordering->runners[best].stop].end)
            best = actor;
        if (graph->n_dropped >= MAX_CAREFUL_BREAKS)
            break;
    }
    return ordering->last_broken = best;
}

static void break_circle(MgOrdering *ordering)
{
    MgGraph *graph = ordering->graph;
    const MgActorId actor = choose_break(ordering);
    const MgRunner *runner = &ordering->runners[actor];
    uint32_t *link = &ordering->first_sleeper[graph->dependencies[runner->dependency]];
    while (*link != actor)
        link = &ordering->runners[*link].next;
    *link = runner->next;
    push(ordering, &ordering->first_ready, actor);

    /* A stop that depends on itself depends on nothing. */
    MgStop *stop = &graph->stops[runner->stop];
    for (uint32_t i = stop->first_dependency; i < stop[1].first_dependency; i++) {
        graph->n_dropped += graph->dependencies[i] != runner->stop;
        graph->dependencies[i] = runner->stop;
    }
    stop->releaser = MG_NONE;
    stop->pattern = MG_WAIT_NONE;
}

void mg_graph_order(MgGraph *graph)
{
    g_return_if_fail(graph != NULL);
    const uint32_t n_runners = graph->n_actors + graph->n_stops - graph->first_meeting;
    MgOrdering ordering = {graph, g_new0(MgRunner, n_runners + 1),
                           mg_store_alloc(graph->n_stops + 1, sizeof(uint32_t)), MG_NONE};
    memset(ordering.first_sleeper, 0xFF, graph->n_stops * sizeof(uint32_t));
    graph->order = mg_store_alloc(graph->n_stops + 1, sizeof(MgStopId));
    for (uint32_t id = n_runners; id-- > 0;) {
        const bool is_actor = id < graph->n_actors;
        const MgStopId first =
            is_actor ? graph->actors[id].first_stop : graph->first_meeting + id - graph->n_actors;
        ordering.runners[id] = (MgRunner){first, is_actor ? graph->actors[id].end_stop : first + 1,
                                          graph->stops[first].first_dependency};
        push(&ordering, &ordering.first_ready, id);
    }
    while (ordering.n_ordered < graph->n_stops) {
        if (ordering.first_ready == MG_NONE)
            break_circle(&ordering);
        const uint32_t id = ordering.first_ready;
        ordering.first_ready = ordering.runners[id].next;
        run(&ordering, id);
    }
    g_free(ordering.runners);
    mg_store_free(ordering.first_sleeper);
}

#include "causes/mg-why.h"

#include "causes/mg-waits.h"
#include "causes/mg-work-walk.h"

/* A wave may pass through every rank, and back. */
#define MAX_REASONS 20000

/* The state that a stop is; or else the innermost at its start. */
static MgItem find_state(const MgGraph *graph, MgActorId actor, MgTime time, MgKindId kind)
{
    const MgRecords *states = &graph->trace->records[MG_RECORD_STATE];
    const uint32_t number = graph->actors[actor].lane;
    if (number == MG_NONE)
        return (MgItem){0};
    const MgLane *lane = &states->lanes[number];
    MgRow row = mg_lane_find_row(states, lane, time);
    for (; row < lane->end_row && states->start[row] == time; row++) {
        if (states->kind[row] == kind && states->end[row] > time)
            return mg_item_in_lane(MG_RECORD_STATE, number, row);
    }
    while (row-- > lane->first_row) {
        if (states->end[row] >= time && (kind == MG_NO_KIND || states->kind[row] == kind))
            return mg_item_in_lane(MG_RECORD_STATE, number, row);
        if (states->depth[row] == 0 && states->end[row] < time)
            break;
    }
    return (MgItem){0};
}

/* Calls of no length share a stop, so the link tells which of them sent. */
static MgItem find_sender(const MgGraph *graph, const MgIndex *index, const MgWhyStep *wait,
                          const MgStop *release)
{
    const MgLinks *links = &graph->trace->links;
    const MgLinkRun run =
        mg_index_find_links(index, MG_LINK_SOURCE, graph->actors[release->actor].resource,
                            release->start, release->end);
    for (const MgRow *link = run.rows; link < run.rows + run.count; link++) {
        if (wait->item.type == MG_ITEM_STATE &&
            links->state[MG_LINK_TARGET][*link] == wait->item.row)
            return mg_link_get_state(graph->trace, *link, MG_LINK_SOURCE);
    }
    return find_state(graph, release->actor, release->start, release->kind);
}

static MgWhyStep describe_wait(const MgGraph *graph, const MgStop *stop)
{
    return (MgWhyStep){MG_WHY_WAIT,
                       stop->actor,
                       stop->kind,
                       {stop->start, mg_stop_get_release(graph, stop)},
                       stop->pattern,
                       stop->kind != MG_NO_KIND
                           ? find_state(graph, stop->actor, stop->start, stop->kind)
                           : (MgItem){0}};
}

/* What an actor did before each stop from `first` to `last`. */
typedef struct {
    MgTime work;
    MgStopId longest_work; /* the stop that follows it; these two may be MG_NONE */
    MgStopId longest_wait; /* among those before `last` */
    MgTime waiting;
} MgDoings;

static MgDoings sum_up(const MgGraph *graph, MgStopId first, MgStopId last)
{
    const MgInterval all = {0, MG_TIME_MAX};
    MgDoings doings = {0, MG_NONE, MG_NONE};
    MgTime most_work = 0;
    MgTime most_waiting = 0;
    for (MgStopId id = first; id <= last; id++) {
        const MgTime work =
            mg_stop_is_first(graph, id) ? 0 : mg_stop_get_work(&graph->stops[id], all);
        const MgTime waiting = id < last ? mg_stop_get_waiting(graph, &graph->stops[id], all) : 0;
        doings.longest_work = work > most_work ? id : doings.longest_work;
        doings.longest_wait = waiting > most_waiting ? id : doings.longest_wait;
        most_work = MAX(most_work, work);
        most_waiting = MAX(most_waiting, waiting);
        doings.work += work;
        doings.waiting += waiting;
    }
    return doings;
}

/* The longest stretch of one state in the work before `stop`. */
static MgWhyStep describe_root(const MgGraph *graph, const MgStop *stop, MgTime lead)
{
    MgWhyStep root = {MG_WHY_ROOT, stop->actor, .lead = MAX(lead, 0)};
    g_auto(MgWorkWalk) walk = mg_work_walk_begin(graph, &graph->actors[stop->actor]);
    MgInterval rest = mg_stop_get_work_span(stop, (MgInterval){0, MG_TIME_MAX});
    for (MgWorkStretch stretch; mg_work_walk_next(&walk, &rest, &stretch);) {
        if (stretch.end - stretch.start <= root.span.to - root.span.from)
            continue;
        root.kind = stretch.kind;
        root.span = (MgInterval){stretch.start, stretch.end};
        root.item = walk.open.length > 0
                        ? mg_item_in_lane(MG_RECORD_STATE, graph->actors[stop->actor].lane,
                                          mg_vector_last(&walk.open))
                        : (MgItem){0};
    }
    return root;
}

static void follow_back(MgWhy *why, const MgIndex *index, MgStopId id)
{
    const MgGraph *graph = why->graph;
    while (id != MG_NONE && why->chain.length < MAX_REASONS) {
        const MgWhyStep wait = describe_wait(graph, &graph->stops[id]);
        const MgStopId releaser = graph->stops[id].releaser;
        mg_vector_push(&why->chain, wait);
        if (releaser == MG_NONE)
            return;
        const MgStop *release = &graph->stops[releaser];
        const MgItem sender = find_sender(graph, index, &wait, release);
        mg_vector_push(&why->chain, (MgWhyStep){MG_WHY_RELEASE,
                                                release->actor,
                                                sender.type != MG_ITEM_NONE
                                                    ? mg_item_get_facts(graph->trace, sender).kind
                                                    : release->kind,
                                                {release->start, release->start},
                                                .item = sender});
        MgStopId waiter_since = id;
        MgStopId releaser_since = releaser;
        mg_stop_find_last_meeting(graph, id, &waiter_since, &releaser_since);
        const MgDoings theirs = sum_up(graph, releaser_since, releaser);
        const MgTime lead = theirs.work - sum_up(graph, waiter_since, id).work;
        id = theirs.waiting > lead ? theirs.longest_wait : MG_NONE;
        if (id == MG_NONE && theirs.longest_work != MG_NONE)
            mg_vector_push(&why->chain,
                           describe_root(graph, &graph->stops[theirs.longest_work], lead));
    }
}

MgWhy *mg_why_new_for_stop(const MgGraph *graph, const MgIndex *index, MgStopId stop)
{
    g_return_val_if_fail(graph != NULL && index != NULL && stop < graph->first_meeting, NULL);
    MgWhy *why = g_new0(MgWhy, 1);
    why->graph = graph;
    follow_back(why, index, stop);
    return why;
}

MgWhy *mg_why_new(const MgGraph *graph, const MgIndex *index, MgItem state)
{
    g_return_val_if_fail(graph != NULL && index != NULL, NULL);
    if (state.type != MG_ITEM_STATE)
        return NULL;
    const MgItemFacts facts = mg_item_get_facts(graph->trace, state);
    const MgActorId actor = graph->actor_by_resource[facts.resource];
    if (actor == MG_NONE)
        return NULL;
    /* A state may hold its wait, as a system call holds the time that it was blocked. */
    const MgInterval span = {facts.start, facts.end};
    MgStopId longest = MG_NONE;
    MgTime most = 0;
    for (MgStopId id = mg_actor_find_stop(graph, &graph->actors[actor], facts.start);
         id < graph->actors[actor].end_stop && graph->stops[id].start < facts.end; id++) {
        const MgTime waiting = mg_stop_get_waiting(graph, &graph->stops[id], span);
        longest = waiting > most ? id : longest;
        most = MAX(most, waiting);
    }
    if (longest == MG_NONE)
        return NULL;
    MgWhy *why = mg_why_new_for_stop(graph, index, longest);
    why->chain.items[0].item = state;
    return why;
}

void mg_why_free(MgWhy *why)
{
    g_free(why->chain.items);
    g_free(why);
}

size_t mg_why_find(const MgWhy *why, MgItem item)
{
    g_return_val_if_fail(why != NULL, 0);
    for (size_t place = why->chain.length; place-- > 0;) {
        if (mg_item_equal(why->chain.items[place].item, item))
            return place;
    }
    return 0;
}

/* Delay costs, after Böhme, Geimer, Wolf and Arnold. A wait is put down to what its releaser did,
 * and the waiter did not, since they last met. Where that is waiting too, its share is passed on to
 * those waits; the rest is charged to the kinds of work. The stops are taken backwards, so each has
 * all that is passed on to it before its turn. */
#include "causes/mg-waits.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "causes/mg-work-walk.h"

/* How far back two actors' last meeting is sought, so that the time stays linear. */
#define MAX_STOPS_BACK 128
#define STOPS_BETWEEN_CHECKS 65536

typedef struct {
    MgTime time;
    uint32_t slot; /* of its kind, in `differences` */
} MgWorkShare;

typedef struct {
    MgActorId actor;
    MgDelay delay;
} MgActorDelay;

typedef struct {
    MgWaits *waits;
    MgInterval range;
    uint32_t no_kind_slot;         /* the others are the kinds themselves */
    MG_VECTOR(MgWorkShare) shares; /* the work before each stop, and its transfer, by kind */
    size_t *first_share;           /* by stop */
    MgTime *passed;                /* by stop: the waiting that its wait caused in turn */
    MgTime *differences;           /* the releaser's time less the waiter's; 0 between uses */
    MG_VECTOR(uint32_t) used_slots;
    MG_VECTOR(MgTime) excesses; /* of those slots */
    MG_VECTOR(MgActorDelay) delays;
    bool locates;
} MgCosting;

static bool is_tied_to(const MgGraph *graph, const MgStop *stop, MgActorId other)
{
    for (uint32_t i = stop->first_dependency; i < stop[1].first_dependency; i++) {
        const MgStopId needed = graph->dependencies[i];
        if (needed >= graph->first_meeting || graph->stops[needed].actor == other)
            return true;
    }
    return false;
}

/* When `stop`'s actor last left a stop that needed `other`; or else the earliest time looked at. */
static MgTime find_last_tie(const MgGraph *graph, MgStopId stop, MgActorId other, MgTime before)
{
    const MgStopId first = graph->actors[graph->stops[stop].actor].first_stop;
    const MgStopId farthest = stop - MIN(stop - first, MAX_STOPS_BACK);
    for (MgStopId id = stop; id > farthest;) {
        const MgStop *earlier = &graph->stops[--id];
        if (earlier->end <= before && is_tied_to(graph, earlier, other))
            return mg_stop_get_release(graph, earlier);
    }
    return farthest > first ? graph->stops[farthest].end : 0;
}

static MgStopId find_first_since(const MgGraph *graph, MgStopId stop, MgTime since)
{
    const MgStopId first = graph->actors[graph->stops[stop].actor].first_stop;
    MgStopId id = stop;
    while (id > first && stop - id < MAX_STOPS_BACK &&
           mg_stop_get_release(graph, &graph->stops[id - 1]) > since)
        id--;
    return id;
}

void mg_stop_find_last_meeting(const MgGraph *graph, MgStopId stop, MgStopId *waiter_since,
                               MgStopId *releaser_since)
{
    g_return_if_fail(graph != NULL && graph->stops[stop].releaser != MG_NONE);
    const MgStop *waiter = &graph->stops[stop];
    const MgTime since =
        MAX(find_last_tie(graph, stop, graph->stops[waiter->releaser].actor, waiter->start),
            find_last_tie(graph, waiter->releaser, waiter->actor, waiter->start));
    *waiter_since = find_first_since(graph, stop, since);
    *releaser_since = find_first_since(graph, waiter->releaser, since);
}

static void add_difference(MgCosting *costing, uint32_t slot, MgTime time)
{
    if (costing->differences[slot] == 0)
        mg_vector_push(&costing->used_slots, slot);
    costing->differences[slot] += time;
}

static uint32_t get_slot(const MgCosting *costing, MgKindId kind)
{
    return kind == MG_NO_KIND ? costing->no_kind_slot : kind;
}

/* Notes, for each stop, what its actor did from its last release to this stop's start. */
static void share_work(MgCosting *costing, const MgActor *actor)
{
    const MgGraph *graph = costing->waits->graph;
    const MgInterval all = {0, MG_TIME_MAX};
    g_auto(MgWorkWalk) walk = mg_work_walk_begin(graph, actor);
    costing->first_share[actor->first_stop] = costing->shares.length;
    for (MgStopId id = actor->first_stop + 1; id < actor->end_stop; id++) {
        const MgStop *stop = &graph->stops[id];
        costing->first_share[id] = costing->shares.length;
        const MgTime left_at =
            stop[-1].releaser != MG_NONE ? mg_stop_get_release(graph, stop - 1) : stop[-1].start;
        add_difference(costing, get_slot(costing, stop[-1].kind), stop[-1].end - left_at);
        MgInterval work = mg_stop_get_work_span(stop, all);
        for (MgWorkStretch stretch; mg_work_walk_next(&walk, &work, &stretch);)
            add_difference(costing, get_slot(costing, stretch.kind), stretch.end - stretch.start);
        for (size_t i = 0; i < costing->used_slots.length; i++) {
            const uint32_t slot = costing->used_slots.items[i];
            if (costing->differences[slot] > 0)
                mg_store_push(&costing->shares, (MgWorkShare){costing->differences[slot], slot});
            costing->differences[slot] = 0;
        }
        costing->used_slots.length = 0;
    }
    costing->first_share[actor->end_stop] = costing->shares.length;
}

static void add_shares(MgCosting *costing, MgStopId first, MgStopId last, int sign)
{
    const size_t end = costing->first_share[last + 1];
    g_assert(end <= costing->shares.length);
    for (size_t i = costing->first_share[first]; i < end; i++)
        add_difference(costing, costing->shares.items[i].slot,
                       sign * costing->shares.items[i].time);
}

/* What can be passed on from a stop: its wait for another actor, or the time before its birth. */
static MgTime get_passable(const MgGraph *graph, MgStopId id, MgTime since)
{
    const MgStop *stop = &graph->stops[id];
    if (stop->releaser == MG_NONE)
        return 0;
    return mg_stop_is_first(graph, id) ? MAX(stop->start - since, 0)
                                       : mg_stop_get_release(graph, stop) - stop->start;
}

/* Takes the part of `*amount` that `weight` is of `*total`, so that nothing is lost to rounding. */
static MgTime take_part(MgTime *amount, double *total, MgTime weight)
{
    const MgTime part =
        (double)weight >= *total ? *amount : (MgTime)((double)*amount * (double)weight / *total);
    *amount -= part;
    *total -= (double)weight;
    return part;
}

static void add_cost(MgCosting *costing, MgTimeTotal cost, MgInterval span)
{
    mg_time_totals_add(&costing->waits->costs, cost);
    if (costing->locates && cost.time > 0)
        mg_store_push(&costing->delays, (MgActorDelay){cost.actor, {span, cost.time, cost.kind}});
}

/* From the stop before the longest share of that slot, to the stop after it. */
static MgInterval locate_slot(const MgCosting *costing, MgStopId first, MgStopId last,
                              uint32_t slot)
{
    const MgGraph *graph = costing->waits->graph;
    MgInterval span = {graph->stops[last].start, graph->stops[last].start};
    MgTime most = 0;
    for (MgStopId id = first; id <= last && costing->locates; id++) {
        for (size_t i = costing->first_share[id]; i < costing->first_share[id + 1]; i++) {
            if (costing->shares.items[i].slot != slot || costing->shares.items[i].time <= most)
                continue;
            const MgStop *before = &graph->stops[id - 1];
            most = costing->shares.items[i].time;
            span = before->kind == slot ? (MgInterval){before->start, before->end}
                                        : (MgInterval){before->end, before[1].start};
        }
    }
    return span;
}

static void charge(MgCosting *costing, MgStopId id, MgTime amount)
{
    const MgGraph *graph = costing->waits->graph;
    const MgStop *stop = &graph->stops[id];
    const MgStopId releaser = stop->releaser;
    MgStopId waiter_since = id;
    MgStopId releaser_since = releaser;
    mg_stop_find_last_meeting(graph, id, &waiter_since, &releaser_since);
    add_shares(costing, releaser_since, releaser, 1);
    if (!mg_stop_is_first(graph, id))
        add_shares(costing, waiter_since, id, -1);

    const MgTime since = mg_stop_is_first(graph, id) ? 0 : stop->start;
    double total = 0;
    for (MgStopId earlier = releaser_since; earlier < releaser; earlier++)
        total += (double)get_passable(graph, earlier, since);
    const size_t n_slots = costing->used_slots.length;
    mg_vector_reserve(&costing->excesses, n_slots + 1);
    MgTime *excesses = costing->excesses.items;
    for (size_t i = 0; i < n_slots; i++) {
        MgTime *difference = &costing->differences[costing->used_slots.items[i]];
        excesses[i] = MAX(*difference, 0);
        total += (double)excesses[i];
        *difference = 0;
    }
    for (MgStopId earlier = releaser_since; earlier < releaser; earlier++) {
        const MgTime passable = get_passable(graph, earlier, since);
        const MgTime part = passable > 0 ? take_part(&amount, &total, passable) : 0;
        costing->passed[earlier] = MIN(costing->passed[earlier] + part, MG_TIME_MAX / 2);
    }
    MgTimeTotal cost = {graph->stops[releaser].actor, MG_NO_KIND};
    for (size_t i = 0; i < n_slots; i++) {
        const uint32_t slot = costing->used_slots.items[i];
        if (excesses[i] == 0)
            continue;
        cost.kind = slot == costing->no_kind_slot ? MG_NO_KIND : slot;
        cost.time = take_part(&amount, &total, excesses[i]);
        add_cost(costing, cost, locate_slot(costing, releaser_since, releaser, slot));
    }
    /* Where the releaser did no more of anything, it was late from the start. */
    cost.time = amount;
    add_cost(costing, cost,
             (MgInterval){graph->stops[releaser].start, graph->stops[releaser].start});
    costing->used_slots.length = 0;
}

static void take_stop(MgCosting *costing, MgStopId id)
{
    MgWaits *waits = costing->waits;
    const MgStop *stop = &waits->graph->stops[id];
    const MgTime waiting = mg_stop_get_waiting(waits->graph, stop, costing->range);
    waits->waiting = MIN(waits->waiting + waiting, MG_TIME_MAX);
    mg_time_totals_add(&waits->waits,
                       (MgTimeTotal){stop->actor, stop->kind, stop->pattern, waiting});
    if (stop->releaser == MG_NONE)
        add_cost(costing, (MgTimeTotal){stop->actor, stop->kind, .time = waiting},
                 (MgInterval){stop->start, stop->end});
    else if (waiting + costing->passed[id] > 0)
        charge(costing, id, waiting + costing->passed[id]);
}

static void sort_delays(const MgCosting *costing)
{
    MgWaits *waits = costing->waits;
    const uint32_t n_actors = waits->graph->n_actors;
    waits->first_delay = g_new0(size_t, n_actors + 1);
    for (size_t i = 0; i < costing->delays.length; i++)
        waits->first_delay[costing->delays.items[i].actor]++;
    for (MgActorId actor = 1; actor <= n_actors; actor++)
        waits->first_delay[actor] += waits->first_delay[actor - 1];
    mg_store_reserve(&waits->delays, costing->delays.length + 1);
    waits->delays.length = costing->delays.length;
    for (size_t i = 0; i < costing->delays.length; i++)
        waits->delays.items[--waits->first_delay[costing->delays.items[i].actor]] =
            costing->delays.items[i].delay;
}

MgWaits *mg_waits_new(const MgGraph *graph, MgInterval range, bool are_located,
                      MgProgress *progress, GError **error)
{
    g_return_val_if_fail(graph != NULL, NULL);
    mg_progress_begin(progress, _("Following the waits to their causes"));
    g_autoptr(MgWaits) waits = g_new0(MgWaits, 1);
    waits->graph = graph;
    const uint32_t n_kinds = mg_strings_count(&graph->trace->kinds);
    MgCosting costing = {waits,
                         range,
                         n_kinds,
                         .first_share = mg_store_alloc(graph->n_stops + 1, sizeof(size_t)),
                         .passed = mg_store_alloc(graph->n_stops + 1, sizeof(MgTime)),
                         .locates = are_located,
                         .differences = g_new0(MgTime, n_kinds + 1)};
    memset(costing.passed, 0, graph->n_stops * sizeof(MgTime));
    for (MgActorId actor = 0; actor < graph->n_actors; actor++)
        share_work(&costing, &graph->actors[actor]);
    for (uint32_t i = graph->n_stops; i-- > 0;) {
        if (i % STOPS_BETWEEN_CHECKS == 0) {
            mg_progress_set(progress, 1 - (double)i / graph->n_stops);
            if (mg_progress_is_cancelled(progress))
                break;
        }
        if (graph->order[i] < graph->first_meeting)
            take_stop(&costing, graph->order[i]);
    }
    if (are_located)
        sort_delays(&costing);
    mg_store_free(costing.delays.items);
    g_free(costing.excesses.items);
    mg_store_free(costing.shares.items);
    mg_store_free(costing.first_share);
    mg_store_free(costing.passed);
    g_free(costing.differences);
    g_free(costing.used_slots.items);
    mg_time_totals_sort(&waits->waits);
    mg_time_totals_sort(&waits->costs);
    return mg_progress_check(progress, error) ? g_steal_pointer(&waits) : NULL;
}

void mg_waits_free(MgWaits *waits)
{
    mg_time_totals_clear(&waits->waits);
    mg_time_totals_clear(&waits->costs);
    mg_store_free(waits->delays.items);
    g_free(waits->first_delay);
    g_free(waits);
}

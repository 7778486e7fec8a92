#include "causes/mg-weaver.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "causes/mg-graph-order.h"
#include "trace/mg-tracks.h"

#include <stdlib.h>

/* Of stops and of dependencies, so that their ids fit in 32 bits with room to spare. */
#define MAX_COUNT 2000000000U

typedef struct {
    MgStopId stop;
    MgStopId releaser;
    uint8_t pattern;
    bool is_supposed;
} MgTie;

typedef struct {
    uint32_t n_stops;   /* besides its birth and its death */
    MgStopId birth;     /* or MG_NONE, unless it was asked for */
    MgTime last_moment; /* of its life, or 0 to go by its lane */
    bool is_actor;
    bool has_peers;
} MgCandidateActor;

struct MgWeaver {
    MgTrace *trace;
    uint32_t *main_lanes;
    MgCandidateActor *resources;
    MG_VECTOR(MgStop) stops; /* `actor` holds the resource for now */
    MG_VECTOR(MgTie) ties;
    uint32_t n_meetings;
    uint64_t n_inferred;
};

MgWeaver *mg_weaver_new(MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, NULL);
    MgWeaver *weaver = g_new0(MgWeaver, 1);
    weaver->trace = trace;
    weaver->main_lanes = mg_tracks_dup_main_lanes(trace);
    weaver->resources = g_new(MgCandidateActor, trace->n_resources);
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++)
        weaver->resources[resource] = (MgCandidateActor){.birth = MG_NONE};
    return weaver;
}

void mg_weaver_free(MgWeaver *weaver)
{
    g_free(weaver->main_lanes);
    g_free(weaver->resources);
    mg_store_free(weaver->stops.items);
    mg_store_free(weaver->ties.items);
    g_free(weaver);
}

const MgLane *mg_weaver_get_lane(const MgWeaver *weaver, MgResourceId resource)
{
    const uint32_t lane = weaver->main_lanes[resource];
    return lane != MG_NONE ? &weaver->trace->records[MG_RECORD_STATE].lanes[lane] : NULL;
}

void mg_weaver_note_peer(MgWeaver *weaver, MgResourceId resource)
{
    weaver->resources[resource].has_peers = true;
}

void mg_weaver_count_inferred(MgWeaver *weaver)
{
    weaver->n_inferred++;
}

static MgStopId push_stop(MgWeaver *weaver, MgResourceId resource, MgTime start, MgTime end,
                          MgKindId kind)
{
    if (weaver->stops.length < MAX_COUNT)
        mg_store_push(&weaver->stops,
                      (MgStop){start, MAX(start, end), resource, kind, .releaser = MG_NONE});
    return (MgStopId)weaver->stops.length - 1;
}

MgStopId mg_weaver_add_stop(MgWeaver *weaver, MgResourceId resource, MgTime start, MgTime end,
                            MgKindId kind)
{
    weaver->resources[resource].is_actor = true;
    weaver->resources[resource].n_stops++;
    return push_stop(weaver, resource, start, end, kind);
}

MgStopId mg_weaver_get_birth(MgWeaver *weaver, MgResourceId resource)
{
    MgCandidateActor *candidate = &weaver->resources[resource];
    candidate->is_actor = true;
    if (candidate->birth == MG_NONE)
        candidate->birth = push_stop(weaver, resource, 0, 0, MG_NO_KIND);
    return candidate->birth;
}

void mg_weaver_end_life(MgWeaver *weaver, MgResourceId resource, MgTime time)
{
    weaver->resources[resource].last_moment = MAX(time, 1);
}

MgStopId mg_weaver_add_meeting(MgWeaver *weaver)
{
    weaver->n_meetings++;
    return push_stop(weaver, MG_NONE, 0, 0, MG_NO_KIND);
}

MgInterval mg_weaver_get_span(const MgWeaver *weaver, MgStopId stop)
{
    return (MgInterval){weaver->stops.items[stop].start, weaver->stops.items[stop].end};
}

void mg_weaver_depend(MgWeaver *weaver, MgStopId stop, MgStopId releaser, MgWaitPattern pattern)
{
    if (stop != releaser)
        mg_store_push(&weaver->ties, (MgTie){stop, releaser, pattern, false});
}

void mg_weaver_suppose(MgWeaver *weaver, MgStopId stop, MgStopId releaser, MgWaitPattern pattern)
{
    const MgInterval span = mg_weaver_get_span(weaver, stop);
    const MgTime release = weaver->stops.items[releaser].start;
    if (release <= span.to && span.to - release < release - span.from)
        mg_store_push(&weaver->ties, (MgTie){stop, releaser, pattern, true});
}

void mg_weaver_note_team_bound(MgWeaver *weaver, MgStopId stop)
{
    weaver->stops.items[stop].bounds_team = true;
}

void mg_weaver_wait_outside(MgWeaver *weaver, MgStopId stop)
{
    weaver->stops.items[stop].pattern = MG_WAIT_OUTSIDE;
}

/* Gives each actor its run of stops. */
static void list_actors(const MgWeaver *weaver, MgGraph *graph)
{
    MG_VECTOR(MgActor) actors = {0};
    graph->actor_by_resource = g_new(MgActorId, graph->trace->n_resources);
    MgStopId next = 0;
    for (MgResourceId resource = 0; resource < graph->trace->n_resources; resource++) {
        const MgCandidateActor *candidate = &weaver->resources[resource];
        graph->actor_by_resource[resource] = candidate->is_actor ? actors.length : MG_NONE;
        if (!candidate->is_actor)
            continue;
        mg_vector_push(&actors, (MgActor){resource, weaver->main_lanes[resource], next,
                                          next + candidate->n_stops + 2, candidate->has_peers,
                                          candidate->last_moment > 0});
        next += candidate->n_stops + 2;
    }
    graph->n_actors = actors.length;
    graph->actors = actors.items;
    graph->first_meeting = next;
    graph->n_stops = next + weaver->n_meetings;
}

static int compare_stops(const void *first, const void *second)
{
    const MgStop *a = first;
    const MgStop *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->first_dependency > b->first_dependency) -
           (a->first_dependency < b->first_dependency);
}

/* Sorts the stops between an actor's birth and death. `first_dependency` holds their first ids. */
static void sort_stops(MgGraph *graph, const MgActor *actor, MgStopId *places)
{
    MgStop *first = &graph->stops[actor->first_stop + 1];
    const size_t count = actor->end_stop - actor->first_stop - 2;
    size_t n_sorted = 1;
    while (n_sorted < count && first[n_sorted - 1].start <= first[n_sorted].start)
        n_sorted++;
    if (n_sorted < count)
        qsort(first, count, sizeof *first, compare_stops);
    for (size_t i = 0; i < count; i++) {
        places[first[i].first_dependency] = actor->first_stop + 1 + i;
        if (i + 1 < count)
            first[i].end = MIN(first[i].end, first[i + 1].start);
    }
}

static void set_life(const MgWeaver *weaver, MgGraph *graph, MgActorId id)
{
    const MgActor *actor = &graph->actors[id];
    MgStop *birth = &graph->stops[actor->first_stop];
    MgStop *death = &graph->stops[actor->end_stop - 1];
    const bool has_stops = death > birth + 1;
    MgInterval life = {has_stops ? birth[1].start : MG_TIME_MAX, has_stops ? death[-1].end : 0};
    if (actor->lane != MG_NONE) {
        const MgRecords *states = &graph->trace->records[MG_RECORD_STATE];
        const MgLane *lane = &states->lanes[actor->lane];
        for (MgRow row = lane->first_row; row < lane->end_row; row++)
            life.to = MAX(life.to, states->end[row]);
        if (lane->end_row > lane->first_row)
            life.from = MIN(life.from, states->start[lane->first_row]);
    }
    const MgTime last_moment = weaver->resources[actor->resource].last_moment;
    if (last_moment > 0)
        life.to = MAX(last_moment, has_stops ? death[-1].end : 0);
    life.from = MIN(life.from, life.to);
    *birth = (MgStop){life.from, life.from, id, MG_NO_KIND, .releaser = MG_NONE};
    *death = (MgStop){life.to, life.to, id, MG_NO_KIND, .releaser = MG_NONE};
}

/* Returns where each of the weaver's stops went. */
static MgStopId *place_stops(MgWeaver *weaver, MgGraph *graph)
{
    MgStopId *places = mg_store_alloc(weaver->stops.length + 1, sizeof *places);
    g_autofree uint32_t *n_placed = g_new0(uint32_t, graph->n_actors + 1);
    graph->stops = mg_store_alloc(graph->n_stops + 1, sizeof(MgStop));
    MgStopId next_meeting = graph->first_meeting;
    for (MgStopId id = 0; id < weaver->stops.length; id++) {
        MgStop stop = weaver->stops.items[id];
        if (stop.actor == MG_NONE) {
            places[id] = next_meeting++;
        } else {
            const bool is_birth = weaver->resources[stop.actor].birth == id;
            stop.actor = graph->actor_by_resource[stop.actor];
            g_assert(graph->actors != NULL);
            places[id] =
                graph->actors[stop.actor].first_stop + (is_birth ? 0 : ++n_placed[stop.actor]);
        }
        if (stop.kind != MG_NO_KIND)
            graph->is_stop_kind[stop.kind] = true;
        stop.first_dependency = id;
        graph->stops[places[id]] = stop;
    }
    g_clear_pointer(&weaver->stops.items, mg_store_free);
    graph->stops[graph->n_stops] = (MgStop){0};
    for (MgActorId actor = 0; actor < graph->n_actors; actor++) {
        sort_stops(graph, &graph->actors[actor], places);
        set_life(weaver, graph, actor);
    }
    return places;
}

static void take_release(MgGraph *graph, const MgTie *tie)
{
    MgStop *stop = &graph->stops[tie->stop];
    const MgStopId releaser = tie->releaser >= graph->first_meeting
                                  ? graph->stops[tie->releaser].releaser
                                  : tie->releaser;
    if (releaser == MG_NONE || (stop->releaser != MG_NONE &&
                                graph->stops[releaser].start <= graph->stops[stop->releaser].start))
        return;
    stop->releaser = releaser;
    stop->pattern = tie->pattern;
    graph->has_waits |= stop->kind != MG_NO_KIND || stop->end > stop->start;
    if (stop->actor == MG_NONE)
        stop->start = stop->end = graph->stops[releaser].start;
}

static bool is_borne_out(const MgGraph *graph, const MgTie *tie)
{
    const MgStop *stop = &graph->stops[tie->stop];
    const MgTime sure = stop->releaser != MG_NONE ? mg_stop_get_release(graph, stop) : stop->start;
    const MgTime release = graph->stops[tie->releaser].start;
    return stop->end - release < release - sure;
}

/* Finds each stop's latest release, and forgets the suppositions that explain nothing. */
static void find_releases(MgWeaver *weaver, MgGraph *graph)
{
    MgTie *ties = weaver->ties.items;
    for (size_t i = 0; i < weaver->ties.length; i++) {
        if (ties[i].stop >= graph->first_meeting)
            take_release(graph, &ties[i]);
    }
    for (size_t i = 0; i < weaver->ties.length; i++) {
        if (ties[i].stop < graph->first_meeting && !ties[i].is_supposed)
            take_release(graph, &ties[i]);
    }
    size_t n_kept = 0;
    for (size_t i = 0; i < weaver->ties.length; i++) {
        if (ties[i].is_supposed && !is_borne_out(graph, &ties[i]))
            continue;
        if (ties[i].is_supposed)
            take_release(graph, &ties[i]);
        ties[n_kept++] = ties[i];
    }
    weaver->ties.length = n_kept;
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        MgStop *birth = &graph->stops[actor->first_stop];
        if (birth->releaser != MG_NONE)
            birth->start = MIN(birth->end, graph->stops[birth->releaser].start);
    }
}

static void list_dependencies(MgWeaver *weaver, MgGraph *graph)
{
    for (MgStopId id = 0; id <= graph->n_stops; id++)
        graph->stops[id].first_dependency = 0;
    for (size_t i = 0; i < weaver->ties.length; i++)
        graph->stops[weaver->ties.items[i].stop].first_dependency++;
    for (MgStopId id = 1; id <= graph->n_stops; id++)
        graph->stops[id].first_dependency += graph->stops[id - 1].first_dependency;
    graph->dependencies = mg_store_alloc(weaver->ties.length + 1, sizeof(MgStopId));
    for (size_t i = weaver->ties.length; i-- > 0;) {
        const MgTie *tie = &weaver->ties.items[i];
        graph->dependencies[--graph->stops[tie->stop].first_dependency] = tie->releaser;
    }
    g_clear_pointer(&weaver->ties.items, mg_store_free);
}

MgGraph *mg_weaver_finish(MgWeaver *weaver, MgProgress *progress, GError **error)
{
    g_return_val_if_fail(weaver != NULL, NULL);
    if (weaver->stops.length >= MAX_COUNT || weaver->ties.length >= MAX_COUNT) {
        g_set_error(
            error, MG_ERROR, MG_ERROR_INPUT,
            _("%s has over 2,000 million calls or messages, too many to follow their waits. "
              "Record a shorter run."),
            weaver->trace->name);
        return NULL;
    }
    if (!mg_progress_check(progress, error))
        return NULL;
    g_autoptr(MgGraph) graph = g_new0(MgGraph, 1);
    graph->trace = mg_trace_ref(weaver->trace);
    graph->n_inferred = weaver->n_inferred;
    graph->is_stop_kind = g_new0(bool, mg_strings_count(&graph->trace->kinds) + 1);
    list_actors(weaver, graph);
    MgStopId *places = place_stops(weaver, graph);
    for (size_t i = 0; i < weaver->ties.length; i++) {
        MgTie *tie = &weaver->ties.items[i];
        tie->stop = places[tie->stop];
        tie->releaser = places[tie->releaser];
    }
    mg_store_free(places);
    find_releases(weaver, graph);
    list_dependencies(weaver, graph);
    mg_graph_order(graph);
    return mg_progress_check(progress, error) ? g_steal_pointer(&graph) : NULL;
}

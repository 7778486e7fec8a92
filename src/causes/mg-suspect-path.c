/* Work that has no like to be cut down to: that of actors with no peers, and that done in a lock.
 * Each suspect is tried with none of it. */
#include "causes/mg-causes-private.h"

#include "causes/mg-run-path.h"
#include "causes/mg-time-totals.h"
#include "causes/mg-work-walk.h"
#include "derive/mg-call-classes.h"

/* As a share of the range. */
#define LEAST_GAIN 0.05
#define MAX_SUSPECTS 12
#define LEAST_PAUSES 10

/* Its kind is that of its longest time on the path, and its span that of its legs. */
static MgSuspect describe_actor(const MgRunPath *path, MgActorId actor)
{
    MgSuspect suspect = {MG_BLAME_PATH, .span = {MG_TIME_MAX, 0}};
    g_auto(MgTimeTotals) kinds = {0};
    for (const MgPathLeg *leg = path->legs.items; leg < path->legs.items + path->legs.length;
         leg++) {
        if (leg->actor != actor)
            continue;
        mg_time_totals_add(&kinds, (MgTimeTotal){.kind = leg->kind, .time = leg->end - leg->start});
        suspect.span = (MgInterval){MIN(suspect.span.from, leg->start), leg->end};
    }
    mg_time_totals_sort(&kinds);
    suspect.command =
        mg_processes_get_command(path->graph->processes, path->graph->actors[actor].resource);
    suspect.kind = kinds.list.items[0].kind;
    suspect.time = kinds.list.items[0].time;
    mg_vector_push(&suspect.actors, actor);
    return suspect;
}

/* A client that pauses between its requests, or a server that has none, does as it should. */
static bool is_pacing(const MgGraph *graph, const MgActor *actor, MgKindId kind)
{
    const MgTrace *trace = graph->trace;
    const char *name = mg_trace_get_work_name(trace, kind);
    if (actor->lane == MG_NONE ||
        (mg_call_classify(name) != MG_CLASS_SYNCHRONISATION && !g_str_has_prefix(name, "accept")))
        return false;
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    g_autofree size_t *counts = g_new0(size_t, mg_strings_count(&trace->kinds));
    bool uses_network = false;
    for (MgRow row = states->lanes[actor->lane].first_row; row < states->lanes[actor->lane].end_row;
         row++) {
        if (counts[states->kind[row]]++ > 0)
            continue;
        const char *call = mg_strings_get(&trace->kinds, states->kind[row]);
        uses_network |= strcmp(call, "connect") == 0 || g_str_has_prefix(call, "accept");
    }
    return uses_network && counts[kind] >= LEAST_PAUSES;
}

/* Takes away its work, and its waits for a timer, a device or a CPU. */
static void spare_actor(MgReplay *replay, const MgActor *actor)
{
    for (MgStopId id = actor->first_stop + 1; id < actor->end_stop; id++) {
        const MgStop *stop = &replay->graph->stops[id];
        replay->savings[id] = mg_stop_get_work(stop, replay->range);
        if (stop[-1].pattern == MG_WAIT_OUTSIDE)
            replay->savings[id] += mg_stop_get_waiting(replay->graph, stop - 1, replay->range);
    }
}

void mg_suspect_path(MgInquiry *inquiry)
{
    const MgGraph *graph = inquiry->causes->graph;
    const MgInterval range = inquiry->causes->range;
    const MgTime least = MAX(mg_inquiry_get_share(inquiry, LEAST_GAIN), 1);
    g_autoptr(MgRunPath) path = mg_run_path_new(graph, range);
    g_auto(MgTimeTotals) totals = {0};
    for (const MgPathLeg *leg = path->legs.items; leg < path->legs.items + path->legs.length; leg++)
        mg_time_totals_add(&totals, (MgTimeTotal){leg->actor, .time = leg->end - leg->start});
    mg_time_totals_sort(&totals);
    for (size_t i = 0;
         i < MIN(totals.list.length, MAX_SUSPECTS) && totals.list.items[i].time >= least &&
         !mg_progress_is_cancelled(inquiry->progress);
         i++) {
        const MgActor *actor = &graph->actors[totals.list.items[i].actor];
        if (!mg_scope_has(inquiry->scope, actor->resource))
            continue;
        MgSuspect suspect = describe_actor(path, totals.list.items[i].actor);
        if (!is_pacing(graph, actor, suspect.kind)) {
            spare_actor(&inquiry->replay, actor);
            suspect.gain = mg_inquiry_try(inquiry);
        }
        if (suspect.gain >= least)
            mg_inquiry_convict(inquiry, suspect);
        else
            g_free(suspect.actors.items);
        mg_inquiry_forget_savings(inquiry);
    }
}

/* The holders, and what they do most while they hold a lock. */
static MgSuspect describe_holders(const MgReplay *replay)
{
    const MgGraph *graph = replay->graph;
    MgSuspect suspect = {MG_BLAME_LOCKED, .span = {MG_TIME_MAX, 0}};
    g_auto(MgTimeTotals) kinds = {0};
    for (MgActorId id = 0; id < graph->n_actors; id++) {
        const MgActor *actor = &graph->actors[id];
        g_auto(MgWorkWalk) walk = mg_work_walk_begin(graph, actor);
        const size_t n_earlier = suspect.repeats;
        for (MgStopId stop = actor->first_stop + 1; stop < actor->end_stop; stop++) {
            if (replay->savings[stop] == 0)
                continue;
            MgInterval work = mg_stop_get_work_span(&graph->stops[stop], replay->range);
            suspect.span =
                (MgInterval){MIN(suspect.span.from, work.from), MAX(suspect.span.to, work.to)};
            suspect.repeats++;
            for (MgWorkStretch stretch; mg_work_walk_next(&walk, &work, &stretch);)
                mg_time_totals_add(&kinds, (MgTimeTotal){.kind = stretch.kind,
                                                         .time = stretch.end - stretch.start});
        }
        if (suspect.repeats > n_earlier)
            mg_vector_push(&suspect.actors, id);
    }
    mg_time_totals_sort(&kinds);
    suspect.kind = kinds.list.items[0].kind;
    suspect.time = kinds.list.items[0].time / (MgTime)MAX(suspect.actors.length, 1);
    return suspect;
}

void mg_suspect_locks(MgInquiry *inquiry)
{
    const MgGraph *graph = inquiry->causes->graph;
    const MgInterval range = inquiry->causes->range;
    bool has_any = false;
    for (const MgStop *stop = graph->stops; stop < graph->stops + graph->first_meeting; stop++) {
        if (stop->pattern != MG_WAIT_LOCK || stop->releaser == MG_NONE ||
            mg_stop_is_first(graph, stop->releaser))
            continue;
        const MgStop *release = &graph->stops[stop->releaser];
        if (!graph->actors[release->actor].has_peers ||
            !mg_scope_has(inquiry->scope, graph->actors[release->actor].resource))
            continue;
        inquiry->replay.savings[stop->releaser] = mg_stop_get_work(release, range);
        has_any |= inquiry->replay.savings[stop->releaser] > 0;
    }
    if (!has_any)
        return;
    /* Work in a lock is part of a thread's share too, so only the waiting speaks against it. */
    MgTime waiting = 0;
    for (const MgStop *stop = graph->stops; stop < graph->stops + graph->first_meeting; stop++)
        waiting += stop->pattern == MG_WAIT_LOCK
                       ? mg_stop_get_waiting(graph, stop, range) / graph->n_actors
                       : 0;
    const MgTime least = MAX(mg_inquiry_get_share(inquiry, LEAST_GAIN), 1);
    const MgTime gain = waiting >= least ? mg_inquiry_try(inquiry) : 0;
    if (gain >= least) {
        MgSuspect suspect = describe_holders(&inquiry->replay);
        suspect.gain = gain;
        mg_inquiry_convict(inquiry, suspect);
    }
    mg_inquiry_forget_savings(inquiry);
}

#include "causes/mg-causes-private.h"

#include "base/mg-i18n.h"

#include <stdlib.h>

#define MAX_CAUSES 7
/* Replays beyond the needed ones may visit this many stops in all, or else be this few. */
#define SPARE_STOPS 20000000
#define LEAST_SPARE_REPLAYS 6
/* An actor waits for a cause if the fix would spare it this share of the gain. */
#define LEAST_SHARE_WAITED 0.1

MgTime mg_inquiry_try(MgInquiry *inquiry)
{
    inquiry->n_spare_replays--;
    return inquiry->replay.range.to - inquiry->replay.range.from - mg_replay_run(&inquiry->replay);
}

void mg_inquiry_forget_savings(MgInquiry *inquiry)
{
    memset(inquiry->replay.savings, 0, inquiry->replay.graph->n_stops * sizeof(MgTime));
}

static int compare_actors(const void *a, const void *b)
{
    return (*(const MgActorId *)a > *(const MgActorId *)b) -
           (*(const MgActorId *)a < *(const MgActorId *)b);
}

void mg_inquiry_convict(MgInquiry *inquiry, MgSuspect suspect)
{
    const MgReplay *replay = &inquiry->replay;
    const MgGraph *graph = replay->graph;
    qsort(suspect.actors.items, suspect.actors.length, sizeof(MgActorId), compare_actors);
    suspect.graph = graph;
    suspect.felt_until = suspect.span.to;
    for (MgActorId id = 0; id < graph->n_actors; id++) {
        const MgActor *actor = &graph->actors[id];
        MgTime spared = 0;
        for (MgStopId stop = actor->first_stop; stop < actor->end_stop; stop++) {
            const MgTime shorter = mg_stop_get_waiting(graph, &graph->stops[stop], replay->range) -
                                   mg_replay_get_waiting(replay, stop);
            spared += shorter;
            if ((double)shorter > LEAST_SHARE_WAITED * (double)suspect.gain)
                suspect.felt_until = MAX(suspect.felt_until, graph->stops[stop].end);
            if (replay->savings[stop] != 0)
                mg_vector_push(&suspect.savings, (MgSaving){stop, replay->savings[stop]});
        }
        const bool is_at_fault = suspect.blame != MG_BLAME_LOCKED &&
                                 bsearch(&id, suspect.actors.items, suspect.actors.length,
                                         sizeof id, compare_actors) != NULL;
        if (is_at_fault || (double)spared < LEAST_SHARE_WAITED * (double)suspect.gain)
            continue;
        suspect.waiting = MIN(suspect.waiting + spared, MG_TIME_MAX);
        suspect.n_waiters++;
    }
    /* The last stage of a pipeline holds the run up, though nobody waits for it. */
    if (suspect.n_waiters > 0 || suspect.blame == MG_BLAME_SLOW) {
        mg_vector_push(&inquiry->causes->list, suspect);
        return;
    }
    g_free(suspect.actors.items);
    g_free(suspect.savings.items);
}

static MgTime measure_levelling(MgInquiry *inquiry, const MgBursts *bursts)
{
    for (size_t group = 0; group < bursts->groups.length; group++) {
        const MgPeers *peers = &bursts->groups.items[group];
        for (size_t member = 0; member < peers->actors.length; member++) {
            const MgBurst *own = mg_peers_get_bursts(peers, member);
            for (size_t place = 0; place < peers->n_places; place++) {
                if (own[place].work > peers->typical[place])
                    mg_peers_shorten(bursts->graph, peers, member, place,
                                     own[place].work - peers->typical[place], 1,
                                     inquiry->replay.range, inquiry->replay.savings);
            }
        }
    }
    return mg_inquiry_try(inquiry);
}

static int compare_gains(const void *first, const void *second)
{
    const MgSuspect *a = first;
    const MgSuspect *b = second;
    if (a->standing != b->standing)
        return a->standing > b->standing ? 1 : -1;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return compare_actors(a->actors.items, b->actors.items);
}

static void shorten_list(MgCauses *causes, size_t length)
{
    for (; causes->list.length > length; causes->list.length--) {
        g_free(mg_vector_last(&causes->list).actors.items);
        g_free(mg_vector_last(&causes->list).savings.items);
    }
}

static void inquire(MgCauses *causes, const MgBursts *bursts, const MgScope *scope,
                    MgProgress *progress)
{
    const MgGraph *graph = bursts->graph;
    MgInquiry inquiry = {causes, scope, mg_replay_begin(graph, causes->range), progress,
                         MAX(SPARE_STOPS / graph->n_stops, LEAST_SPARE_REPLAYS)};
    for (size_t group = 0; group < bursts->groups.length; group++) {
        mg_suspect_peers(&inquiry, &bursts->groups.items[group]);
        if (bursts->groups.items[group].lighter_share > 0)
            mg_suspect_crowd(&inquiry, &bursts->groups.items[group]);
    }
    if (!causes->has_peers)
        mg_suspect_path(&inquiry);
    mg_suspect_locks(&inquiry);
    if (causes->list.length > 1)
        qsort(causes->list.items, causes->list.length, sizeof(MgSuspect), compare_gains);
    shorten_list(causes, MAX_CAUSES);
    if ((causes->list.length == 0 || causes->list.items[0].standing == MG_STANDING_CROWD) &&
        causes->has_peers)
        causes->levelling_gain = measure_levelling(&inquiry, bursts);
    mg_replay_clear(&inquiry.replay);
}

MgCauses *mg_causes_new(const MgBursts *bursts, const MgScope *scope, MgProgress *progress,
                        GError **error)
{
    g_return_val_if_fail(bursts != NULL && scope != NULL, NULL);
    const MgGraph *graph = bursts->graph;
    g_autoptr(MgCauses) causes = g_new0(MgCauses, 1);
    causes->graph = graph;
    causes->range = mg_interval_from_scope(scope, graph->trace);
    causes->has_peers = bursts->groups.length > 0;
    if (mg_graph_has_dependencies(graph)) {
        mg_progress_begin(progress, _("Replaying the run without each suspect"));
        inquire(causes, bursts, scope, progress);
        causes->efficiency = mg_efficiency_measure(graph, scope);
    }
    /* Growth is measured from the first step to the last. */
    const bool is_whole = causes->range.to - causes->range.from == graph->trace->duration;
    if (is_whole && bursts->groups.length == 1)
        causes->growth = mg_peers_find_growth(bursts->groups.items, NULL, 0);
    for (size_t i = 0; i < causes->list.length && !is_whole; i++)
        causes->list.items[i].growth = (MgGrowth){0};
    return mg_progress_check(progress, error) ? g_steal_pointer(&causes) : NULL;
}

void mg_causes_free(MgCauses *causes)
{
    shorten_list(causes, 0);
    g_free(causes->list.items);
    g_free(causes);
}

/* Half of a program that always works longer than the other half. */
#include "causes/mg-causes-private.h"

#include "causes/mg-time-totals.h"
#include "causes/mg-work-walk.h"

/* As a share of the range. */
#define LEAST_GAIN 0.05
/* Past this ratio of numbers, it is the few who are light that stand out. */
#define MOST_HEAVY_PER_LIGHT 1.25

static MgKindId find_main_kind(const MgGraph *graph, const MgActor *actor, MgInterval range)
{
    g_auto(MgTimeTotals) kinds = {0};
    g_auto(MgWorkWalk) walk = mg_work_walk_begin(graph, actor);
    for (MgStopId stop = actor->first_stop + 1; stop < actor->end_stop; stop++) {
        MgInterval work = mg_stop_get_work_span(&graph->stops[stop], range);
        for (MgWorkStretch stretch; mg_work_walk_next(&walk, &work, &stretch);)
            mg_time_totals_add(
                &kinds, (MgTimeTotal){.kind = stretch.kind, .time = stretch.end - stretch.start});
    }
    mg_time_totals_sort(&kinds);
    return kinds.list.length > 0 ? kinds.list.items[0].kind : MG_NO_KIND;
}

static MgTime measure_mean(const MgGraph *graph, const MgActorList *actors, MgInterval range,
                           MgKindId kind)
{
    MgTime mean = 0;
    for (size_t i = 0; i < actors->length; i++)
        mean += mg_actor_measure_kind(graph, &graph->actors[actors->items[i]], range, kind) /
                (MgTime)actors->length;
    return mean;
}

void mg_suspect_crowd(MgInquiry *inquiry, const MgPeers *heavy)
{
    const MgGraph *graph = inquiry->causes->graph;
    const MgInterval range = inquiry->causes->range;
    const MgActorList *light = &heavy[1].actors;
    if ((double)heavy->actors.length > MOST_HEAVY_PER_LIGHT * (double)light->length)
        return;
    MgSuspect suspect = {MG_BLAME_SLOW, .standing = MG_STANDING_CROWD, .span = range};
    for (size_t member = 0; member < heavy->actors.length; member++) {
        const MgActor *actor = &graph->actors[heavy->actors.items[member]];
        if (!mg_scope_has(inquiry->scope, actor->resource))
            continue;
        mg_vector_push(&suspect.actors, heavy->actors.items[member]);
        for (MgStopId stop = actor->first_stop + 1; stop < actor->end_stop; stop++)
            inquiry->replay.savings[stop] =
                (MgTime)((1 - heavy->lighter_share) *
                         (double)mg_stop_get_work(&graph->stops[stop], range));
    }
    suspect.gain = mg_inquiry_try(inquiry);
    if (suspect.actors.length > 0 && suspect.gain > mg_inquiry_get_share(inquiry, LEAST_GAIN)) {
        suspect.kind = find_main_kind(graph, &graph->actors[suspect.actors.items[0]], range);
        suspect.time = measure_mean(graph, &suspect.actors, range, suspect.kind);
        suspect.peers_time = measure_mean(graph, light, range, suspect.kind);
        mg_inquiry_convict(inquiry, suspect);
    } else {
        g_free(suspect.actors.items);
    }
    mg_inquiry_forget_savings(inquiry);
}

#include "causes/mg-effects.h"

#include "causes/mg-replay.h"

/* A wait is the cause's if the fix takes this share of it away. */
#define LEAST_SHARE_SPARED 0.5

static void add_spans(MgEffects *effects, const MgReplay *replay, const MgSuspect *suspect,
                      MgStopId id)
{
    const MgStop *stop = &effects->graph->stops[id];
    if (replay->savings[id] > 0) {
        const MgTime end = mg_interval_clamp(replay->range, stop->start);
        mg_vector_push(&effects->spans[MG_EFFECT_DELAY],
                       (MgInterval){end - replay->savings[id], end});
    }
    const MgTime waiting = mg_stop_get_waiting(effects->graph, stop, replay->range);
    const MgTime spared = waiting - mg_replay_get_waiting(replay, id);
    /* After a fix, chance waits fall elsewhere: those that merely move are not the cause's. */
    if (spared > 0 && (double)spared >= LEAST_SHARE_SPARED * (double)waiting &&
        stop->start <= suspect->felt_until) {
        const MgTime end =
            mg_interval_clamp(replay->range, mg_stop_get_release(effects->graph, stop));
        mg_vector_push(&effects->spans[MG_EFFECT_WAIT], (MgInterval){end - spared, end});
    }
}

MgEffects *mg_effects_new(const MgCauses *causes, const MgSuspect *suspect)
{
    g_return_val_if_fail(causes != NULL && suspect != NULL, NULL);
    const MgGraph *graph = causes->graph;
    g_auto(MgReplay) replay = mg_replay_begin(graph, causes->range);
    for (size_t i = 0; i < suspect->savings.length; i++)
        replay.savings[suspect->savings.items[i].stop] = suspect->savings.items[i].time;
    mg_replay_run(&replay);

    MgEffects *effects = g_new0(MgEffects, 1);
    effects->graph = graph;
    for (MgEffect effect = 0; effect < MG_N_EFFECTS; effect++)
        effects->first[effect] = g_new0(size_t, graph->n_actors + 1);
    for (MgActorId actor = 0; actor < graph->n_actors; actor++) {
        for (MgStopId id = graph->actors[actor].first_stop; id < graph->actors[actor].end_stop;
             id++)
            add_spans(effects, &replay, suspect, id);
        for (MgEffect effect = 0; effect < MG_N_EFFECTS; effect++)
            effects->first[effect][actor + 1] = effects->spans[effect].length;
    }
    return effects;
}

void mg_effects_free(MgEffects *effects)
{
    for (MgEffect effect = 0; effect < MG_N_EFFECTS; effect++) {
        g_free(effects->spans[effect].items);
        g_free(effects->first[effect]);
    }
    g_free(effects);
}

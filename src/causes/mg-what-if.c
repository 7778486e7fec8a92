#include "causes/mg-what-if.h"

#include "base/mg-patterns.h"
#include "causes/mg-replay.h"
#include "causes/mg-work-walk.h"

static MgInterval narrow(MgInterval range, const MgScope *scope, const MgTrace *trace)
{
    const MgInterval own = mg_interval_from_scope(scope, trace);
    return (MgInterval){mg_interval_clamp(range, own.from), mg_interval_clamp(range, own.to)};
}

/* Multiplies what the savings have left of an actor's work in `span` by `factor`. */
static void scale_work(const MgReplay *replay, const MgActor *actor, MgInterval span, double factor)
{
    for (MgStopId id = actor->first_stop + 1; id < actor->end_stop; id++) {
        const MgStop *stop = &replay->graph->stops[id];
        const MgTime left = mg_stop_get_work(stop, replay->range) - replay->savings[id];
        replay->savings[id] +=
            (MgTime)((1 - factor) * (double)MIN(mg_stop_get_work(stop, span), left));
    }
}

static void fix(const MgReplay *replay, const MgBursts *bursts, const MgScope *fixed)
{
    const MgGraph *graph = replay->graph;
    const MgInterval span = narrow(replay->range, fixed, graph->trace);
    g_autofree bool *has_like = g_new0(bool, graph->n_actors + 1);
    for (size_t group = 0; group < bursts->groups.length; group++) {
        const MgPeers *peers = &bursts->groups.items[group];
        for (size_t member = 0; member < peers->actors.length; member++) {
            const MgActorId actor = peers->actors.items[member];
            has_like[actor] = !peers->is_singular[member];
            if (!has_like[actor] || !mg_scope_has(fixed, graph->actors[actor].resource))
                continue;
            for (size_t place = 0; place < peers->n_places; place++) {
                const MgTime excess =
                    mg_peers_get_bursts(peers, member)[place].work - peers->typical[place];
                if (excess > 0)
                    mg_peers_shorten(graph, peers, member, place, excess, 1, span, replay->savings);
            }
        }
    }
    for (MgActorId actor = 0; actor < graph->n_actors; actor++) {
        if (!has_like[actor] && mg_scope_has(fixed, graph->actors[actor].resource))
            scale_work(replay, &graph->actors[actor], span, 0);
    }
}

/* By kind, and then for work in no state. */
static double *list_factors(const MgGraph *graph, const MgSupposition *supposition)
{
    const uint32_t n_kinds = mg_strings_count(&graph->trace->kinds);
    double *factors = g_new(double, n_kinds + 1);
    for (MgKindId kind = 0; kind <= n_kinds; kind++) {
        const char *name = mg_trace_get_work_name(graph->trace, kind < n_kinds ? kind : MG_NO_KIND);
        factors[kind] = 1;
        for (size_t i = 0; i < supposition->n_scales; i++) {
            if (mg_pattern_matches(supposition->scales[i].pattern, name))
                factors[kind] = supposition->scales[i].factor;
        }
    }
    return factors;
}

/* That of the innermost open state that has one. */
static double find_factor(const MgGraph *graph, const MgWorkWalk *walk, const double *factors)
{
    for (size_t depth = walk->open.length; depth-- > 0;) {
        const double factor = factors[walk->states->kind[walk->open.items[depth]]];
        if (factor != 1)
            return factor;
    }
    return walk->open.length > 0 ? 1 : factors[mg_strings_count(&graph->trace->kinds)];
}

static void scale_kinds(const MgReplay *replay, const MgActor *actor, const double *factors)
{
    g_auto(MgWorkWalk) walk = mg_work_walk_begin(replay->graph, actor);
    for (MgStopId id = actor->first_stop + 1; id < actor->end_stop; id++) {
        MgInterval rest = mg_stop_get_work_span(&replay->graph->stops[id], replay->range);
        const MgTime work = rest.to - rest.from;
        double scaled = 0;
        for (MgWorkStretch stretch; mg_work_walk_next(&walk, &rest, &stretch);)
            scaled +=
                find_factor(replay->graph, &walk, factors) * (double)(stretch.end - stretch.start);
        if (work == 0)
            continue;
        const double left = scaled / (double)work * (double)(work - replay->savings[id]);
        replay->savings[id] = work - (MgTime)MIN(left + 0.5, (double)MG_TIME_MAX);
    }
}

MgTime mg_what_if(const MgBursts *bursts, MgInterval range, const MgSupposition *supposition)
{
    g_return_val_if_fail(bursts != NULL && supposition != NULL, 0);
    const MgGraph *graph = bursts->graph;
    g_auto(MgReplay) replay = mg_replay_begin(graph, range);
    g_autofree double *factors =
        supposition->n_scales > 0 ? list_factors(graph, supposition) : NULL;
    if (supposition->fixed != NULL)
        fix(&replay, bursts, supposition->fixed);
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        const MgScope *hastened = supposition->hastened;
        if (hastened != NULL && mg_scope_has(hastened, actor->resource))
            scale_work(&replay, actor, narrow(range, hastened, graph->trace), supposition->haste);
        if (factors != NULL)
            scale_kinds(&replay, actor, factors);
    }
    replay.transfer_factors = factors;
    replay.is_network_ideal = supposition->is_network_ideal;
    return mg_replay_run(&replay);
}

#include "causes/mg-efficiency.h"

#include "causes/mg-replay.h"

static MgTime measure_useful(const MgGraph *graph, const MgActor *actor, MgInterval range)
{
    MgTime useful = 0;
    for (MgStopId stop = actor->first_stop + 1; stop < actor->end_stop; stop++)
        useful += mg_stop_get_work(&graph->stops[stop], range);
    return useful;
}

MgEfficiency mg_efficiency_measure(const MgGraph *graph, const MgScope *scope)
{
    g_return_val_if_fail(graph != NULL && scope != NULL, (MgEfficiency){0});
    const MgInterval range = mg_interval_from_scope(scope, graph->trace);
    const MgActor *const end = graph->actors + graph->n_actors;
    bool has_peers = false;
    for (const MgActor *actor = graph->actors; actor < end; actor++)
        has_peers |= actor->has_peers && mg_scope_has(scope, actor->resource);
    uint32_t n_actors = 0;
    double sum = 0;
    MgTime most = 0;
    for (const MgActor *actor = graph->actors; actor < end; actor++) {
        if (actor->has_peers != has_peers || !mg_scope_has(scope, actor->resource))
            continue;
        const MgTime useful = measure_useful(graph, actor, range);
        n_actors++;
        sum += (double)useful;
        most = MAX(most, useful);
    }
    if (most == 0)
        return (MgEfficiency){0};

    g_auto(MgReplay) replay = mg_replay_begin(graph, range);
    replay.is_network_ideal = true;
    const MgTime duration = range.to - range.from;
    const MgTime replayed = mg_replay_run(&replay);
    const double ideal = (double)CLAMP(replayed, most, duration);
    return (MgEfficiency){
        .n_actors = n_actors,
        .are_peers = has_peers,
        .parallel = sum / n_actors / (double)duration,
        .load_balance = sum / n_actors / (double)most,
        .communication = (double)most / (double)duration,
        .serialisation = (double)most / ideal,
        .transfer = ideal / (double)duration,
    };
}

#include "causes/mg-replay.h"

#include "base/mg-store.h"

MgReplay mg_replay_begin(const MgGraph *graph, MgInterval range)
{
    MgReplay replay = {graph, range, mg_store_alloc(graph->n_stops + 1, sizeof(MgTime)),
                       .arrivals = mg_store_alloc(graph->n_stops + 1, sizeof(MgTime))};
    memset(replay.savings, 0, graph->n_stops * sizeof(MgTime));
    return replay;
}

void mg_replay_clear(MgReplay *replay)
{
    g_clear_pointer(&replay->savings, mg_store_free);
    g_clear_pointer(&replay->arrivals, mg_store_free);
}

static inline MgTime find_release(const MgReplay *replay, const MgStop *stop, MgTime earliest)
{
    for (uint32_t i = stop->first_dependency; i < stop[1].first_dependency; i++)
        earliest = MAX(earliest, replay->arrivals[replay->graph->dependencies[i]]);
    return earliest;
}

/* Negative where a clock puts the release after the stop's end. */
static inline MgTime get_transfer(const MgReplay *replay, const MgStop *stop)
{
    const MgTime release = stop->releaser != MG_NONE
                               ? MAX(stop->start, replay->graph->stops[stop->releaser].start)
                               : stop->start;
    const MgTime transfer = mg_interval_overlap(replay->range, release, stop->end);
    if (transfer <= 0)
        return transfer;
    if (replay->is_network_ideal && stop->pattern != MG_WAIT_OUTSIDE && stop->kind != MG_NO_KIND)
        return 0;
    if (replay->transfer_factors == NULL || stop->kind == MG_NO_KIND)
        return transfer;
    return (MgTime)MIN((double)transfer * replay->transfer_factors[stop->kind],
                       (double)MG_TIME_MAX);
}

MgTime mg_replay_run(const MgReplay *replay)
{
    g_return_val_if_fail(replay != NULL, 0);
    const MgGraph *graph = replay->graph;
    const MgInterval range = replay->range;
    MgTime *arrivals = replay->arrivals;
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        const MgStop *birth = &graph->stops[actor->first_stop];
        arrivals[actor->first_stop] =
            birth->releaser != MG_NONE ? range.from : mg_interval_clamp(range, birth->start);
    }
    for (uint32_t i = 0; i < graph->n_stops; i++) {
        const MgStopId id = graph->order[i];
        const MgStop *stop = &graph->stops[id];
        if (id >= graph->first_meeting) {
            arrivals[id] = find_release(replay, stop, range.from);
        } else if (id + 1 < graph->first_meeting && stop[1].actor == stop->actor) {
            const MgTime work = mg_stop_get_work(stop + 1, range) - replay->savings[id + 1];
            const MgTime left = find_release(replay, stop, arrivals[id]) +
                                get_transfer(replay, stop) +
                                (stop->pattern == MG_WAIT_OUTSIDE ? MIN(work, 0) : 0);
            arrivals[id + 1] = MIN(
                CLAMP(left, arrivals[id], MG_TIME_MAX) + CLAMP(work, 0, MG_TIME_MAX), MG_TIME_MAX);
        }
    }

    MgTime last_end = range.from;
    MgTime predicted_end = range.from;
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        if (graph->stops[actor->first_stop].start >= range.to || actor->lingers)
            continue;
        last_end = MAX(last_end, mg_interval_clamp(range, graph->stops[actor->end_stop - 1].end));
        predicted_end = MAX(predicted_end, arrivals[actor->end_stop - 1]);
    }
    return range.to - range.from - (last_end - predicted_end);
}

MgTime mg_replay_get_waiting(const MgReplay *replay, MgStopId stop)
{
    g_return_val_if_fail(replay != NULL && stop < replay->graph->first_meeting, 0);
    const MgStop *original = &replay->graph->stops[stop];
    if (original->releaser == MG_NONE || mg_stop_is_first(replay->graph, stop))
        return mg_stop_get_waiting(replay->graph, original, replay->range);
    return find_release(replay, original, replay->arrivals[stop]) - replay->arrivals[stop];
}

#include "causes/mg-peers.h"

/* A stop's work is a pause if it is this many times all the other work of its burst. */
#define PAUSE_RATIO 3

MgInterval mg_peers_get_span(const MgGraph *graph, const MgPeers *peers, size_t member,
                             size_t place)
{
    const MgStop *first = &graph->stops[mg_peers_get_stop_before(graph, peers, member, place)];
    const MgStop *last = &graph->stops[mg_peers_get_bursts(peers, member)[place].last_stop];
    while (first + 1 < last && first->end == first[1].start)
        first++;
    while (first + 1 < last && last[-1].end == last->start)
        last--;
    return (MgInterval){first->end, MAX(first->end, last->start)};
}

void mg_peers_shorten(const MgGraph *graph, const MgPeers *peers, size_t member, size_t place,
                      MgTime saving, int sign, MgInterval range, MgTime *savings)
{
    const MgInterval all = {0, MG_TIME_MAX};
    const MgBurst *burst = &mg_peers_get_bursts(peers, member)[place];
    const MgStopId first = mg_peers_get_stop_before(graph, peers, member, place) + 1;
    for (MgStopId id = first; id <= burst->last_stop; id++) {
        const MgTime work = mg_stop_get_work(&graph->stops[id], all);
        if (work > 0 && work >= saving && work / PAUSE_RATIO >= burst->work - work) {
            savings[id] += sign * (MgTime)((double)saving / (double)work *
                                           (double)mg_stop_get_work(&graph->stops[id], range));
            return;
        }
    }
    for (MgStopId id = first; id <= burst->last_stop && burst->work > 0; id++)
        savings[id] += sign * (MgTime)((double)saving / (double)burst->work *
                                       (double)mg_stop_get_work(&graph->stops[id], range));
}

#include "causes/mg-work-walk.h"

MgWorkWalk mg_work_walk_begin(const MgGraph *graph, const MgActor *actor)
{
    MgWorkWalk walk = {&graph->trace->records[MG_RECORD_STATE]};
    if (actor->lane != MG_NONE) {
        walk.next_row = walk.states->lanes[actor->lane].first_row;
        walk.end_row = walk.states->lanes[actor->lane].end_row;
    }
    return walk;
}

void mg_work_walk_clear(MgWorkWalk *walk)
{
    g_clear_pointer(&walk->open.items, g_free);
}

static void close_states(MgWorkWalk *walk, MgTime time)
{
    while (walk->open.length > 0 && walk->states->end[mg_vector_last(&walk->open)] <= time)
        walk->open.length--;
}

bool mg_work_walk_next(MgWorkWalk *walk, MgInterval *rest, MgWorkStretch *stretch)
{
    if (rest->from >= rest->to)
        return false;
    const MgRecords *states = walk->states;
    close_states(walk, rest->from);
    for (; walk->next_row < walk->end_row && states->start[walk->next_row] <= rest->from;
         walk->next_row++) {
        if (states->end[walk->next_row] > rest->from)
            mg_vector_push(&walk->open, walk->next_row);
    }
    *stretch = (MgWorkStretch){rest->from, rest->to, MG_NO_KIND};
    if (walk->next_row < walk->end_row)
        stretch->end = MIN(stretch->end, states->start[walk->next_row]);
    if (walk->open.length > 0) {
        stretch->end = MIN(stretch->end, states->end[mg_vector_last(&walk->open)]);
        stretch->kind = states->kind[mg_vector_last(&walk->open)];
    }
    rest->from = stretch->end;
    return true;
}

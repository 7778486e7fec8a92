/* Tells what an actor worked on: the innermost states of its lane, stretch by stretch. */
#pragma once

#include "causes/mg-graph.h"

typedef struct {
    const MgRecords *states;
    MgRow next_row;
    MgRow end_row;
    MG_VECTOR(MgRow) open; /* the states around the last stretch, outermost first */
} MgWorkWalk;

typedef struct {
    MgTime start;
    MgTime end;
    MgKindId kind; /* or MG_NO_KIND */
} MgWorkStretch;

MgWorkWalk mg_work_walk_begin(const MgGraph *graph, const MgActor *actor);
void mg_work_walk_clear(MgWorkWalk *walk);
/* Takes the first stretch off `rest`; false if that is empty. A walk never goes back in time. */
bool mg_work_walk_next(MgWorkWalk *walk, MgInterval *rest, MgWorkStretch *stretch);

/* The work before a stop that is not its actor's first, within `range`. */
static inline MgInterval mg_stop_get_work_span(const MgStop *stop, MgInterval range)
{
    return (MgInterval){mg_interval_clamp(range, stop[-1].end),
                        mg_interval_clamp(range, stop->start)};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgWorkWalk, mg_work_walk_clear)

/* The critical path of a run: the chain of work and transfers that set its duration. */
#pragma once

#include "causes/mg-graph.h"

typedef struct {
    MgTime start;
    MgTime end;
    MgActorId actor;
    MgKindId kind; /* of the work, or of the call that transfers; or MG_NO_KIND */
} MgPathLeg;

typedef struct {
    const MgGraph *graph;
    MG_VECTOR(MgPathLeg) legs; /* in order of time, each beginning where the last ends */
} MgRunPath;

/* Walks back from the last end in `range`, and at each wait goes over to its releaser. */
MgRunPath *mg_run_path_new(const MgGraph *graph, MgInterval range);
/* For showing: where the actors are processes, joins the legs that take under 1 % of the path. */
void mg_run_path_simplify(MgRunPath *path);
void mg_run_path_free(MgRunPath *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgRunPath, mg_run_path_free)

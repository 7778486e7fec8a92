/* The part of a document that compares: its executions, groups and flame graphs. */
#pragma once

#include "app/mg-job.h"
#include "compare/mg-density.h"
#include "workspace/mg-comparison.h"

typedef enum {
    MG_FLAME_OF_GROUPS,
    MG_FLAME_OF_SELECTION,
    MG_N_FLAMES,
} MgFlameSubject;

typedef enum {
    MG_REFERENCE_REST,
    MG_REFERENCE_PINNED,
    MG_REFERENCE_OTHER_RUN,
    MG_N_REFERENCES,
} MgReference;

typedef struct {
    uint32_t n_users;
    bool is_current;          /* or its job is under way */
    MgDifference *difference; /* NULL until known, and on a failure */
    char *failure;
    MgPathId zoom;
    MgPathId chosen; /* the root for none */
    MgJobQueue queue;
} MgFlameState;

typedef struct {
    MgChoices *choices; /* as last followed, or NULL */
    MgTrace *other;     /* the same for the second run's trace */

    MgBinning *binning; /* NULL until the executions are known */
    char *caveats;
    GStrv functions; /* these two are for the user to choose from */
    GStrv events;
    MgJobQueue executions_queue;
    MgGrouping *grouping; /* or NULL */
    MgJobQueue groups_queue;
    char *expression; /* searched for in the groups' flame graph, or NULL */

    MgReference reference;
    MgTrace *pinned_trace; /* or NULL */
    MgScope pinned;
    MgFlameState flames[MG_N_FLAMES];
} MgComparing;

void mg_comparing_clear(MgComparing *comparing);

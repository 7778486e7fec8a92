/* The work that holds a run up, and what fixing it would gain.
 *
 * A suspect is work beyond that of an actor's peers, work that only one does, or, among actors with
 * no peers, work on the critical path. It is a cause if a replay without it is shorter. */
#pragma once

#include "causes/mg-efficiency.h"
#include "causes/mg-rhythm.h"

typedef enum {
    MG_BLAME_SLOW,   /* it does what its peers do, for longer */
    MG_BLAME_SERIAL, /* nobody else does it. From here on, the gain is an upper bound */
    MG_BLAME_MASTER, /* it receives from all the others, and has no like */
    MG_BLAME_PATH,   /* it has no peers, and lies on the critical path */
    MG_BLAME_LOCKED, /* it is done while holding a lock that others want */
} MgBlame;

typedef struct {
    MgStopId stop;
    MgTime time;
} MgSaving;

typedef struct {
    MgBlame blame;
    const MgGraph *graph;
    bool is_crowd; /* half of the program, so perhaps slower by design: no cause, but worth telling
                    */
    MgActorList actors;  /* at fault, in order */
    const char *command; /* of the process at fault, or NULL */
    MgInterval span;
    MgKindId kind; /* of the work; perhaps MG_NO_KIND */
    MgTime time;   /* the actors' mean time in that kind, within the span */
    MgTime
        peers_time; /* the median of their peers', over the same bursts; for slow and serial work */
    MgTime alone_time; /* of serial work: how much of it there is */
    MgTime felt_until; /* the end of the last wait that it causes */
    MgTime gain;
    MgTime waiting; /* that the others would be spared, added up */
    uint32_t n_waiters;
    size_t repeats;
    size_t n_steps; /* of the program, which `repeats` counts among; 0 if it has none */
    MgGrowth growth;
    MG_VECTOR(MgSaving) savings; /* the fix, as changes to a replay */
} MgSuspect;

typedef struct {
    const MgGraph *graph;
    MgInterval range;
    MG_VECTOR(MgSuspect) list; /* largest gain first, and crowds last */
    MgEfficiency efficiency;
    bool has_peers;
    MgTime levelling_gain; /* were every burst typical. Only measured where there is no cause */
    MgGrowth growth;       /* of everybody's work */
} MgCauses;

/* Only the scope's resources are suspected. */
MgCauses *mg_causes_new(const MgBursts *bursts, const MgScope *scope, MgProgress *progress,
                        GError **error);
void mg_causes_free(MgCauses *causes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgCauses, mg_causes_free)

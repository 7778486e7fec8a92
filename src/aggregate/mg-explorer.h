/* Answers a moving slider. Asking for a level returns at once; what is known is looked up, the rest
 * is solved on a thread where the latest request wins, and the nearest known level stands in
 * meanwhile. When nobody waits, the thread fills the widest gaps of the curves.
 *
 * Use an explorer from one thread, which runs the default main context. */
#pragma once

#include "aggregate/mg-levels.h"

typedef struct MgExplorer MgExplorer;

/* One known level, as the curves show it. */
typedef struct {
    double detail; /* see mg-detail-axis.h */
    MgMerit merit;
    double p_from; /* it is known to be best from here to p_to */
    double p_to;
} MgCurvePoint;

typedef struct {
    MgPartition *partition;
    double p;
    double detail;
    bool is_exact;                 /* false while `partition` only stands in */
    bool is_busy;                  /* whether levels are still being found */
    MG_VECTOR(MgCurvePoint) curve; /* coarsest first */
} MgExploration;

typedef void (*MgExplorerFunc)(void *data);

/* Slow: solves both ends and `p`, and may be called on any thread. NULL if cancelled. */
MgExplorer *mg_explorer_new(MgQuality *quality, double p, MgProgress *progress, GError **error);
/* Starts the thread. `changed` runs in the default main context whenever it has learnt something.
 */
void mg_explorer_start(MgExplorer *explorer, MgExplorerFunc changed, void *data);
/* Does on the calling thread, and to the end, what the thread would. */
bool mg_explorer_settle(MgExplorer *explorer, MgProgress *progress, GError **error);
/* Returns at once. `changed` runs no more, and any thread may then free the explorer. */
void mg_explorer_stop(MgExplorer *explorer);
void mg_explorer_free(MgExplorer *explorer);

void mg_explorer_seek_p(MgExplorer *explorer, double p);
/* Seeks the level nearest to a point on the axis of detail. */
void mg_explorer_seek_detail(MgExplorer *explorer, double detail);
/* Seeks the next level that looks different: finer for 1, coarser for -1. */
void mg_explorer_step(MgExplorer *explorer, int direction);

/* Overwrites `exploration`, which may be zeroed, with the best answer so far. */
void mg_explorer_look(MgExplorer *explorer, MgExploration *exploration);
/* The detail of the known level that is nearest to being best at `p`. */
double mg_exploration_locate(const MgExploration *exploration, double p);
void mg_exploration_clear(MgExploration *exploration);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgExplorer, mg_explorer_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgExploration, mg_exploration_clear)

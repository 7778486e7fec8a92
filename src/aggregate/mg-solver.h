/* Finds the best partition for a value of p, exactly, on all cores. A solver holds working memory:
 * keep it between solves, and use it from one thread at a time. */
#pragma once

#include "aggregate/mg-partition.h"

/* Gives gain and loss the same weight. */
#define MG_DEFAULT_P 0.5

typedef struct MgSolver MgSolver;

MgSolver *mg_solver_new(MgQuality *quality);
void mg_solver_free(MgSolver *solver);

MgQuality *mg_solver_get_quality(const MgSolver *solver);
/* From now on it keeps tables of its solves, up to 256 MB, so that later ones revisit only the
 * areas that those leave undecided. The results stay the same. It takes two solves, and is worth it
 * before a drag or a sweep. Call it again whenever there is time: each call makes room for a few
 * more tables. */
void mg_solver_remember(MgSolver *solver, const MgProgress *progress);
/* Those that visited every area. */
size_t mg_solver_count_full_solves(const MgSolver *solver);
/* `p` is in [0, 1]. NULL if `progress` is cancelled meanwhile. */
MgPartition *mg_solver_solve(MgSolver *solver, double p, const MgProgress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSolver, mg_solver_free)

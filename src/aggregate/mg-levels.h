/* The distinct best partitions of a model, from p = 1 down to p = 0, as far as they are known.
 *
 * Each partition's score is a line in mu, and the best score is their upper envelope. Solving where
 * the lines of two known levels cross either finds a level between them or proves there is none. */
#pragma once

#include "aggregate/mg-solver.h"

typedef struct {
    MgMerit merit;
    double p_from; /* it is known to be best from here to p_to */
    double p_to;
    double found_at;
    bool touches_next;      /* proven to have no level between it and the next finer one */
    MgPartition *partition; /* NULL in a list that does not keep them */
} MgLevel;

typedef struct {
    MgQuality *quality;
    bool keeps_partitions;
    MG_VECTOR(MgLevel) list; /* coarsest first */
    size_t n_kept_parts;
} MgLevels;

/* Starts with the two ends. NULL if cancelled. */
MgLevels *mg_levels_new(MgSolver *solver, bool keeps_partitions, const MgProgress *progress);
void mg_levels_free(MgLevels *levels);

/* Records a solution for any p, and returns the index of its level. */
size_t mg_levels_add(MgLevels *levels, MgPartition *partition);
/* The p at which to solve, to learn about the gap after level `index`. */
double mg_levels_get_crossing(const MgLevels *levels, size_t index);
/* Records the solution at that p: the gap gains a level, or closes. */
void mg_levels_add_crossing(MgLevels *levels, size_t index, MgPartition *partition);
/* Both of the above, with the solve between them. False if cancelled. */
bool mg_levels_probe(MgLevels *levels, size_t index, MgSolver *solver, const MgProgress *progress);
/* Forgets a level between the two ends, to save its memory. */
void mg_levels_remove(MgLevels *levels, size_t index);

/* Finds the `count` coarsest levels, or all if there are fewer, with their exact ranges. */
bool mg_levels_complete(MgLevels *levels, MgSolver *solver, size_t count, MgProgress *progress,
                        GError **error);

/* The p with the fewest digits that is known to give the level. */
double mg_level_get_round_p(const MgLevel *level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgLevels, mg_levels_free)

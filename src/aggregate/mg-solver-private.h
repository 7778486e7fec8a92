/* The solver's insides, shared by the full solve and by the one that revisits undecided areas. */
#pragma once

#include "aggregate/mg-solver.h"
#include "base/mg-parallel.h"

/* What a unit does with a slice. */
typedef enum {
    MG_FATE_NOT_OURS, /* an ancestor keeps it */
    MG_FATE_BEGINS_WHOLE,
    MG_FATE_BEGINS_SPLIT,
    MG_FATE_CONTINUES,
} MgSliceFate;

/* Sibling leaves, which one task solves in a row. */
typedef struct {
    uint32_t first;
    uint32_t count;
} MgBatch;

typedef struct {
    GMutex lock;
    uint32_t n_delivered;
    uint32_t table; /* its number among the inner units */
} MgInbox;

typedef struct {
    double *uncut;
    double *sums;
    double *panel;
} MgSolverScratch;

typedef struct MgRevisitor MgRevisitor;

struct MgSolver {
    MgQuality *quality;
    MG_VECTOR(MgBatch) batches;
    MgInbox *inboxes; /* per unit; leaves use none */
    size_t n_inner;
    double *sums; /* a table per inner unit: the sum of its children's best scores */
    double *length_cost;
    uint8_t *marks; /* n_slices per unit */
    bool *splits;   /* per unit: whether it hands any run to its children */
    MG_VECTOR(uint32_t) wave;
    MG_VECTOR(MgPart) parts;
    MgSolverScratch scratch[MG_MAX_THREADS];
    MgRevisitor *revisitor; /* NULL unless it remembers */
    int next_end;           /* the value of p, 0 or 1, that it has yet to remember */
    size_t n_full_solves;
    double mu;       /* that scores a part; always 1 by count */
    double penalty;  /* per part, with its price */
    double position; /* mu, or by count the price: every best score is convex in it, and falls */
    const MgProgress *progress;
};

/* NULL for a leaf. */
static inline double *mg_solver_get_sums(const MgSolver *solver, uint32_t unit)
{
    return solver->quality->units[unit].n_children > 0
               ? solver->sums + solver->inboxes[unit].table * solver->quality->triangle.size
               : NULL;
}

/* The best pieces of a run of slices, given the unit's sums. Returns their number. */
uint32_t mg_solver_choose(const MgSolver *solver, uint32_t unit, uint32_t first_slice,
                          uint32_t last_slice, MgPiece *pieces);
void mg_solver_mark(MgSolver *solver, uint32_t unit, MgPiece piece);

/* NULL if there is no room for it. */
MgRevisitor *mg_revisitor_new(MgSolver *solver);
void mg_revisitor_free(MgRevisitor *revisitor);
/* Call it after a full solve. It exchanges the solver's sums for other memory. */
void mg_revisitor_keep_sums(MgRevisitor *revisitor);
/* Sets the marks for the solver's mu, or returns false where a full solve would be quicker. */
bool mg_revisitor_solve(MgRevisitor *revisitor);

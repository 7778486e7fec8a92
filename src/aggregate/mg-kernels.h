/* The engine's inner loops. mg-kernels-body.c is compiled once per instruction set. Every variant
 * performs the same IEEE operations on each number, with no fused multiply-add and no call to the
 * maths library, so all give the same bits. Tables are aligned to 64 bytes. */
#pragma once

#include "aggregate/mg-triangle.h"

#include <stdbool.h>

/* What scoring needs for one node at one value of p. */
typedef struct {
    const double *entropy;     /* table: the sum over kinds of V log2 V */
    const double *mass;        /* per slot, and one more: the total before it */
    const double *length_cost; /* table: mu log2(slices) */
    double size_cost;          /* mu log2(leaves) */
    double rounder;            /* adding it, and taking it away, rounds a score to the grid */
    double penalty;            /* per part */
    const double *children;    /* table: the sum of the children's best scores, or NULL */
    /* Per panel: its first row whose runs may be worth keeping whole. It starts a block, and the
     * entropy of earlier rows is never read. */
    const uint16_t *reach;
} MgScoring;

/* A run that cutting improves is a piece of no best partition. For each block of rows, this lists
 * the panels past its own that hold any other run. */
typedef struct {
    uint16_t *counts; /* per block; zeroed before the first panel */
    uint16_t *panels; /* n_panels per block */
} MgLivePieces;

/* A run of slices that a node keeps whole, or hands to its children. */
typedef struct {
    uint16_t first;
    uint16_t last;
    bool is_split;
    double score;
} MgPiece;

/* Two tables of scores, at values of mu either side of the one wanted. */
typedef struct {
    const double *below;
    const double *above;
    double share; /* of the way from the first to the second, from 0 to less than 1 */
    double rounder;
    double slack;
} MgChord;

/* The scratch memory of `choose`, in numbers for each slot and one more. */
#define MG_CHOICE_SCRATCH 10

typedef struct {
    const char *name;
    /* Replaces each number with its logarithm to base 2; that of 0 is finite. */
    void (*log2)(double *numbers, size_t count);
    /* Adds V log2 V to rows of a panel, where V = ends[column] - starts[row] if that is above 0.
     * `errors` carries the rounding errors from one call to the next. */
    void (*add_entropy)(double *sums, double *errors, const double *starts, const double *ends,
                        uint32_t n_rows);
    /* For the runs that end in `panel`: the better of the whole area and its children. */
    void (*score)(const MgTriangle *triangle, const MgScoring *scoring, uint32_t panel,
                  double *uncut);
    /* For the same runs: the best score over all ways to cut them in time. Row r of the result is
     * at best + 8r. Rows of the panel before `first_scored` have no score. Panels come in order.
     * Returns the first block with a run that is best left uncut. */
    uint16_t (*cut)(const MgTriangle *triangle, const double *uncut, uint32_t panel,
                    uint32_t first_scored, MgLivePieces live, double *best);
    /* By count: the reach of the next panel. Merging never lessens the loss, so once cutting a run
     * gains more than two parts cost, and `slack`, no run that holds it is worth keeping whole. */
    uint16_t (*find_reach)(const MgTriangle *triangle, const MgScoring *scoring, uint32_t panel,
                           const double *best, double slack);
    /* The best pieces of one run of slices, and their number. Among equals, the longest first piece
     * wins, and then the split one. No split piece follows another, since one for both is as good.
     */
    uint32_t (*choose)(const MgTriangle *triangle, const MgScoring *scoring, uint32_t first_slice,
                       uint32_t last_slice, double *scratch, MgPiece *pieces);
    /* Upper bounds, on the grid, of the scores between two tables. Here and below, `count` is a
     * multiple of 8. */
    void (*bound)(const MgChord *chord, double *bounds, size_t count);
    void (*add)(double *sums, const double *terms, size_t count);
} MgKernels;

extern const MgKernels mg_kernels_portable;
extern const MgKernels mg_kernels_avx2;

/* The fastest variant that this processor runs; the portable one if MARGAY_SIMD is "portable". */
const MgKernels *mg_kernels_get(void);

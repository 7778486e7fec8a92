/* The quality tables of a model: computed once, immutable, and good for every value of p.
 *
 * For an area A whose kinds sum to V each, let its entropy be the sum of V log2 V, and its weight
 * the sum of V log2 |A|. Then gain = entropy - base and loss = weight - gain, where base, the sum
 * of v log2 v over the cells, is the same for every partition. So maximising p gain - (1 - p) loss
 * is maximising entropy - mu weight, for one number mu in [0, 1].
 *
 * By count, a part gains a fixed amount for each cell that it merges into another. Its "entropy"
 * and weight are then defined so that the same holds, and the solver maximises the opposite of the
 * loss, less a price for each part.
 *
 * Scores are rounded to a grid on which their sums are exact. Additions may then happen in any
 * order, on any number of threads, with the same result. Each part costs a few steps of that grid,
 * which outweighs rounding errors and so gives a tie to the partition with fewer parts. */
#pragma once

#include "aggregate/mg-area.h"
#include "aggregate/mg-kernels.h"

typedef enum {
    MG_MODE_SPACETIME,
    MG_MODE_TIME,
    MG_MODE_SPACE,
} MgMode;

typedef enum {
    MG_COMPLEXITY_ENTROPY,
    MG_COMPLEXITY_COUNT,
} MgComplexity;

/* A zeroed struct holds the defaults. */
typedef struct {
    MgMode mode;
    MgComplexity complexity;
    bool is_raw;
} MgQualityOptions;

/* A node that can be a part. An only child has the cells of its parent, and is no unit. Units are
 * in preorder; in time mode there is just the root. */
typedef struct {
    MgNodeId node;
    uint32_t parent; /* a unit, or MG_NONE */
    uint32_t n_children;
    double log_size; /* log2 of the leaves that a part merges */
} MgUnit;

typedef struct {
    MgModel *model;
    MgMode mode;
    MgComplexity complexity;
    bool is_raw;
    const MgKernels *kernels;

    uint32_t n_units;
    MgUnit *units;
    uint32_t n_merged_levels; /* of the lowest, which are no units since their tables did not fit */
    /* In space mode there are no runs: a unit has one entropy and one mass, its total. */
    MgTriangle triangle;
    double *entropy;     /* a table per unit */
    double *mass;        /* n_slots + 1 per unit */
    double *log_lengths; /* a table of log2(slices) */

    double scale; /* the power of two by which all amounts here were multiplied */
    double base;
    double rounder;
    double penalty;
    double full_gain; /* of the single part; `scale` where that is 0 */
    double full_loss;
    double n_cells;        /* that the mode can merge */
    double gain_per_merge; /* by count: as much as a cell loses on average */
} MgQuality;

MgQuality *mg_quality_new(MgModel *model, MgQualityOptions options, MgProgress *progress,
                          GError **error);
MgQuality *mg_quality_ref(MgQuality *quality);
void mg_quality_unref(MgQuality *quality);

static inline MgFit mg_mode_get_fit(MgMode mode)
{
    return mode == MG_MODE_SPACETIME ? MG_FIT_TABLES : MG_FIT_SERIES;
}

const char *mg_mode_get_name(MgMode mode);

/* About how many additions one solve takes. */
double mg_quality_count_steps(const MgQuality *quality);
double mg_quality_get_mu(const MgQuality *quality, double p);
double mg_quality_get_p(const MgQuality *quality, double mu);
/* By count: what one more part costs, on the grid. It is 0 by entropy. */
double mg_quality_get_price(const MgQuality *quality, double mu);
/* Of one part, by entropy. In space mode the slices are ignored. */
double mg_quality_get_entropy(const MgQuality *quality, uint32_t unit, uint32_t first_slice,
                              uint32_t last_slice);
double mg_quality_get_weight(const MgQuality *quality, uint32_t unit, uint32_t first_slice,
                             uint32_t last_slice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgQuality, mg_quality_unref)

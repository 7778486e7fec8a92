/* The aggregation straight from its definition, in long double, sharing nothing with the engine
 * but the leaves' values. */
#pragma once

#include "aggregate/mg-partition.h"

typedef struct {
    long double gain;
    long double loss;
    size_t n_parts;
} MgOutcome;

typedef MG_VECTOR(MgOutcome) MgOutcomes;

typedef struct {
    const MgModel *model;
    MgMode mode;
    MgOutcome *areas; /* by node, first and last slice; already normalised */
} MgReference;

void mg_reference_init(MgReference *reference, const MgModel *model, MgMode mode, bool is_raw);
void mg_reference_clear(MgReference *reference);

/* Asserts that the parts cover each cell once. */
MgOutcome mg_reference_measure(const MgReference *reference, const MgPartition *partition);
/* Every tiling of the model by admissible parts. */
MgOutcomes mg_reference_enumerate(const MgReference *reference);
/* The best score, by trying every cut of every area: for models too large to enumerate. */
long double mg_reference_search(const MgReference *reference, double p);

static inline long double mg_outcome_score(MgOutcome outcome, double p)
{
    return p * outcome.gain - (1 - p) * outcome.loss;
}

/* The highest score, and the fewest parts among the outcomes within `tolerance` of it. */
MgOutcome mg_outcomes_find_best(const MgOutcomes *outcomes, double p, double tolerance);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgReference, mg_reference_clear)

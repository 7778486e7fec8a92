/* The aggregation straight from its definition, in long double, sharing nothing with the engine
 * but the leaves' values. */
#pragma once

#include "aggregate/mg-partition.h"

typedef struct {
    long double gain;
    long double loss;
    size_t n_parts;
} MgReferenceAnswer;

typedef MG_VECTOR(MgReferenceAnswer) MgOutcomes;

typedef struct {
    const MgModel *model;
    MgMode mode;
    MgReferenceAnswer *areas; /* by node, first and last slice; already normalised */
} MgReferenceSolver;

void mg_reference_init(MgReferenceSolver *reference, const MgModel *model,
                       MgQualityOptions options);
void mg_reference_clear(MgReferenceSolver *reference);

/* Asserts that the parts cover each cell once. */
MgReferenceAnswer mg_reference_measure(const MgReferenceSolver *reference,
                                       const MgPartition *partition);
/* Every tiling of the model by admissible parts. */
MgOutcomes mg_reference_enumerate(const MgReferenceSolver *reference);
/* The best score, by trying every cut of every area: for models too large to enumerate. */
long double mg_reference_search(const MgReferenceSolver *reference, double p);

static inline long double mg_outcome_score(MgReferenceAnswer outcome, double p)
{
    return p * outcome.gain - (1 - p) * outcome.loss;
}

/* The highest score, and the fewest parts among the outcomes within `tolerance` of it. */
MgReferenceAnswer mg_outcomes_find_best(const MgOutcomes *outcomes, double p, double tolerance);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgReferenceSolver, mg_reference_clear)

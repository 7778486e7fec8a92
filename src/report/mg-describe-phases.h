/* Phases and outliers in words. */
#pragma once

#include "phases/mg-phases.h"
#include "phases/mg-policy.h"

/* "2 · sendto, poll". */
char *mg_describe_phase(const MgPhases *phases, uint32_t phase);
/* "812 stat (usually 3), 41 ms on a CPU (usually 2 ms)", of at most `limit` of them. */
char *mg_describe_traits(const MgTraits *traits, MgBasis basis, uint32_t limit);
const char *mg_describe_oddity(MgOddity oddity);
/* What an outlier has too much or too little of. */
char *mg_describe_outlier(const MgPhases *phases, uint32_t window);
char *mg_describe_phases(const MgPhases *phases);

const char *mg_describe_predictor(MgPredictor predictor);
char *mg_describe_decisions(const MgDecisions *decisions);

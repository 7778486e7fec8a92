/* Calls inferred from the stacks that a thread shows at its events, as in IntroPerf (Kim, Rhee,
 * Zhang, Arora, Jiang, Zhang and Xu). A call lasts from the first event that shows it in its
 * context: at least to the last one in a row that does, and at most to the first that does not. */
#pragma once

#include "trace/mg-builder.h"

/* The names are data that scripts read, so they are not translated. */
#define MG_CONSERVATIVE_TRACK "Estimated calls"
#define MG_AGGRESSIVE_TRACK "Estimated calls, at most"

typedef struct MgEstimates MgEstimates;

MgEstimates *mg_estimates_new(MgBuilder *builder);
/* Ends the calls under way, at the last event of their threads. */
void mg_estimates_finish(MgEstimates *estimates);

/* In order of time for each thread. `functions` are innermost first. None at all is a stack that
 * could not be read, and says nothing. */
void mg_estimates_add(MgEstimates *estimates, MgResourceId thread, MgTime time,
                      const MgKindId *functions, size_t count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgEstimates, mg_estimates_finish)

/* Waiting and delay costs as amounts in time, for a model to cut into slices. */
#pragma once

#include "aggregate/mg-model-options.h"
#include "causes/mg-waits.h"

/* Each resource's time at work, waiting by pattern, and in transfer. It borrows `graph`. */
MgAmountSource mg_graph_get_waiting_amounts(const MgGraph *graph);
/* The delay costs, where the work that they are charged to was done. `waits` must be located. */
MgAmountSource mg_waits_get_delay_amounts(const MgWaits *waits);

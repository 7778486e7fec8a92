/* Finds the state that sends or receives something at a given time: the innermost one on the
 * resource's main lane (mg-tracks.h). A message is sent as a state begins and received as one ends,
 * which settles the choice where two states meet.
 *
 * A search starts where the resource's last one ended, so it is fastest in order of time. */
#pragma once

#include "trace/mg-trace.h"

typedef struct MgStateFinder MgStateFinder;

/* For one thread. It borrows `trace`, whose resources and lanes must be settled. */
MgStateFinder *mg_state_finder_new(const MgTrace *trace);
void mg_state_finder_free(MgStateFinder *finder);

/* The state's row, or MG_NO_STATE. Several states may begin and end at one instant, as a
 * simulator's do; `n_begun`, from mg_builder_count_states() or else 0, tells which of them is
 * meant. */
MgRow mg_state_finder_find(MgStateFinder *finder, MgResourceId resource, MgTime time, MgLinkEnd end,
                           uint32_t n_begun);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgStateFinder, mg_state_finder_free)

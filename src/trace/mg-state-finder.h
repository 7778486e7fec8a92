/* Finds the state that sends or receives something at a given time: the innermost one on the
 * resource's main lane (mg-tracks.h). A message is sent as a state begins and received as one ends,
 * which settles the choice where two states meet.
 *
 * A search starts where the resource's last one ended, so it is fastest in order of time. */
#pragma once

#include "trace/mg-trace.h"

typedef struct MgStateFinder MgStateFinder;

/* Several states may begin and end at one instant, as a simulator's do. A hint tells which is
 * meant, and is ignored where it does not fit. It is 0 for none, or mg_builder_count_states() when
 * the reader met the record, or one of the following. */
typedef uint32_t MgStateHint;

/* Plus a state's number on its lane, from 1: that state, which the reader knows to be open. */
#define MG_OPEN_STATE 0x80000000U
/* Plus a kind: the state of that kind that begins at that time. */
#define MG_STATE_OF_KIND 0xFE000000U
/* The first to begin at that time or later. */
#define MG_NEXT_STATE 0xFF000000U
/* The one that begins, or ends, at that time, or else the one that holds it. */
#define MG_STATE_THAT_BEGINS 0xFF000001U
#define MG_STATE_THAT_ENDS 0xFF000002U

/* For one thread. It borrows `trace`, whose resources and lanes must be settled. */
MgStateFinder *mg_state_finder_new(const MgTrace *trace);
void mg_state_finder_free(MgStateFinder *finder);

/* The state's row, or MG_NO_STATE. */
MgRow mg_state_finder_find(MgStateFinder *finder, MgResourceId resource, MgTime time, MgLinkEnd end,
                           MgStateHint hint);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgStateFinder, mg_state_finder_free)

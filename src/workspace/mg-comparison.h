/* From the user's choices to the executions that they compare. All of it is slow, and safe on any
 * thread. */
#pragma once

#include "requests/mg-requests.h"
#include "workspace/mg-choices.h"

/* The part of `trace` that `choices` pick, with their track if it has that. Clear its scope. */
MgTracePart mg_choices_make_source(const MgChoices *choices, MgTrace *trace, const MgScope *scope);

/* Of the range of `choices`, by their definition or else the one proposed. `other` may be NULL. */
MgExecutions *mg_choices_find_executions(const MgChoices *choices, MgTrace *trace, MgTrace *other,
                                         MgProgress *progress, GError **error);

/* Of the range of `choices`, by the built-in rules and theirs. */
MgRequests *mg_choices_find_requests(const MgChoices *choices, MgTrace *trace, MgProgress *progress,
                                     GError **error);

/* An area of the overview, and what to hold it against. */
typedef struct {
    MgTrace *trace;
    MgScope scope;
    MgTrace *reference_trace;
    MgScope reference;
    bool takes_rest; /* the time outside the reference's range */
} MgAreaPair;

/* The reference is A and the area B, each as a mean over its resources. A reference in the same
 * trace is scaled to the size of the area, or left out if it is empty. */
MgDifference *mg_choices_compare_areas(const MgChoices *choices, const MgAreaPair *areas,
                                       MgProgress *progress, GError **error);
void mg_area_pair_clear(MgAreaPair *areas);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgAreaPair, mg_area_pair_clear)

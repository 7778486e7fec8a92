/* The call tree of the selection, held against that of another area. */
#pragma once

#include "compare/mg-difference.h"
#include "study/results/mg-alignment-results.h"

typedef enum {
    MG_REFERENCE_REST, /* the same resources, outside the selected time */
    MG_REFERENCE_PINNED,
    MG_REFERENCE_OTHER_RUN,
    MG_N_REFERENCES,
} MgReferenceSort;

/* The user's pick. */
typedef struct {
    MgReferenceSort sort;
    MgRunScope pinned; /* its trace is NULL until an area is pinned */
} MgReference;

MG_DECLARE_RESULT(reference, MgReference)
/* Copies `pinned`. */
MgReference *mg_reference_new(MgReferenceSort sort, const MgRunScope *pinned);

/* The reference is A and the selection B, each as a mean over its resources; of two runs, the first
 * is always A. A reference in the same run is scaled to the size of the selection, or left out if
 * it is empty. */
MG_DECLARE_RESULT(area_difference, MgDifference)

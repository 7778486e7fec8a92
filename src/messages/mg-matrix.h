/* The best partition of the matrix of senders by receivers, exactly. A block is kept whole, or is
 * split along either hierarchy. Gain and loss are those of the overview, with a pair of leaves as
 * the cell. Immutable; it borrows its traffic. */
#pragma once

#include "aggregate/mg-quality.h"
#include "messages/mg-traffic.h"

typedef struct {
    MgWeighing weighing;
    MgComplexity complexity;
    double p; /* NAN for the automatic level */
} MgMatrixOptions;

typedef struct {
    const MgTraffic *traffic;
    MgWeighing weighing;
    double p;                  /* NAN if the level is automatic */
    MG_VECTOR(uint32_t) parts; /* the blocks that hold anything, the heaviest first */
    double gain;               /* these two are shares of those of the single part */
    double loss;
} MgMatrix;

MgMatrix *mg_matrix_new(const MgTraffic *traffic, MgMatrixOptions options);
void mg_matrix_free(MgMatrix *matrix);

static inline const MgTrafficBlock *mg_matrix_get_part(const MgMatrix *matrix, size_t part)
{
    return &matrix->traffic->blocks.items[matrix->parts.items[part]];
}

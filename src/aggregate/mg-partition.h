/* The best partition of a model for one value of p. Immutable and reference-counted. */
#pragma once

#include "aggregate/mg-area.h"
#include "aggregate/mg-quality.h"

typedef struct {
    MgNodeId node;
    uint16_t first_slice;
    uint16_t last_slice;
} MgPart;

G_STATIC_ASSERT(MG_MAX_SLICES <= UINT16_MAX);

/* All that is known of a partition besides its parts. */
typedef struct {
    size_t n_parts;
    double gain; /* normalised, or in bits if the tables are raw */
    double loss;
    double complexity;  /* the share of the greatest possible gain that is not taken */
    double information; /* the share of the greatest possible loss that is avoided */
    double entropy;     /* these two as in mg-quality.h */
    double weight;
} MgMerit;

typedef struct {
    double p;
    MgMerit merit;
    MgPart parts[]; /* by node, then by time */
} MgPartition;

/* `parts` name units in place of nodes. */
MgPartition *mg_partition_new(const MgQuality *quality, double p, const MgPart *parts,
                              size_t n_parts);
MgPartition *mg_partition_ref(MgPartition *partition);
void mg_partition_unref(MgPartition *partition);

/* The first part of `node` that ends at or after `slice`, or else the first of a later node. It may
 * be one past the last. */
const MgPart *mg_partition_seek(const MgPartition *partition, MgNodeId node, uint32_t slice);
/* The part that holds a cell. */
MgPart mg_partition_find(const MgPartition *partition, const MgModel *model, MgNodeId leaf,
                         uint32_t slice);

static inline MgArea mg_part_get_area(const MgModel *model, MgPart part)
{
    return (MgArea){part.node, model->nodes[part.node].end, part.first_slice, part.last_slice};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPartition, mg_partition_unref)

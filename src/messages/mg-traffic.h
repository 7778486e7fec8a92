/* The messages of a scope, added up by sender and receiver. Immutable; it borrows its model.
 *
 * A block is a node of the hierarchy that sends, with one that receives. Only the blocks that hold
 * anything exist, since most pairs never talk. As in the overview, an only child is no node. */
#pragma once

#include "aggregate/mg-model.h"
#include "causes/mg-graph.h"

/* A message belongs to the time at which it is sent, and to the resources at both ends. */
typedef struct {
    uint64_t count;
    double bytes;
    MgTime waiting; /* of the receiver for the sender, and of the sender for the receiver */
} MgVolume;

typedef enum {
    MG_WEIGH_COUNT,
    MG_WEIGH_BYTES,
    MG_WEIGH_WAITING,
} MgWeighing;

typedef struct {
    MgNodeId nodes[MG_N_LINK_ENDS];
    /* By end: the earlier block that has the parent of that end's node, or MG_NONE at the root. */
    uint32_t parents[MG_N_LINK_ENDS];
    MgVolume volume;
} MgTrafficBlock;

typedef struct {
    const MgModel *model;
    MgScope scope;
    MG_VECTOR(MgTrafficBlock) blocks; /* the first is the whole; none if there is no traffic */
    MgNodeId *tops;                   /* by node: its highest ancestor with the same leaves */
    uint32_t *n_children;             /* by such a node */
    MgNodeId *leaf_of_resource;       /* a top too, or MG_NONE */
    uint64_t n_outside;               /* messages with an end that the model lacks */
    uint64_t n_sized;                 /* messages whose bytes the trace gives */
} MgTraffic;

MgTraffic *mg_traffic_new(const MgModel *model, const MgGraph *graph, const MgScope *scope,
                          MgProgress *progress, GError **error);
void mg_traffic_free(MgTraffic *traffic);

typedef MG_VECTOR(MgRow) MgLinkRows;

/* The first `most` messages of a block to be sent, in that order. */
MgLinkRows mg_traffic_list(const MgTraffic *traffic, uint32_t block, size_t most);
/* Negative if the trace does not say. */
double mg_link_get_bytes(const MgTrace *trace, MgRow link);

static inline double mg_volume_weigh(MgVolume volume, MgWeighing weighing)
{
    return weighing == MG_WEIGH_COUNT   ? (double)volume.count
           : weighing == MG_WEIGH_BYTES ? volume.bytes
                                        : (double)volume.waiting;
}

/* Its parent at that end, if that is summed over such children; or MG_NONE. A block is summed over
 * its senders, or where it has just one, over its receivers. */
static inline uint32_t mg_traffic_get_summing_parent(const MgTraffic *traffic,
                                                     const MgTrafficBlock *block, MgLinkEnd end)
{
    return end == MG_LINK_SOURCE || traffic->n_children[block->nodes[MG_LINK_SOURCE]] == 0
               ? block->parents[end]
               : MG_NONE;
}

/* How many pairs of leaves it covers. */
static inline double mg_traffic_count_pairs(const MgTraffic *traffic, const MgTrafficBlock *block)
{
    const MgNode *nodes = traffic->model->nodes;
    return (double)nodes[block->nodes[MG_LINK_SOURCE]].n_leaves *
           nodes[block->nodes[MG_LINK_TARGET]].n_leaves;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTraffic, mg_traffic_free)

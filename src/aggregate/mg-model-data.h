/* The microscopic model: an amount for each resource, kind and slice of time. It is immutable and
 * sparse: a node holds one series for each kind that is not zero throughout. */
#pragma once

#include "aggregate/mg-kind-map.h"
#include "aggregate/mg-model-options.h"

typedef uint32_t MgNodeId;

/* Nodes are in preorder: the root is 0, a first child follows its parent, and the next sibling is
 * at `end`. */
typedef struct {
    MgResourceId resource; /* MG_NONE for a group that the trace does not have */
    MgStringId name;       /* in the model's names; MG_NONE for the resource's own */
    bool is_self;          /* the extra leaf for the records of a resource that has children too */
    bool is_range;         /* a run of siblings, which the paths below it leave out */
    uint16_t depth;
    MgNodeId parent; /* MG_NONE for the root */
    MgNodeId end;    /* past its last descendant */
    uint32_t first_leaf;
    uint32_t n_leaves;
    uint32_t n_series;
    size_t first_series; /* a node with one child shares that child's */
} MgNode;

typedef struct {
    char *name;
    MgColour colour; /* the trace's, or MG_NONE */
    double total;
    MgKindId key; /* in the kind map */
} MgModelKind;

typedef struct {
    MgTrace *trace;
    MgMeasure measure;
    uint32_t n_slices;
    uint32_t n_wanted_slices; /* more than those, if they were too many for the memory */
    MgTime *bounds;           /* n_slices + 1 */
    MgTime step_length;       /* of the program, if the slices were fitted to it; else 0 */
    uint32_t n_depths;

    uint32_t n_nodes;
    MgNode *nodes;
    MgStrings names;
    uint32_t n_leaves;
    MgNodeId *leaves;
    MgNodeId *leaf_of_resource; /* MG_NONE for one that is no leaf */
    uint32_t *lane_of_resource; /* the first that it brings, or MG_NONE */
    /* Where many leaves are nearly empty, pictures give the busy ones more room. Then this holds
     * the share of the room that precedes each leaf, and a final 1. Otherwise it is NULL. */
    double *leaf_edges;

    MgKindMap kind_map;
    uint32_t n_kinds;
    uint32_t n_hidden_kinds; /* they follow the others, and have no series */
    MgModelKind *kinds;      /* largest total first */
    double total;

    /* A node's series are sorted by kind. An inner node's are the sums of its leaves'. */
    uint32_t *series_kinds;
    double *values;   /* n_slices per series */
    double *prefixes; /* n_slices + 1 per series: the sums of the values before each slice */
} MgModel;

/* The root's name is empty. */
const char *mg_model_get_node_label(const MgModel *model, MgNodeId node);
char *mg_model_dup_path(const MgModel *model, MgNodeId node);

/* The model's kinds, largest total first. Hidden ones keep their places, so that hiding one moves
 * no other. */
uint32_t *mg_model_dup_kinds_by_total(const MgModel *model);
/* The slice that holds `time`, or the nearest. */
uint32_t mg_model_find_slice(const MgModel *model, MgTime time);
/* The node's amount, summed over all kinds and slices. */
double mg_model_get_total(const MgModel *model, MgNodeId node);

/* The share of a picture's room that precedes `leaf`, which may be one past the last. */
static inline double mg_model_get_edge(const MgModel *model, uint32_t leaf)
{
    return model->leaf_edges != NULL ? model->leaf_edges[leaf] : (double)leaf / model->n_leaves;
}

static inline bool mg_model_is_leaf(const MgModel *model, MgNodeId node)
{
    return model->nodes[node].end == node + 1;
}

static inline bool mg_model_has_one_child(const MgModel *model, MgNodeId node)
{
    return !mg_model_is_leaf(model, node) && model->nodes[node + 1].end == model->nodes[node].end;
}

static inline const double *mg_model_get_values(const MgModel *model, size_t series)
{
    return model->values + series * model->n_slices;
}

static inline const double *mg_model_get_prefixes(const MgModel *model, size_t series)
{
    return model->prefixes + series * (model->n_slices + 1);
}

/* The microscopic model: an amount for each resource, kind and slice of time. It is immutable and
 * sparse: a node holds one series for each kind that is not zero throughout. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-trace.h"

typedef enum {
    MG_MEASURE_DEFAULT, /* in options only: states if the trace has any */
    MG_MEASURE_STATE,
    MG_MEASURE_MEAN_STATE,
    MG_MEASURE_EVENTS,
    MG_MEASURE_VARIABLE,
    MG_MEASURE_TABLE, /* whatever a model table holds */
} MgMeasure;

/* A zeroed struct holds the defaults. */
typedef struct {
    MgMeasure measure;
    uint32_t n_slices; /* 0: 100, or fewer when the resources are very many */
    MgTime from;
    MgTime to;         /* 0: the end of the trace */
    const char *track; /* NULL: the busiest of each resource */
} MgModelOptions;

typedef uint32_t MgNodeId;

/* Nodes are in preorder: the root is 0, a first child follows its parent, and the next sibling is
 * at `end`. */
typedef struct {
    MgResourceId resource;
    bool is_self; /* the extra leaf for the records of a resource that has children too */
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
} MgModelKind;

typedef struct {
    MgTrace *trace;
    MgMeasure measure;
    uint32_t n_slices;
    MgTime *bounds; /* n_slices + 1 */
    uint32_t n_nodes;
    MgNode *nodes;
    uint32_t n_kinds;
    MgModelKind *kinds; /* largest total first */
    double total;

    /* A node's series are sorted by kind. An inner node's are the sums of its leaves'. */
    uint32_t *series_kinds;
    double *values;   /* n_slices per series */
    double *prefixes; /* n_slices + 1 per series: the sums of the values before each slice */
} MgModel;

MgModel *mg_model_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error);
MgModel *mg_model_ref(MgModel *model);
void mg_model_unref(MgModel *model);

const char *mg_measure_get_name(MgMeasure measure);
bool mg_measure_parse(const char *name, MgMeasure *measure);
/* Whether `trace` has any record that `measure` counts. */
bool mg_measure_applies(MgMeasure measure, const MgTrace *trace);

/* The root's name is empty. */
const char *mg_model_get_node_name(const MgModel *model, MgNodeId node);
char *mg_model_dup_path(const MgModel *model, MgNodeId node);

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgModel, mg_model_unref)

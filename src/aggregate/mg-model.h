/* The microscopic model: an amount for each resource, kind and slice of time. It is immutable and
 * sparse: a node holds one series for each kind that is not zero throughout. */
#pragma once

#include "aggregate/mg-kind-map.h"
#include "base/mg-progress.h"
#include "trace/mg-scope.h"

typedef enum {
    MG_MEASURE_DEFAULT, /* in options only: states if the trace has any */
    MG_MEASURE_STATE,
    MG_MEASURE_MEAN_STATE,
    MG_MEASURE_EVENTS,
    MG_MEASURE_VARIABLE,
    MG_MEASURE_TABLE, /* whatever a model table holds */
} MgMeasure;

typedef enum {
    MG_HIERARCHY_TRACE,
    MG_HIERARCHY_NAMES,     /* adds levels for siblings that are named alike */
    MG_HIERARCHY_BEHAVIOUR, /* replaces the trace's */
} MgHierarchy;

/* What is done where the memory budget is too small for the slices. */
typedef enum {
    MG_FIT_NEVER,  /* an error */
    MG_FIT_SERIES, /* fewer slices, if the model itself is too large */
    MG_FIT_TABLES, /* also if its spatiotemporal tables would be */
} MgFit;

/* A zeroed struct holds the defaults. It borrows what it points at; lists end in NULL. */
typedef struct {
    MgMeasure measure;
    uint32_t n_slices; /* 0: 100, or fewer when the resources are very many */
    MgScope scope;
    const char *track; /* NULL: the busiest of each resource */
    uint32_t n_depths; /* deeper states count as the one around them; 0 for no limit */

    const char *const *groups; /* these three as in mg-kind-map.h */
    const char *const *kinds;
    const char *const *hidden_kinds;
    const char *const *resources; /* these two as for mg_scope_filter() */
    const char *const *hidden_resources;
    bool drops_empty; /* leaves out resources with no amount; hiding a kind implies it */

    MgHierarchy hierarchy;
    const char *name_pattern; /* a regular expression for MG_HIERARCHY_NAMES, or NULL */
    MgFit fit;
} MgModelOptions;

static inline uint32_t mg_model_options_get_depths(const MgModelOptions *options)
{
    return options->n_depths > 0 ? options->n_depths : UINT32_MAX;
}

typedef uint32_t MgNodeId;

/* Nodes are in preorder: the root is 0, a first child follows its parent, and the next sibling is
 * at `end`. */
typedef struct {
    MgResourceId resource; /* MG_NONE for a group that the trace does not have */
    MgStringId name;       /* in the model's names; MG_NONE for the resource's own */
    bool is_self;          /* the extra leaf for the records of a resource that has children too */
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

MgModel *mg_model_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error);
MgModel *mg_model_ref(MgModel *model);
void mg_model_unref(MgModel *model);

/* Whether another fit would have given it the same slices. */
bool mg_model_suits(const MgModel *model, MgFit fit);

const char *mg_measure_get_name(MgMeasure measure);
bool mg_measure_parse(const char *name, MgMeasure *measure);
MgRecordType mg_measure_get_record_type(MgMeasure measure);
/* Whether `trace` has any record that `measure` counts. */
bool mg_measure_applies(MgMeasure measure, const MgTrace *trace);

/* The root's name is empty. */
const char *mg_model_get_node_name(const MgModel *model, MgNodeId node);
char *mg_model_dup_path(const MgModel *model, MgNodeId node);

/* Its kinds with the hidden ones among them, so that hiding one moves no other. */
uint32_t *mg_model_dup_kinds_by_total(const MgModel *model);
/* The slice that holds `time`, or the nearest. */
uint32_t mg_model_find_slice(const MgModel *model, MgTime time);
/* Of all kinds and slices. */
double mg_model_get_total(const MgModel *model, MgNodeId node);

/* The share of a picture's room that precedes `leaf`, which may be one past the last. */
static inline double mg_model_get_edge(const MgModel *model, uint32_t leaf)
{
    return model->leaf_edges != NULL ? model->leaf_edges[leaf] : (double)leaf / model->n_leaves;
}

static inline bool mg_measure_is_of_states(MgMeasure measure)
{
    return measure == MG_MEASURE_STATE || measure == MG_MEASURE_MEAN_STATE;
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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgModel, mg_model_unref)

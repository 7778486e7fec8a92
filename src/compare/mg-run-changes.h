/* What changed from one run to another, by kind and by resource. Immutable once built. */
#pragma once

#include "aggregate/mg-stats.h"
#include "compare/mg-alignment.h"

/* Amounts are in A, then in B. */
typedef struct {
    char *names[2]; /* NULL in a run that lacks it */
    MgResourceId resources[2];
    /* Of a kind: its mean over the resources, so that runs of unequal size compare. */
    double amounts[2];
    double totals[2];
    /* Of a resource: the kind that changed most on it, or NULL, and by how much. */
    const char *kind;
    double kind_change;
    double weight; /* by which rows are ranked: how much changed, over all kinds */
} MgRunChange;

typedef struct {
    MgMeasure measure;
    uint32_t n_resources[2];
    MG_VECTOR(MgRunChange) tables[MG_N_STATS_TABLES]; /* largest change first */
} MgRunChanges;

/* `pair` is seen from A. Each of `options` has the scope to count, or is NULL for none. */
MgRunChanges *mg_run_changes_new(const MgRunPair *pair, const MgModelOptions *const options[2],
                                 MgProgress *progress, GError **error);
void mg_run_changes_free(MgRunChanges *changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgRunChanges, mg_run_changes_free)

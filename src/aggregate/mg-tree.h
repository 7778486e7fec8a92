/* The hierarchy of a model while it is being shaped. Private to the model. */
#pragma once

#include "aggregate/mg-slicer.h"
#include "base/mg-progress.h"

typedef struct {
    MgResourceId resource; /* MG_NONE for a group that the trace does not have */
    MgStringId name;       /* in the model's names; MG_NONE for the resource's own */
    bool has_records;
    uint32_t first_child; /* these three are MG_NONE where there is none */
    uint32_t last_child;
    uint32_t next_sibling;
    bool is_range;
} MgBranch;

/* Branch 0 is the root. */
typedef struct {
    MgModel *model;
    MG_VECTOR(MgBranch) branches;
} MgTree;

/* The trace's own hierarchy, over the resources for which `has_records` holds. */
void mg_tree_init(MgTree *tree, MgModel *model, const bool *has_records);
void mg_tree_clear(MgTree *tree);

uint32_t mg_tree_add_group(MgTree *tree, uint32_t parent, const char *name);
/* Makes `child`, which its old parent must have forgotten, the last child of `parent`. */
void mg_tree_adopt(MgTree *tree, uint32_t parent, uint32_t child);

/* Gathers siblings under what `expression` captures in their names, a level for each group of it.
 * With NULL, gathers those whose names differ only in their numbers. */
bool mg_tree_group_by_name(MgTree *tree, const char *expression, GError **error);
/* Gathers a crowd of siblings into runs, and those again, so that one can be set apart with few
 * parts. */
void mg_tree_group_into_ranges(MgTree *tree);
/* Replaces the hierarchy by clusters of like resources. `sets` are by resource. */
void mg_tree_group_by_behaviour(MgTree *tree, const MgSeriesSet *sets, const MgProgress *progress);

/* Gives the model its nodes, and the tables that find them. */
void mg_tree_settle(const MgTree *tree);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgTree, mg_tree_clear)

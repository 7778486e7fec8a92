/* What a rectangle of the model holds. */
#pragma once

#include "aggregate/mg-model.h"

/* The subtrees from `node` up to `end`, which are siblings, over an inclusive run of slices. */
typedef struct {
    MgNodeId node;
    MgNodeId end;
    uint32_t first_slice;
    uint32_t last_slice;
} MgArea;

typedef struct {
    uint32_t kind;
    double amount;
} MgAmount;

/* The amounts in an area. A zeroed MgMix is ready, and can be filled again and again. */
typedef struct {
    MG_VECTOR(MgAmount) amounts; /* those above 0, in no particular order */
    double total;
    uint32_t n_leaves;
    MgAmount dominant; /* of the kind MG_NONE when the area is empty */
    MG_VECTOR(uint32_t) place_of_kind;
} MgMix;

void mg_mix_fill(MgMix *mix, const MgModel *model, MgArea area);
/* The largest total of a slice, or 1 if all are empty. Overwrites `mix`. */
double mg_model_find_fullest_slice(const MgModel *model, MgMix *mix);
/* Largest amount first. */
void mg_mix_sort(MgMix *mix);
void mg_mix_clear(MgMix *mix);

static inline double mg_mix_get_share(const MgMix *mix, MgAmount amount)
{
    return mix->total > 0 ? amount.amount / mix->total : 0;
}

/* A run of leaves, up to `end`. */
typedef struct {
    uint32_t first;
    uint32_t end;
} MgLeafRun;

typedef MG_VECTOR(MgLeafRun) MgLeafRuns;

MgLeafRun mg_area_get_leaves(const MgModel *model, MgArea area);
/* Replaces `runs` by those whose leaves are in `scope`. */
void mg_model_find_leaves(const MgModel *model, const MgScope *scope, MgLeafRuns *runs);
/* The scope of some leaves, with every node that they make up, over an inclusive run of slices. */
MgScope mg_model_make_scope(const MgModel *model, const MgLeafRun *runs, size_t n_runs,
                            uint32_t first_slice, uint32_t last_slice);
MgScope mg_area_make_scope(const MgModel *model, MgArea area);

/* Calls `visit` for the fewest runs of siblings, `first` to `last`, that make up the leaves. */
typedef void (*MgSiblingsFunc)(const MgModel *model, MgNodeId first, MgNodeId last, void *data);
void mg_model_cover_leaves(const MgModel *model, MgLeafRun run, MgSiblingsFunc visit, void *data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgMix, mg_mix_clear)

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
/* Largest amount first. */
void mg_mix_sort(MgMix *mix);
void mg_mix_clear(MgMix *mix);

static inline double mg_mix_get_share(const MgMix *mix, MgAmount amount)
{
    return mix->total > 0 ? amount.amount / mix->total : 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgMix, mg_mix_clear)

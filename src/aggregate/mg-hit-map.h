/* Where a search's hits lie in a model, as finely as a picture can show. */
#pragma once

#include "aggregate/mg-model.h"
#include "trace/mg-search.h"

/* The room of all leaves is cut into this many bands. */
#define MG_HIT_BANDS 256

typedef struct {
    uint32_t n_slices;
    bool cells[]; /* by band, then slice */
} MgHitMap;

/* Release it with g_free(). */
MgHitMap *mg_hit_map_new(const MgModel *model, const MgSearch *search);

/* A colour for each kind: the user's, else the trace's, else one picked by its name, so that it is
 * the same from run to run. */
#pragma once

#include "aggregate/mg-model.h"

typedef struct {
    MgColour *of_model_kind; /* hidden ones too */
    MgColour *of_trace_kind;
} MgPalette;

/* A zeroed struct holds the defaults. */
typedef struct {
    const MgModel *first_run;  /* for a later run: the whole model whose colours it takes */
    const char *const *chosen; /* as "KIND=#RRGGBB" */
    bool ignores_trace;        /* whose own colours may not be safe for colour blindness */
} MgPaletteOptions;

/* The largest kinds of `whole` get the clearest colours, and keep them in any zoomed `model`. */
MgPalette *mg_palette_new(const MgModel *whole, const MgModel *model, MgPaletteOptions options);
void mg_palette_free(MgPalette *palette);

/* For things that are counted from 0, the largest first; grey for MG_NONE. */
MgColour mg_palette_get_numbered(uint32_t number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPalette, mg_palette_free)

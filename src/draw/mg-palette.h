/* A colour for each kind: the user's, else the trace's, else one picked by its name, so that it is
 * the same from run to run. */
#pragma once

#include "workspace/mg-choices.h"

typedef struct {
    MgColour *of_model_kind; /* hidden ones too */
    MgColour *of_trace_kind;
} MgPalette;

/* The largest kinds of `whole` get the clearest colours, and keep them in any zoomed `model`. */
void mg_palette_init(MgPalette *palette, const MgModel *whole, const MgModel *model,
                     const MgChoices *choices);
/* The same for a second run, whose kinds get the colours that they have in the first, if not NULL.
 */
void mg_palette_init_beside(MgPalette *palette, const MgModel *first_run, const MgModel *whole,
                            const MgModel *model, const MgChoices *choices);
void mg_palette_clear(MgPalette *palette);

/* For things that are counted from 0, the largest first; grey for MG_NONE. */
MgColour mg_palette_get_numbered(uint32_t number);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgPalette, mg_palette_clear)

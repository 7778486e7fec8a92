/* Where a cause shows on a timeline: the work that the fix removes, and the waits that go with it.
 */
#pragma once

#include "causes/mg-causes.h"

typedef enum {
    MG_EFFECT_DELAY,
    MG_EFFECT_WAIT,
    MG_N_EFFECTS,
} MgEffect;

typedef struct {
    const MgGraph *graph;
    /* Each is actor by actor and in order of time; `first` has an entry for each actor, and one
     * more. */
    MG_VECTOR(MgInterval) spans[MG_N_EFFECTS];
    size_t *first[MG_N_EFFECTS];
} MgEffects;

MgEffects *mg_effects_new(const MgCauses *causes, const MgSuspect *suspect);
void mg_effects_free(MgEffects *effects);

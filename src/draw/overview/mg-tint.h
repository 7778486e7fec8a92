/* Colours an area by one number, in place of its dominant kind. Immutable; it borrows its model. */
#pragma once

#include "aggregate/mg-area.h"
#include "causes/mg-graph.h"
#include "draw/mg-ramp.h"
#include "study/results/mg-look-settings.h"

typedef struct {
    MgColourBy by;
    const MgModel *model;
    char *kind_name; /* NULL for waiting, and for the difference in all kinds together */
    uint32_t kind;   /* MG_NONE there, and where the model lacks it */
    double *means;   /* by kind: its share in the whole run */
    double mean;     /* that of the chosen kind; with none, of the time in no state */
    /* At leaf * (n_slices + 1) + slice: the waiting of all earlier leaves in all earlier slices.
     * NULL if nobody waits. */
    double *waiting;
} MgTint;

/* `kind_name` may be NULL: a share is then of the run's largest kind. `graph` is for waiting. */
MgTint *mg_tint_new(MgColourBy by, const char *kind_name, const MgModel *model,
                    const MgModel *whole, const MgGraph *graph);
void mg_tint_free(MgTint *tint);

/* A share, or a difference of shares. `mix` is that of `area`. */
double mg_tint_measure(const MgTint *tint, MgArea area, const MgMix *mix);
MgRamp mg_tint_get_ramp(const MgTint *tint);
/* "29 %", or "+12 points". */
char *mg_tint_format(const MgTint *tint, double value);
/* What the number is, for its scale. */
char *mg_tint_dup_title(const MgTint *tint);
/* The same in a word or two, for a label. */
const char *mg_tint_get_subject(const MgTint *tint);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTint, mg_tint_free)

/* The zoom: the part of the runs that is aggregated, and its model. */
#pragma once

#include "study/results/mg-alignment-results.h"

extern const MgSetting mg_drop_empty_setting;

typedef struct {
    MgRunScope place;
    double p; /* as it was when the step was last left; NAN before that */
} MgZoomStep;

/* The user's pick. There is always a step, and the first is the whole. */
typedef struct {
    MG_VECTOR(MgZoomStep) steps;
    size_t at;
    bool is_nudged; /* the present step was made by a key or the wheel */
} MgZoomHistory;

MG_DECLARE_RESULT(zoom_history, MgZoomHistory)

MgZoomHistory *mg_zoom_history_dup(const MgZoomHistory *history);
/* Forgets the steps from `n_kept` on, and goes to a new one in the run of `inputs`. */
void mg_zoom_history_push(MgZoomHistory *history, size_t n_kept, const MgInputs *inputs,
                          const MgScope *scope);
/* Replaces the history by the whole and then `scope`, which is of the first run. */
void mg_zoom_history_restart(MgStudy *study, const MgScope *scope);

/* A part of one run, as the zoom or the selection gives it. */
typedef struct {
    MgScope scope;
    bool is_chosen; /* by the user, with the pointer or in a workspace */
    bool is_beyond; /* the run has none of the time that was chosen in another */
} MgPortion;

/* For results whose values are portions. */
bool mg_portion_equal(const void *a, const void *b);
void mg_portion_free(void *portion);

/* The present step in one run, cut to --from and --to. */
MG_DECLARE_RESULT(zoom, MgPortion)
MG_DECLARE_RESULT(model, MgModel)

/* The phases of a run, and what a model predicts of its outliers. */
#pragma once

#include "phases/mg-phases.h"
#include "phases/mg-policy.h"
#include "study/mg-result.h"

extern const MgSetting mg_window_setting;
extern const MgSetting mg_signature_setting;
extern const MgSetting mg_detail_setting;
extern const MgSetting mg_smallest_setting;
extern const MgSetting mg_farthest_setting;
extern const MgSetting mg_seed_setting;
extern const MgSetting mg_trained_model_setting;

/* The settings above, as the analysis takes them. */
typedef struct {
    MgWindowing windowing;
    MgPhaseOptions options;
} MgPhaseRecipe;

MG_DECLARE_RESULT(phase_recipe, MgPhaseRecipe)
MG_DECLARE_RESULT(phases, MgPhases)

/* The user's pick: a phase's number from 1, or 0 for none. */
extern const MgResultType mg_chosen_phase_result;
/* From 0, or MG_NONE. */
static inline uint32_t mg_get_chosen_phase(const MgInputs *inputs)
{
    return GPOINTER_TO_UINT(mg_inputs_get(inputs, &mg_chosen_phase_result)) - 1;
}

/* A model, and how its policy did on the run. Reference-counted. */
typedef struct {
    MgPhaseModel *model;
    /* It was trained here, and the decisions are of the part that it was scored on. */
    bool has_scores;
    MgScores scores;
    MgDecisions decisions;
} MgPrediction;

MgPrediction *mg_prediction_ref(MgPrediction *prediction);

/* Replays the stored model, if one is set, and else trains one. */
MG_DECLARE_RESULT(attempt, MgPrediction)
/* The user's pick: the last attempt that succeeded, or none. */
MG_DECLARE_RESULT(prediction, MgPrediction)

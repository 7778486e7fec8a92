/* All that training learns: how to cut windows, the maps, and the network. */
#pragma once

#include "phases/mg-lstm.h"
#include "phases/mg-phase-maps.h"
#include "phases/mg-windowing.h"

#define MG_MIN_TRAINING_WINDOWS 30
/* The latest windows stay with a model, so that learning again does not forget them. */
#define MG_KEPT_WINDOWS 2000

/* Forecasts of "an outlier" against what came. */
typedef struct {
    size_t hits;
    size_t false_alarms;
    size_t misses;
    size_t quiet;
} MgScore;

typedef enum {
    MG_BY_LSTM,
    MG_BY_LAST_WINDOW,
    MG_BY_MARKOV_CHAIN,
    MG_N_PREDICTORS,
} MgPredictor;

/* Of a model that learned from the earlier windows alone, on the later ones. */
typedef struct {
    size_t n_earlier;
    size_t n_later;
    MgScore next[MG_N_PREDICTORS];
    MgScore soon[MG_N_PREDICTORS];
} MgScores;

/* Immutable once built, and reference-counted. */
typedef struct {
    MgWindowing windowing;
    MgPhaseOptions options;
    MgPhaseMaps *maps;
    MgLstm lstm;
    MgTimeWindows *history;
} MgPhaseModel;

/* With no maps or network yet. It copies `windowing` and keeps the end of `windows`. */
MgPhaseModel *mg_phase_model_new(const MgWindowing *windowing, MgPhaseOptions options,
                                 const MgTimeWindows *windows);
/* Learns from all of `windows`. `scores` may be NULL, and so may `scored`, which gets the model
 * that they are of. */
MgPhaseModel *mg_phase_model_train(const MgWindowing *windowing, MgPhaseOptions options,
                                   const MgTimeWindows *windows, MgScores *scores,
                                   MgPhaseModel **scored, MgProgress *progress, GError **error);
/* The same maps, with the network trained further on the last `n_recent` of `windows`. */
MgPhaseModel *mg_phase_model_retrain(const MgPhaseModel *model, const MgTimeWindows *windows,
                                     size_t n_recent, MgProgress *progress);
MgPhaseModel *mg_phase_model_ref(MgPhaseModel *model);
void mg_phase_model_unref(MgPhaseModel *model);

MgSymbol mg_symbol_make(MgVerdict verdict, const MgTimeWindow *window);
bool mg_forecast_expects_outlier(MgForecast forecast);
bool mg_forecast_wants_detail(MgForecast forecast);

void mg_score_add(MgScore *score, bool was_predicted, bool has_happened);
/* These are negative where there is nothing to divide by. */
double mg_score_get_precision(const MgScore *score);
double mg_score_get_recall(const MgScore *score);
double mg_score_get_accuracy(const MgScore *score);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPhaseModel, mg_phase_model_unref)

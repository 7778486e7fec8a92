/* A long short-term memory (Hochreiter and Schmidhuber) that reads a sequence of labels. After each
 * it tells how likely each label is to come next, and how likely an outlier is to come soon. */
#pragma once

#include "base/mg-progress.h"

#include <stdint.h>

#define MG_LSTM_CELLS 24
#define MG_MAX_LABELS 96
/* "Soon" is within this many windows. */
#define MG_HORIZON 3

typedef struct {
    uint32_t n_labels;
    uint32_t n_phases; /* the labels from here on are outliers' */
    /* What a missed outlier cost in training, to a false alarm's 1. Forecasts undo it. */
    double outlier_weight;
    size_t n_weights;
    double *weights;
} MgLstm;

/* What it reads of a window. */
typedef struct {
    uint32_t label;
    bool is_fading; /* an outlier that died down before the window's end */
} MgSymbol;

/* Zeroed before the first label. */
typedef struct {
    double cells[MG_LSTM_CELLS];
    double outputs[MG_LSTM_CELLS];
} MgLstmState;

typedef struct {
    uint32_t phase; /* the likeliest */
    double next;    /* the probability of an outlier in the next window */
    double soon;
} MgForecast;

/* With all weights 0. */
void mg_lstm_init(MgLstm *lstm, uint32_t n_labels, uint32_t n_phases);
void mg_lstm_randomise(MgLstm *lstm, uint32_t seed);
MgLstm mg_lstm_copy(const MgLstm *lstm);
void mg_lstm_clear(MgLstm *lstm);

MgForecast mg_lstm_read(const MgLstm *lstm, MgLstmState *state, MgSymbol symbol);

/* Reads the first `n_steps` of `symbols`, which go on for MG_HORIZON more. Returns the loss, and
 * adds its gradient, by backpropagation through those steps, to `gradient`. */
double mg_lstm_find_gradient(const MgLstm *lstm, MgLstmState *state, const MgSymbol *symbols,
                             size_t n_steps, double *gradient);

/* `count` exceeds MG_HORIZON. Stops early if cancelled. */
void mg_lstm_train(MgLstm *lstm, const MgSymbol *symbols, size_t count, uint32_t n_updates,
                   uint32_t seed, MgProgress *progress);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgLstm, mg_lstm_clear)

/* The weights are rows: one into the gates for each label, for being an outlier, for fading, for
 * each cell's output and for the bias; then one out of the cells, with its bias, for each label and
 * for "soon".
 */
#include "phases/mg-lstm.h"

#include <math.h>

#define CELLS ((size_t)MG_LSTM_CELLS)
#define N_GATES (4 * CELLS)
#define HEAD_ROW (CELLS + 1)

/* Where each gate begins in a row. */
#define INPUT 0
#define FORGET CELLS
#define OUTPUT (2 * CELLS)
#define CANDIDATE (3 * CELLS)

/* One step, as backpropagation needs it. */
typedef struct {
    MgLstmState before;
    MgLstmState after;
    double gates[N_GATES];
    double squashed[CELLS];
    double chances[MG_MAX_LABELS + 1]; /* of each label, and then of "soon" */
} LstmStep;

static size_t get_outlier_row(const MgLstm *lstm)
{
    return lstm->n_labels * N_GATES;
}

static size_t get_fading_row(const MgLstm *lstm)
{
    return get_outlier_row(lstm) + N_GATES;
}

static size_t get_cell_row(const MgLstm *lstm, size_t cell)
{
    return (lstm->n_labels + 2 + cell) * N_GATES;
}

static size_t get_bias_row(const MgLstm *lstm)
{
    return get_cell_row(lstm, CELLS);
}

static size_t get_head_row(const MgLstm *lstm, size_t head)
{
    return get_bias_row(lstm) + N_GATES + head * HEAD_ROW;
}

void mg_lstm_init(MgLstm *lstm, uint32_t n_labels, uint32_t n_phases)
{
    *lstm = (MgLstm){n_labels, n_phases, 1};
    lstm->n_weights = get_head_row(lstm, n_labels + 1);
    lstm->weights = g_new0(double, lstm->n_weights);
}

void mg_lstm_randomise(MgLstm *lstm, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < lstm->n_weights; i++)
        lstm->weights[i] = g_rand_double_range(random, -1, 1) / sqrt(CELLS);
    /* Cells start with memories of many lengths, from one window to some tens. */
    for (size_t cell = 0; cell < CELLS; cell++)
        lstm->weights[get_bias_row(lstm) + FORGET + cell] = 3.0 * (double)cell / CELLS;
}

MgLstm mg_lstm_copy(const MgLstm *lstm)
{
    MgLstm copy = *lstm;
    copy.weights = g_memdup2(lstm->weights, lstm->n_weights * sizeof *lstm->weights);
    return copy;
}

void mg_lstm_clear(MgLstm *lstm)
{
    g_clear_pointer(&lstm->weights, g_free);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

/* tanh(), at a third of its cost. */
static double squash(double x)
{
    return 2 * sigmoid(2 * x) - 1;
}

static inline void add_scaled(double *restrict sum, const double *restrict row, double factor,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * row[i];
}

/* `count` is a multiple of 4. Separate sums let the compiler use vectors. */
static inline double dot(const double *a, const double *b, size_t count)
{
    double sums[4] = {0};
    for (size_t i = 0; i < count; i += 4) {
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static void run_heads(const MgLstm *lstm, LstmStep *step)
{
    double *chances = step->chances;
    double most = -INFINITY;
    for (uint32_t head = 0; head <= lstm->n_labels; head++) {
        const double *row = lstm->weights + get_head_row(lstm, head);
        chances[head] = dot(row, step->after.outputs, CELLS) + row[CELLS];
        most = head < lstm->n_labels ? MAX(most, chances[head]) : most;
    }
    double sum = 0;
    for (uint32_t label = 0; label < lstm->n_labels; label++)
        sum += chances[label] = exp(chances[label] - most);
    for (uint32_t label = 0; label < lstm->n_labels; label++)
        chances[label] /= sum;
    chances[lstm->n_labels] = sigmoid(chances[lstm->n_labels]);
}

static void run_forward(const MgLstm *lstm, MgLstmState *state, MgSymbol symbol, LstmStep *step)
{
    const double *weights = lstm->weights;
    double *gates = step->gates;
    step->before = *state;
    memcpy(gates, weights + get_bias_row(lstm), sizeof step->gates);
    add_scaled(gates, weights + symbol.label * N_GATES, 1, N_GATES);
    add_scaled(gates, weights + get_outlier_row(lstm), symbol.label >= lstm->n_phases, N_GATES);
    add_scaled(gates, weights + get_fading_row(lstm), symbol.is_fading, N_GATES);
    for (size_t cell = 0; cell < CELLS; cell++)
        add_scaled(gates, weights + get_cell_row(lstm, cell), state->outputs[cell], N_GATES);
    for (size_t gate = 0; gate < N_GATES; gate++)
        gates[gate] = gate < CANDIDATE ? sigmoid(gates[gate]) : squash(gates[gate]);
    for (size_t cell = 0; cell < CELLS; cell++) {
        state->cells[cell] = gates[FORGET + cell] * state->cells[cell] +
                             gates[INPUT + cell] * gates[CANDIDATE + cell];
        step->squashed[cell] = squash(state->cells[cell]);
        state->outputs[cell] = gates[OUTPUT + cell] * step->squashed[cell];
    }
    step->after = *state;
    run_heads(lstm, step);
}

static double undo_weight(const MgLstm *lstm, double chance)
{
    return chance / (chance + lstm->outlier_weight * (1 - chance));
}

MgForecast mg_lstm_read(const MgLstm *lstm, MgLstmState *state, MgSymbol symbol)
{
    LstmStep step = {0};
    run_forward(lstm, state, symbol, &step);
    uint32_t likeliest = 0;
    double ordinary = 0;
    for (uint32_t phase = 0; phase < lstm->n_phases; phase++) {
        likeliest = step.chances[phase] > step.chances[likeliest] ? phase : likeliest;
        ordinary += step.chances[phase];
    }
    return (MgForecast){likeliest, undo_weight(lstm, MAX(1 - ordinary, 0)),
                        undo_weight(lstm, step.chances[lstm->n_labels])};
}

/* Weighted cross-entropy of both heads against `future`. Adds what the outputs owe to `blame`. */
static double blame_heads(const MgLstm *lstm, const LstmStep *step, const MgSymbol *future,
                          double *blame, double *gradient)
{
    bool is_soon = false;
    for (size_t i = 0; i < MG_HORIZON; i++)
        is_soon |= future[i].label >= lstm->n_phases;
    const double next_weight = future[0].label >= lstm->n_phases ? lstm->outlier_weight : 1;
    const double soon_weight = is_soon ? lstm->outlier_weight : 1;
    for (uint32_t head = 0; head <= lstm->n_labels; head++) {
        const size_t row = get_head_row(lstm, head);
        const double error = head < lstm->n_labels
                                 ? next_weight * (step->chances[head] - (head == future[0].label))
                                 : soon_weight * (step->chances[head] - is_soon);
        add_scaled(blame, lstm->weights + row, error, CELLS);
        add_scaled(gradient + row, step->after.outputs, error, CELLS);
        gradient[row + CELLS] += error;
    }
    const double soon = step->chances[lstm->n_labels];
    return -next_weight * log(step->chances[future[0].label]) -
           soon_weight * log(is_soon ? soon : 1 - soon);
}

/* Turns the blame on the state after a step into that on the state before it. */
static void blame_gates(const MgLstm *lstm, const LstmStep *step, MgSymbol symbol,
                        MgLstmState *blame, double *gradient)
{
    const double *gates = step->gates;
    double errors[N_GATES];
    for (size_t i = 0; i < CELLS; i++) {
        const double cell = blame->cells[i] + blame->outputs[i] * gates[OUTPUT + i] *
                                                  (1 - step->squashed[i] * step->squashed[i]);
        errors[INPUT + i] = cell * gates[CANDIDATE + i];
        errors[FORGET + i] = cell * step->before.cells[i];
        errors[OUTPUT + i] = blame->outputs[i] * step->squashed[i];
        errors[CANDIDATE + i] = cell * gates[INPUT + i];
        blame->cells[i] = cell * gates[FORGET + i];
    }
    for (size_t i = 0; i < N_GATES; i++)
        errors[i] *= i < CANDIDATE ? gates[i] * (1 - gates[i]) : 1 - gates[i] * gates[i];
    add_scaled(gradient + get_bias_row(lstm), errors, 1, N_GATES);
    add_scaled(gradient + symbol.label * N_GATES, errors, 1, N_GATES);
    add_scaled(gradient + get_outlier_row(lstm), errors, symbol.label >= lstm->n_phases, N_GATES);
    add_scaled(gradient + get_fading_row(lstm), errors, symbol.is_fading, N_GATES);
    for (size_t cell = 0; cell < CELLS; cell++) {
        const size_t row = get_cell_row(lstm, cell);
        add_scaled(gradient + row, errors, step->before.outputs[cell], N_GATES);
        blame->outputs[cell] = dot(lstm->weights + row, errors, N_GATES);
    }
}

double mg_lstm_find_gradient(const MgLstm *lstm, MgLstmState *state, const MgSymbol *symbols,
                             size_t n_steps, double *gradient)
{
    g_autofree LstmStep *steps = g_new0(LstmStep, n_steps);
    for (size_t i = 0; i < n_steps; i++)
        run_forward(lstm, state, symbols[i], &steps[i]);
    double loss = 0;
    MgLstmState blame = {0};
    for (size_t i = n_steps; i-- > 0;) {
        loss += blame_heads(lstm, &steps[i], symbols + i + 1, blame.outputs, gradient);
        blame_gates(lstm, &steps[i], symbols[i], &blame, gradient);
    }
    return loss;
}

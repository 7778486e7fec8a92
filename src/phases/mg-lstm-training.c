/* Truncated backpropagation through time, with Adam (Kingma and Ba) and decoupled weight decay. */
#include "phases/mg-lstm.h"

#include <math.h>

/* Each update reads on in several places at once, so that it sees more than one phase. */
#define N_STREAMS 10
#define STEPS_PER_STREAM 32
#define LEARNING_RATE 0.03
#define DECAY 0.02
/* Each update is worked out with the weights shaken by up to this much. A trace has few outliers,
 * and a network that is not shaken learns them by heart. */
#define WEIGHT_NOISE 0.3
#define MOMENTUM 0.9
#define SMOOTHING 0.99
#define MAX_GRADIENT 1.0
#define MAX_OUTLIER_WEIGHT 6.0
/* The chances that a stream jumps elsewhere, and that it then forgets, as a new session does. A
 * jump with the memory kept teaches that a warning counts whatever came before it. */
#define JUMP_CHANCE 0.5
#define FORGETTING_CHANCE 0.25

typedef struct {
    size_t at;
    MgLstmState state;
} TrainingStream;

static double choose_outlier_weight(const MgLstm *lstm, const MgSymbol *symbols, size_t count)
{
    size_t n_outliers = 0;
    for (size_t i = 0; i < count; i++)
        n_outliers += symbols[i].label >= lstm->n_phases;
    const double odds = (double)(count - n_outliers) / (double)MAX(n_outliers, 1);
    return CLAMP(sqrt(odds), 1, MAX_OUTLIER_WEIGHT);
}

/* `moments` holds the running means of the gradient and then of its square. */
static void descend(MgLstm *lstm, const double *gradient, double scale, double *moments,
                    uint32_t update, double rate)
{
    double square = 0;
    for (size_t i = 0; i < lstm->n_weights; i++)
        square += gradient[i] * gradient[i];
    scale = MIN(scale, MAX_GRADIENT / (sqrt(square) + 1e-12));
    const double first_bias = 1 - pow(MOMENTUM, update + 1);
    const double second_bias = 1 - pow(SMOOTHING, update + 1);
    for (size_t i = 0; i < lstm->n_weights; i++) {
        const double slope = gradient[i] * scale;
        double *first = &moments[i];
        double *second = &moments[lstm->n_weights + i];
        *first += (1 - MOMENTUM) * (slope - *first);
        *second += (1 - SMOOTHING) * (slope * slope - *second);
        lstm->weights[i] -= rate * (*first / first_bias / (sqrt(*second / second_bias) + 1e-8) +
                                    DECAY * lstm->weights[i]);
    }
}

void mg_lstm_train(MgLstm *lstm, const MgSymbol *symbols, size_t count, uint32_t n_updates,
                   uint32_t seed, MgProgress *progress)
{
    g_assert(count > MG_HORIZON);
    const size_t n_inputs = count - MG_HORIZON;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree double *gradient = g_new0(double, lstm->n_weights);
    g_autofree double *moments = g_new0(double, 2 * lstm->n_weights);
    TrainingStream streams[N_STREAMS] = {0};
    lstm->outlier_weight = choose_outlier_weight(lstm, symbols, count);
    g_auto(MgLstm) shaken = mg_lstm_copy(lstm);
    for (uint32_t update = 0; update < n_updates && !mg_progress_is_cancelled(progress); update++) {
        size_t n_steps = 0;
        memset(gradient, 0, lstm->n_weights * sizeof *gradient);
        for (size_t i = 0; i < lstm->n_weights; i++)
            shaken.weights[i] =
                lstm->weights[i] + g_rand_double_range(random, -WEIGHT_NOISE, WEIGHT_NOISE);
        for (TrainingStream *stream = streams; stream < streams + N_STREAMS; stream++) {
            const bool jumps = update == 0 || g_rand_double(random) < JUMP_CHANCE;
            if (jumps)
                stream->at = g_rand_int(random) % n_inputs;
            if (stream->at == n_inputs || (jumps && g_rand_double(random) < FORGETTING_CHANCE))
                *stream = (TrainingStream){stream->at % n_inputs};
            const size_t length = MIN(STEPS_PER_STREAM, n_inputs - stream->at);
            mg_lstm_find_gradient(&shaken, &stream->state, symbols + stream->at, length, gradient);
            stream->at += length;
            n_steps += length;
        }
        const double done = (double)update / n_updates;
        descend(lstm, gradient, 1 / (double)n_steps, moments, update,
                LEARNING_RATE * (1 + cos(G_PI * done)) / 2);
        mg_progress_set(progress, done);
    }
}

#include "aggregate/mg-auto-level.h"

#include "aggregate/mg-levels.h"

#include <math.h>
#include <stdlib.h>

/* A part has amounts to state, and a place in time and in the hierarchy. */
#define LOGS_PER_PART 3
/* The median of a squared normal deviate, over its mean. */
#define MEDIAN_PER_MEAN 0.455
/* The loss, in bits per unit, of a cell in which a kind's share is off by a tenth; and how many
 * such cells a part must set right. */
#define FAINTEST_LOSS 0.03
#define FEWEST_CELLS 3
#define MAX_SAMPLES 20000
#define MAX_PROBES 16
#define P_DIGITS 3

typedef MG_VECTOR(double) MgLosses;

static double get_concentration(double amount, double n_cells)
{
    return amount > 0 ? amount * log2(amount / n_cells) : 0;
}

/* Of merging each of a leaf's cells with the other's; or if that is the same leaf, with the next in
 * time. Empty pairs are left out. */
static void add_losses(const MgModel *model, const MgNode *node, const MgNode *other,
                       MgLosses *losses)
{
    const uint32_t shift = node == other;
    for (uint32_t slice = 0; slice + shift < model->n_slices; slice++) {
        double loss = 0;
        double total = 0;
        for (size_t i = node->first_series, j = other->first_series;
             i < node->first_series + node->n_series ||
             j < other->first_series + other->n_series;) {
            const uint32_t ours =
                i < node->first_series + node->n_series ? model->series_kinds[i] : MG_NONE;
            const uint32_t theirs =
                j < other->first_series + other->n_series ? model->series_kinds[j] : MG_NONE;
            const double a = ours <= theirs ? mg_model_get_values(model, i++)[slice] : 0;
            const double b = theirs <= ours ? mg_model_get_values(model, j++)[slice + shift] : 0;
            loss += get_concentration(a, 1) + get_concentration(b, 1) - get_concentration(a + b, 2);
            total += a + b;
        }
        if (total > 0)
            mg_vector_push(losses, MAX(loss, 0));
    }
}

static int compare_losses(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Most neighbouring cells differ by noise alone, so the median is deaf to what else happens.
 * `across` is 1 for neighbouring leaves, and 0 for neighbouring slices. */
static double measure_noise(const MgModel *model, uint32_t across)
{
    MgLosses losses = {0};
    const size_t stride = 1 + (size_t)model->n_leaves * model->n_slices / MAX_SAMPLES;
    for (size_t i = 0; i + across < model->n_leaves; i += stride)
        add_losses(model, &model->nodes[model->leaves[i]], &model->nodes[model->leaves[i + across]],
                   &losses);
    if (losses.length == 0)
        return INFINITY;
    qsort(losses.items, losses.length, sizeof(double), compare_losses);
    const double median = losses.items[(losses.length - 1) / 2];
    g_free(losses.items);
    return median / MEDIAN_PER_MEAN;
}

/* In bits, as the model's own amounts give them. */
static double find_price(const MgQuality *quality)
{
    const MgModel *model = quality->model;
    const double n_cells = (double)model->n_leaves * model->n_slices;
    /* What befalls all at once, or one for good, is no noise, and shows along one axis only. */
    const double in_time = measure_noise(model, 0);
    const double in_space = measure_noise(model, 1);
    const double noise = isinf(MIN(in_time, in_space)) ? 0 : MIN(in_time, in_space);
    return MAX(LOGS_PER_PART * log(n_cells) * noise,
               FAINTEST_LOSS * FEWEST_CELLS * model->total / n_cells);
}

static double round_p(double p)
{
    const double nearer_end = MIN(p, 1 - p);
    const double scale = pow(10, MIN(P_DIGITS - ceil(log10(MAX(nearer_end, 1e-12))), 14));
    return round(p * scale) / scale;
}

static size_t find_shortest(const MgLevels *levels, double price)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < levels->list.length; i++) {
        const MgMerit *merit = &levels->list.items[i].merit;
        const double length = merit->weight - merit->entropy + price * (double)merit->n_parts;
        best = length < least ? i : best;
        least = MIN(least, length);
    }
    return best;
}

/* Entropy's levels know nothing of the price, so the gaps beside the best so far are probed. */
static double search_levels(MgQuality *quality, double price, const MgProgress *progress)
{
    g_autoptr(MgSolver) solver = mg_solver_new(quality);
    g_autoptr(MgLevels) levels = mg_levels_new(solver, false, progress);
    for (int i = 0; i < MAX_PROBES && levels != NULL; i++) {
        const size_t best = find_shortest(levels, price);
        const bool may_go_finer =
            best + 1 < levels->list.length && !levels->list.items[best].touches_next;
        const bool may_go_coarser = best > 0 && !levels->list.items[best - 1].touches_next;
        if ((!may_go_finer && !may_go_coarser) ||
            !mg_levels_probe(levels,
                             may_go_finer && (!may_go_coarser || i % 2 == 0) ? best : best - 1,
                             solver, progress))
            break;
    }
    return levels != NULL && !mg_progress_is_cancelled(progress)
               ? mg_level_get_round_p(&levels->list.items[find_shortest(levels, price)])
               : NAN;
}

double mg_quality_find_auto_p(MgQuality *quality, const MgProgress *progress)
{
    g_return_val_if_fail(quality != NULL, NAN);
    const double price = find_price(quality) * quality->scale;
    if (quality->complexity == MG_COMPLEXITY_ENTROPY)
        return search_levels(quality, price, progress);
    return round_p(
        mg_quality_get_p(quality, quality->gain_per_merge / (quality->gain_per_merge + price)));
}

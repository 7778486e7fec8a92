/* Episodes too faint to show from one slice to the next.
 *
 * A window slides over the node's own series, which are the sums of its leaves'. Noise averages out
 * in a long window, so each is judged against how much windows of its own length usually differ
 * from their flanks. */
#include "findings/mg-findings-private.h"

#define MAX_KINDS 12 /* the node's largest */
/* Noise in one share is χ² with a median of 0.45. Among the thousands of windows that are tried, it
 * reaches 17, or 38 times that; and the median is itself uncertain. */
#define LEAST_CONTRAST 60
/* Each flank alone must give this share of the loss that both give. */
#define LEAST_OF_EACH_FLANK 0.35
#define FLANK_TIMES 3
#define LENGTH_STEP 1.4
#define MAX_PLACES 200

typedef struct {
    const MgModel *model;
    const MgNode *node;
    const bool *is_taken;
} Scan;

typedef struct {
    uint32_t before; /* the first slice of the flank before it */
    uint32_t first;
    uint32_t end;
    uint32_t after; /* past the flank after it */
} Window;

static Window add_flanks(const Scan *scan, uint32_t first, uint32_t end)
{
    Window window = {first, first, end, end};
    const uint32_t reach = FLANK_TIMES * (end - first) + 2;
    while (window.before > 0 && first - window.before < reach && !scan->is_taken[window.before - 1])
        window.before--;
    while (window.after < scan->model->n_slices && window.after - end < reach &&
           !scan->is_taken[window.after])
        window.after++;
    return window;
}

/* Negative where the window is not free, or lacks a flank. */
static double measure_loss(const Scan *scan, Window window)
{
    const double n_inside = window.end - window.first;
    const double n_around = window.after - window.before - n_inside;
    if (n_around < n_inside)
        return -1;
    double loss = 0;
    for (uint32_t i = 0; i < MIN(scan->node->n_series, MAX_KINDS); i++) {
        const double *sums = mg_model_get_prefixes(scan->model, scan->node->first_series + i);
        const double inside = sums[window.end] - sums[window.first];
        const double around =
            sums[window.first] - sums[window.before] + sums[window.after] - sums[window.end];
        loss += mg_get_concentration(inside, n_inside) + mg_get_concentration(around, n_around) -
                mg_get_concentration(inside + around, n_inside + n_around);
    }
    return MAX(loss, 0);
}

static double measure_at(const Scan *scan, uint32_t first, uint32_t end)
{
    if (first >= end || end > scan->model->n_slices ||
        memchr(scan->is_taken + first, true, end - first) != NULL)
        return -1;
    const Window window = add_flanks(scan, first, end);
    return 2 * MIN(first - window.before, window.after - end) >= end - first
               ? measure_loss(scan, window)
               : -1;
}

static bool is_unlike_both_flanks(const Scan *scan, uint32_t first, uint32_t end, double loss)
{
    const Window both = add_flanks(scan, first, end);
    const double left = measure_loss(scan, (Window){both.before, first, end, end});
    const double right = measure_loss(scan, (Window){first, first, end, both.after});
    return (left < 0 || left > LEAST_OF_EACH_FLANK * loss) &&
           (right < 0 || right > LEAST_OF_EACH_FLANK * loss);
}

/* Raises `best` if a window of this length passes, and loses more. An episode lies in the flanks of
 * most long windows, so `noise`, that of the shortest, caps the estimate. */
static void slide(const Scan *scan, uint32_t length, double *noise, Window *best, double *most)
{
    double losses[MAX_PLACES + 1];
    size_t count = 0;
    uint32_t first = 0;
    double largest = 0;
    const uint32_t n_slices = scan->model->n_slices;
    const uint32_t stride = MAX(n_slices / MAX_PLACES + 1, length / 4);
    for (uint32_t at = 1; at + length < n_slices; at += stride) {
        const double loss = measure_at(scan, at, at + length);
        first = loss > largest ? at : first;
        largest = MAX(largest, loss);
        /* Where nothing happens, nothing is learnt of the noise. */
        if (loss > 0)
            losses[count++] = loss;
    }
    const double usual =
        count * stride >= 4 * (size_t)length + 8 ? mg_select_median(losses, count) : INFINITY;
    *noise = isinf(*noise) ? usual : *noise;
    if (largest > *most && largest > LEAST_CONTRAST * MIN(usual, *noise) &&
        is_unlike_both_flanks(scan, first, first + length, largest)) {
        *best = add_flanks(scan, first, first + length);
        *most = largest;
    }
}

bool mg_scan_for_episode(const MgModel *model, MgNodeId node, const bool *is_taken,
                         MgSliceRun *inside, MgSliceRun *around)
{
    const Scan scan = {model, &model->nodes[node], is_taken};
    Window best = {0};
    double noise = INFINITY;
    double most = MG_LEAST_SCORE * model->total;
    for (uint32_t length = 2; 5 * length <= model->n_slices;
         length = (uint32_t)ceil(length * LENGTH_STEP))
        slide(&scan, length, &noise, &best, &most);
    for (bool has_moved = best.end > 0; has_moved;) {
        has_moved = false;
        for (int move = 0; move < 4; move++) {
            const uint32_t first = best.first + (move == 0) - (move == 1);
            const uint32_t end = best.end + (move == 2) - (move == 3);
            const double loss = measure_at(&scan, first, end);
            has_moved |= loss > most;
            best = loss > most ? add_flanks(&scan, first, end) : best;
            most = MAX(most, loss);
        }
    }
    *inside = (MgSliceRun){best.first, best.end};
    *around = (MgSliceRun){best.before, best.after};
    return best.end > 0;
}

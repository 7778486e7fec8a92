/* Steady growth, which would otherwise be told as a staircase of phase changes. */
#include "findings/mg-findings-private.h"

/* A slope is steady if a line leaves no more than this many times the noise unexplained, or this
 * share of the variance; and in any case under half of what the best single step leaves. */
#define MOST_TIMES_NOISE 2.0
#define MOST_SHARE_UNEXPLAINED 0.02
#define LEAST_TREND_SLICES 10
/* A trend is told by its first and last tenths. */
#define TREND_ENDS 10
/* Over the whole range, the first and last of this many parts must differ by this share. */
#define N_PARTS 3
#define LEAST_GROWTH 0.1

/* The sum of squares that is left by the best split into two levels. */
static double fit_step(const double *values, size_t count, double sum, double squares)
{
    double best = INFINITY;
    double left = 0;
    for (size_t i = 1; i < count; i++) {
        left += values[i - 1];
        best = MIN(best, squares - left * left / (double)i -
                             (sum - left) * (sum - left) / (double)(count - i));
    }
    return best;
}

static bool rises_steadily(const double *values, size_t count)
{
    const double n = (double)count;
    double sum = 0;
    double squares = 0;
    double moment = 0;
    double jitter = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        squares += values[i] * values[i];
        moment += values[i] * ((double)i - (n - 1) / 2);
        jitter += i > 0 ? pow(values[i] - values[i - 1], 2) / 2 : 0;
    }
    const double variance = squares - sum * sum / n;
    const double left = variance - moment * moment / (n * (n * n - 1) / 12);
    return moment > 0 && left < fit_step(values, count, sum, squares) / 2 + jitter / 4 &&
           left < fit_step(values, count, sum, squares) &&
           left <= MAX(MOST_TIMES_NOISE * jitter, MOST_SHARE_UNEXPLAINED * variance);
}

void mg_finding_try_as_trend(MgFinding *finding, const MgModel *model)
{
    const MgSliceRun all = {finding->usual.first, finding->unusual.end};
    const uint32_t count = all.end - all.first;
    if (count < LEAST_TREND_SLICES)
        return;
    g_autofree double *values = g_new0(double, count);
    for (uint32_t slice = all.first; slice < all.end; slice++)
        values[slice - all.first] =
            mg_leaves_measure_rate(&finding->leaves, model, finding->shift.kind,
                                   (MgSliceRun){slice, slice + 1}, (MgSliceRun){0});
    if (!rises_steadily(values, count))
        return;
    finding->sort = MG_FINDING_TREND;
    finding->first_slice = all.first;
    finding->last_slice = all.end - 1;
    finding->usual = (MgSliceRun){all.first, all.first + count / TREND_ENDS};
    finding->unusual = (MgSliceRun){all.end - count / TREND_ENDS, all.end};
    finding->others.kind = MG_NONE;
}

/* `sums` has room for the series of the node's leaves. */
static MgSample take_sample(const MgModel *model, const MgNode *top, MgSliceRun run, double *sums)
{
    const MgSample sample = {sums, run.end - run.first};
    for (uint32_t leaf = top->first_leaf; leaf < top->first_leaf + top->n_leaves; leaf++) {
        const MgNode *node = &model->nodes[model->leaves[leaf]];
        for (size_t i = node->first_series; i < node->first_series + node->n_series; i++)
            *sums++ = MAX(mg_model_get_prefixes(model, i)[run.end] -
                              mg_model_get_prefixes(model, i)[run.first],
                          0);
    }
    return sample;
}

void mg_find_trend(const MgModel *model, MgNodeId node, MgCandidates *found)
{
    if (model->n_slices < LEAST_TREND_SLICES)
        return;
    const MgNode *top = &model->nodes[node];
    size_t n_series = 0;
    for (uint32_t leaf = top->first_leaf; leaf < top->first_leaf + top->n_leaves; leaf++)
        n_series += model->nodes[model->leaves[leaf]].n_series;
    g_autofree double *sums = g_new(double, 2 * n_series + 1);
    const uint32_t length = model->n_slices / N_PARTS;
    MgFinding finding = {MG_FINDING_PHASE_CHANGE, .node = node, .usual = {0, length},
                         .unusual = {model->n_slices - length, model->n_slices}};
    finding.score =
        mg_finding_blame(&finding, model, take_sample(model, top, finding.unusual, sums),
                         take_sample(model, top, finding.usual, sums + n_series)) /
        model->total;
    if (finding.score >= MG_LEAST_SCORE &&
        finding.shift.rate > (1 + LEAST_GROWTH) * finding.shift.usual)
        mg_finding_try_as_trend(&finding, model);
    if (finding.sort == MG_FINDING_TREND)
        mg_vector_push(found, finding);
    else
        mg_finding_clear(&finding);
}

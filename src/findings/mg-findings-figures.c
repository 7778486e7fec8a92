/* The figures in a finding's sentence. The search works on samples with holes in them and merges
 * what it finds; a reader must get the same figures from the resources and times that are named. */
#include "findings/mg-findings-private.h"

/* A difference of less than this share of the larger figure is not worth a sentence. */
#define LEAST_DIFFERENCE 0.02
/* A slope is steady if a line leaves no more than this many times the noise unexplained, or this
 * share of the variance; and in any case under half of what the best single step leaves. */
#define MOST_TIMES_NOISE 2.0
#define MOST_SHARE_UNEXPLAINED 0.02
#define LEAST_TREND_SLICES 10
/* A trend is told by its first and last tenths. */
#define TREND_ENDS 10

static double sum_slices(const double *prefixes, MgSliceRun run)
{
    return run.end > run.first ? prefixes[run.end] - prefixes[run.first] : 0;
}

double mg_leaves_measure_rate(const MgLeafRuns *leaves, const MgModel *model, uint32_t kind,
                              MgSliceRun slices, MgSliceRun hole)
{
    hole = (MgSliceRun){CLAMP(hole.first, slices.first, slices.end),
                        CLAMP(hole.end, slices.first, slices.end)};
    double sum = 0;
    double n_cells = 0;
    for (const MgLeafRun *run = leaves->items; run < leaves->items + leaves->length; run++) {
        for (uint32_t leaf = run->first; leaf < run->end; leaf++) {
            const MgNode *node = &model->nodes[model->leaves[leaf]];
            n_cells += slices.end - slices.first - (hole.end - hole.first);
            for (size_t i = node->first_series; i < node->first_series + node->n_series; i++) {
                if (model->series_kinds[i] == kind)
                    sum += sum_slices(mg_model_get_prefixes(model, i), slices) -
                           sum_slices(mg_model_get_prefixes(model, i), hole);
            }
        }
    }
    return n_cells > 0 ? MAX(sum, 0) / n_cells : 0;
}

/* False if the difference is gone, or has turned. */
static bool settle_shift(MgShift *shift, const MgFinding *finding, const MgModel *model,
                         const MgLeafRuns *leaves)
{
    const bool rose = shift->rate > shift->usual;
    const MgSliceRun none = {0};
    shift->rate = mg_leaves_measure_rate(leaves, model, shift->kind, finding->unusual, none);
    shift->usual =
        finding->sort == MG_FINDING_OUTLIER
            ? mg_leaves_measure_rate(&finding->peers, model, shift->kind, finding->usual, none)
            : mg_leaves_measure_rate(leaves, model, shift->kind, finding->usual, finding->unusual);
    return (shift->rate - shift->usual) * (rose ? 1 : -1) >
           LEAST_DIFFERENCE * MAX(shift->rate, shift->usual);
}

static MgLeafRuns list_other_leaves(const MgFinding *finding, const MgModel *model)
{
    MgLeafRuns others = {0};
    uint32_t next = 0;
    for (size_t i = 0; i <= finding->leaves.length; i++) {
        const MgLeafRun run =
            i < finding->leaves.length ? finding->leaves.items[i] : (MgLeafRun){model->n_leaves};
        if (run.first > next)
            mg_leaf_runs_add(&others, next, run.first);
        next = run.end;
    }
    return others;
}

bool mg_finding_settle_figures(MgFinding *finding, const MgModel *model)
{
    finding->span =
        (MgInterval){model->bounds[finding->first_slice], model->bounds[finding->last_slice + 1]};
    if (finding->others.kind != MG_NONE) {
        const MgLeafRuns others = list_other_leaves(finding, model);
        if (!settle_shift(&finding->others, finding, model, &others))
            finding->others.kind = MG_NONE;
        g_free(others.items);
    }
    return settle_shift(&finding->shift, finding, model, &finding->leaves);
}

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
    g_autofree double *values = g_new(double, count);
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

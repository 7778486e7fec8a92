/* The figures in a finding's sentence. The search works on samples with holes in them and merges
 * what it finds; a reader must get the same figures from the resources and times that are named. */
#include "findings/mg-findings-private.h"

/* A difference of less than this share of the larger figure is not worth a sentence. */
#define LEAST_DIFFERENCE 0.02
/* Two smaller shares of the time would read the same. */
#define LEAST_SHARE 0.0005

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
    const double slice =
        (double)(model->bounds[model->n_slices] - model->bounds[0]) / model->n_slices;
    if (mg_measure_is_time_share(model->measure) &&
        MAX(shift->rate, shift->usual) < LEAST_SHARE * slice)
        return false;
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

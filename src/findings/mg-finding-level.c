/* The level of detail at which the aggregates set a finding apart. */
#include "findings/mg-findings-private.h"

#include "base/mg-i18n.h"

/* The share of a finding's cells that aggregates of its own must cover, for a level to show it. */
#define SHOWN_SHARE 0.75
#define P_STEPS 100

/* Whether most of the finding's cells lie in parts that hold little else. Only what the mode can
 * cut counts. A part shows a phase change by not reaching across it. */
static bool is_shown(const MgFinding *finding, const MgQuality *quality,
                     const MgPartition *partition)
{
    const MgModel *model = quality->model;
    double all = 0;
    double shown = 0;
    for (const MgPart *part = partition->parts; part < partition->parts + partition->merit.n_parts;
         part++) {
        const int n_slices = MIN(part->last_slice, (int)finding->last_slice) + 1 -
                             MAX(part->first_slice, (int)finding->first_slice);
        if (n_slices <= 0)
            continue;
        const double n_leaves = mg_finding_count_leaves_in(
            finding, mg_area_get_leaves(model, mg_part_get_area(model, *part)));
        const bool fits_leaves = quality->mode == MG_MODE_TIME ||
                                 n_leaves >= SHOWN_SHARE * model->nodes[part->node].n_leaves;
        const bool fits_time = quality->mode == MG_MODE_SPACE ||
                               (finding->sort == MG_FINDING_PHASE_CHANGE
                                    ? part->first_slice >= finding->first_slice ||
                                          part->last_slice <= finding->last_slice
                                    : n_slices >= 0.6 * (part->last_slice - part->first_slice + 1));
        all += n_leaves * n_slices;
        shown += fits_leaves && fits_time ? n_leaves * n_slices : 0;
    }
    return shown >= SHOWN_SHARE * all;
}

bool mg_finding_choose_p(const MgFinding *finding, MgSolver *solver, double *p,
                         MgProgress *progress, GError **error)
{
    mg_progress_begin(progress, _("Finding the level that shows it"));
    for (int low = -1, high = P_STEPS; high - low > 1;) {
        const int middle = (low + high) / 2;
        g_autoptr(MgPartition) partition =
            mg_solver_solve(solver, (double)middle / P_STEPS, progress);
        if (!mg_progress_check(progress, error))
            return false;
        if (is_shown(finding, mg_solver_get_quality(solver), partition)) {
            low = middle;
            *p = partition->p;
        } else {
            high = middle;
        }
    }
    return true;
}

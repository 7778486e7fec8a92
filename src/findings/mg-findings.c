#include "findings/mg-findings-private.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "findings/mg-outliers.h"

#include <stdlib.h>

/* Of each sort, so that a crowd of one does not hide the others. */
#define MAX_FINDINGS 7
/* Beside the best finding, one with less than this share of its score is not worth reading. */
#define LEAST_SHARE_OF_BEST 0.001
/* The share of a finding's cells that aggregates of its own must cover, for a level to show it. */
#define SHOWN_SHARE 0.75
/* Of the score per leaf. */
#define LEAST_TWIN_SHARE 0.3
#define P_STEPS 100

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double mg_select_median(const double *values, size_t count)
{
    if (count == 0)
        return 0;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    return sorted[(count - 1) / 2];
}

const char *mg_finding_sort_get_name(MgFindingSort sort)
{
    static const char *const names[] = {"episode", "phase-change", "outlier"};
    return names[sort];
}

void mg_finding_clear(MgFinding *finding)
{
    g_free(finding->leaves.items);
    g_free(finding->peers.items);
}

typedef struct {
    const MgModel *model;
    MgProgress *progress;
    bool wants_changes;
    MgCandidates found[MG_MAX_THREADS];
} Looking;

static void look_at_node(size_t index, uint32_t worker, void *data)
{
    Looking *looking = data;
    const MgNodeId node = (MgNodeId)index;
    const MgModel *model = looking->model;
    /* No finding is worth more than a few bits for each unit that it is about. */
    const double total = mg_model_get_total(model, node);
    if (mg_model_has_one_child(model, node) || mg_progress_is_cancelled(looking->progress) ||
        total * mg_get_outlier_boost(model) < MG_LEAST_SCORE * model->total)
        return;
    mg_progress_set(looking->progress, (double)node / model->n_nodes);
    if (looking->wants_changes && total >= MG_LEAST_SCORE * model->total)
        mg_find_changes(model, node, &looking->found[worker]);
    if (!mg_model_is_leaf(model, node))
        mg_find_outliers(model, node, &looking->found[worker]);
}

static int compare_findings(const void *first, const void *second)
{
    const MgFinding *a = first;
    const MgFinding *b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return (a->first_slice > b->first_slice) - (a->first_slice < b->first_slice);
}

static bool is_near(uint32_t slice, uint32_t first, uint32_t last, uint32_t reach)
{
    return slice + reach >= first && slice <= last + reach;
}

/* Whether `weak` is just `strong` seen on fewer resources, or its blurred edge. */
static bool explains(const MgModel *model, const MgFinding *strong, const MgFinding *weak)
{
    const bool are_related =
        (weak->node >= strong->node && weak->node < model->nodes[strong->node].end) ||
        (strong->node >= weak->node && strong->node < model->nodes[weak->node].end);
    if (!are_related || strong->sort == MG_FINDING_OUTLIER || weak->sort == MG_FINDING_OUTLIER)
        return false;
    const uint32_t reach = 1 + model->n_slices / 40;
    const uint32_t first = strong->first_slice;
    const uint32_t last = strong->last_slice;
    if (strong->sort == MG_FINDING_PHASE_CHANGE)
        return (is_near(weak->first_slice, first, last, reach) &&
                (weak->sort == strong->sort || weak->node != strong->node)) ||
               (is_near(weak->last_slice, first, last, reach) &&
                weak->last_slice - weak->first_slice <= 4 * reach);
    const double shared =
        MIN(weak->last_slice, last + 1) + 1.0 - MAX(weak->first_slice + 1, first) + 1;
    return weak->node != strong->node && shared > 0.6 * (weak->last_slice - weak->first_slice + 1);
}

static uint32_t count_shared_leaves(const MgFinding *finding, MgLeafRun run)
{
    uint32_t count = 0;
    for (size_t i = 0; i < finding->leaves.length; i++) {
        const uint32_t first = MAX(finding->leaves.items[i].first, run.first);
        const uint32_t end = MIN(finding->leaves.items[i].end, run.end);
        count += end > first ? end - first : 0;
    }
    return count;
}

/* Whether the same thing befalls other resources, found on their own, at the same time. */
static bool is_twin(const MgModel *model, const MgFinding *a, const MgFinding *b)
{
    const double shared =
        MIN(a->last_slice, b->last_slice) + 1.0 - MAX(a->first_slice, b->first_slice);
    const double both =
        MAX(a->last_slice, b->last_slice) + 1.0 - MIN(a->first_slice, b->first_slice);
    const MgNode *node = &model->nodes[b->node];
    const uint32_t n_ours = count_shared_leaves(a, (MgLeafRun){0, model->n_leaves});
    return a->sort == b->sort &&
           (a->sort == MG_FINDING_EPISODE ||
            (a->sort == MG_FINDING_PHASE_CHANGE && n_ours <= model->n_leaves / 8)) &&
           shared >= 0.6 * both && a->others.kind == MG_NONE && a->shift.kind == b->shift.kind &&
           (a->shift.rate > a->shift.usual) == (b->shift.rate > b->shift.usual) &&
           b->score > LEAST_TWIN_SHARE * a->score * node->n_leaves / n_ours &&
           count_shared_leaves(
               a, (MgLeafRun){node->first_leaf, node->first_leaf + node->n_leaves}) == 0;
}

static void take_in_twin(const MgModel *model, MgFinding *kept, const MgFinding *twin)
{
    const double n_ours = count_shared_leaves(kept, (MgLeafRun){0, model->n_leaves});
    const double share =
        1 - n_ours / (n_ours + count_shared_leaves(twin, (MgLeafRun){0, model->n_leaves}));
    kept->score += twin->score;
    kept->shift.rate += share * (twin->shift.rate - kept->shift.rate);
    kept->shift.usual += share * (twin->shift.usual - kept->shift.usual);
    while (twin->node < kept->node || twin->node >= model->nodes[kept->node].end)
        kept->node = model->nodes[kept->node].parent;
    MgLeafRuns runs = {0};
    for (size_t ours = 0, theirs = 0; ours < kept->leaves.length || theirs < twin->leaves.length;) {
        const bool is_ours = theirs == twin->leaves.length ||
                             (ours < kept->leaves.length &&
                              kept->leaves.items[ours].first < twin->leaves.items[theirs].first);
        const MgLeafRun run = is_ours ? kept->leaves.items[ours++] : twin->leaves.items[theirs++];
        mg_leaf_runs_add(&runs, run.first, run.end);
    }
    g_free(kept->leaves.items);
    kept->leaves = runs;
}

static void keep_best(MgFindings *findings, MgCandidates *candidates)
{
    const MgModel *model = findings->model;
    size_t counts[MG_FINDING_OUTLIER + 1] = {0};
    for (size_t i = 0; i < candidates->length; i++) {
        MgFinding *candidate = &candidates->items[i];
        const double boost =
            candidate->sort == MG_FINDING_OUTLIER ? mg_get_outlier_boost(model) : 1;
        bool is_news = true;
        for (size_t at = 0; at < findings->list.length && is_news; at++) {
            MgFinding *kept = &findings->list.items[at];
            const bool are_twins = is_twin(model, kept, candidate);
            if (are_twins)
                take_in_twin(model, kept, candidate);
            is_news = !are_twins && !explains(model, kept, candidate);
        }
        if (is_news && counts[candidate->sort]++ < MAX_FINDINGS &&
            candidate->score * boost >= LEAST_SHARE_OF_BEST * candidates->items[0].score)
            mg_vector_push(&findings->list, *candidate);
        else
            mg_finding_clear(candidate);
    }
    if (findings->list.length > 1)
        qsort(findings->list.items, findings->list.length, sizeof(MgFinding), compare_findings);
}

/* Best first. */
static MgCandidates look(const MgModel *model, bool wants_changes, MgProgress *progress)
{
    mg_progress_begin(progress, _("Looking for what stands out"));
    Looking looking = {model, progress, wants_changes};
    mg_parallel_for(model->total > 0 ? model->n_nodes : 0, look_at_node, &looking);
    MgCandidates all = {0};
    for (MgCandidates *found = looking.found; found < looking.found + MG_MAX_THREADS; found++) {
        for (size_t i = 0; i < found->length; i++)
            mg_vector_push(&all, found->items[i]);
        g_free(found->items);
    }
    if (all.length > 1)
        qsort(all.items, all.length, sizeof(MgFinding), compare_findings);
    return all;
}

MgFindings *mg_findings_new(MgModel *model, MgProgress *progress, GError **error)
{
    g_autoptr(MgFindings) findings = g_new0(MgFindings, 1);
    findings->model = mg_model_ref(model);
    MgCandidates all = look(model, true, progress);
    keep_best(findings, &all);
    g_free(all.items);
    return mg_progress_check(progress, error) ? g_steal_pointer(&findings) : NULL;
}

static void add_outlier(const MgModel *model, MgNodeId first, MgNodeId last, void *data)
{
    MgOutliers *outliers = data;
    if (outliers->count < MG_MAX_OUTLIERS)
        outliers->areas[outliers->count++] =
            (MgArea){first, model->nodes[last].end, 0, model->n_slices - 1};
}

MgOutliers mg_outliers_find(const MgModel *model, MgProgress *progress)
{
    MgOutliers outliers = {0};
    const MgCandidates all = look(model, false, progress);
    for (size_t i = 0; i < all.length; i++) {
        for (size_t run = 0; run < all.items[i].leaves.length; run++)
            mg_model_cover_leaves(model, all.items[i].leaves.items[run], add_outlier, &outliers);
        mg_finding_clear(&all.items[i]);
    }
    g_free(all.items);
    return outliers;
}

void mg_findings_free(MgFindings *findings)
{
    for (size_t i = 0; i < findings->list.length; i++)
        mg_finding_clear(&findings->list.items[i]);
    g_free(findings->list.items);
    mg_model_unref(findings->model);
    g_free(findings);
}

MgScope mg_finding_make_scope(const MgFinding *finding, const MgModel *model)
{
    return mg_model_make_scope(model, finding->leaves.items, finding->leaves.length,
                               finding->first_slice, finding->last_slice);
}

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
        const double n_leaves =
            count_shared_leaves(finding, mg_area_get_leaves(model, mg_part_get_area(model, *part)));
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

#include "findings/mg-findings-private.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "findings/mg-outliers.h"

#include <stdlib.h>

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
    static const char *const names[] = {"episode",       "phase-change", "outlier",     "trend",
                                        "long-instance", "cause",        "odd-requests"};
    return names[sort];
}

const char *mg_finding_get_kind_name(const MgFinding *finding, const MgModel *model)
{
    if (finding->shift.kind != MG_NONE)
        return model->kinds[finding->shift.kind].name;
    if (finding->sort == MG_FINDING_LONG_INSTANCE)
        return mg_trace_get_work_name(model->trace, finding->instances.kind);
    return finding->suspect != NULL ? mg_trace_get_work_name(model->trace, finding->suspect->kind)
                                    : NULL;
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
    if (looking->wants_changes && total >= MG_LEAST_SCORE * model->total) {
        mg_find_changes(model, node, &looking->found[worker]);
        mg_find_trend(model, node, &looking->found[worker]);
    }
    if (!mg_model_is_leaf(model, node))
        mg_find_outliers(model, node, &looking->found[worker]);
}

uint32_t mg_finding_count_leaves_in(const MgFinding *finding, MgLeafRun run)
{
    uint32_t count = 0;
    for (size_t i = 0; i < finding->leaves.length; i++) {
        const uint32_t first = MAX(finding->leaves.items[i].first, run.first);
        const uint32_t end = MIN(finding->leaves.items[i].end, run.end);
        count += end > first ? end - first : 0;
    }
    return count;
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

/* Puts `leading` first, and raises their scores so that all fall down the list. */
static void lead_with(MgFindings *findings, MgCandidates *leading)
{
    double floor = findings->list.length > 0 ? findings->list.items[0].score : 0;
    for (size_t i = leading->length; i-- > 0;) {
        leading->items[i].score += floor;
        floor = i > 0 && (leading->items[i - 1].sort != leading->items[i].sort ||
                          leading->items[i].sort == MG_FINDING_OUTLIER)
                    ? leading->items[i].score
                    : floor;
    }
    for (size_t i = 0; i < findings->list.length; i++)
        mg_vector_push(leading, findings->list.items[i]);
    g_free(findings->list.items);
    findings->list = *leading;
}

void mg_findings_lead_with(MgFindings *findings, MgCandidates *leading)
{
    g_return_if_fail(findings != NULL && leading != NULL);
    size_t n_kept = 0;
    for (size_t i = 0; i < findings->list.length; i++) {
        if (findings->list.items[i].sort != MG_FINDING_LONG_INSTANCE || leading->length == 0)
            findings->list.items[n_kept++] = findings->list.items[i];
        else
            mg_finding_clear(&findings->list.items[i]);
    }
    findings->list.length = n_kept;
    lead_with(findings, leading);
}

static bool has_short_lives(const MgProcesses *processes)
{
    size_t n_short = 0;
    for (size_t i = 0; i < processes->list.length; i++) {
        const MgProcess *process = &processes->list.items[i];
        n_short += process->end - process->start < processes->trace->duration / 10 * 9;
    }
    return 2 * n_short >= processes->list.length;
}

/* In a build or a script, processes come and go and each is unlike the others. So the model's
 * findings add nothing to a cause. A service, which accepts connections, is neither. */
static bool is_build(const MgProcesses *processes)
{
    if (processes == NULL)
        return false;
    const MgStrings *kinds = &processes->trace->kinds;
    return processes->list.length > 1 && mg_strings_find(kinds, mg_span("accept")) == MG_NONE &&
           mg_strings_find(kinds, mg_span("accept4")) == MG_NONE && has_short_lives(processes);
}

MgFindings *mg_findings_new(MgModel *model, const MgCauses *causes, MgProgress *progress,
                            GError **error)
{
    g_return_val_if_fail(model != NULL, NULL);
    g_autoptr(MgFindings) findings = g_new0(MgFindings, 1);
    findings->model = mg_model_ref(model);
    findings->causes =
        model->measure == MG_MEASURE_STATE || mg_measure_needs_amounts(model->measure) ? causes
                                                                                       : NULL;
    MgCandidates all = look(model, true, progress);
    mg_findings_keep_best(findings, &all);
    g_free(all.items);

    MgCandidates leading = {0};
    const bool has_peers = findings->causes != NULL && causes->has_peers;
    if (findings->causes != NULL)
        mg_find_causes(model, causes, &leading);
    const bool is_told = leading.length > 0 && is_build(causes->graph->processes);
    size_t n_kept = 0;
    for (size_t i = 0; i < findings->list.length; i++) {
        MgFinding *finding = &findings->list.items[i];
        if (!is_told && mg_finding_settle_figures(finding, model) &&
            (!has_peers || mg_finding_adds_to_causes(finding, model, causes, &leading)))
            findings->list.items[n_kept++] = *finding;
        else
            mg_finding_clear(finding);
    }
    findings->list.length = n_kept;
    if (findings->causes != NULL && !has_peers && !is_told)
        mg_find_long_instances(model, &leading, &findings->list);
    if (findings->list.length > 1)
        qsort(findings->list.items, findings->list.length, sizeof(MgFinding), compare_findings);
    lead_with(findings, &leading);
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
    MgScope scope = mg_model_make_scope(model, finding->leaves.items, finding->leaves.length,
                                        finding->first_slice, finding->last_slice);
    scope.from = finding->span.from;
    scope.to = finding->span.to;
    return scope;
}

void mg_finding_set_span(MgFinding *finding, const MgModel *model, MgInterval span)
{
    finding->span = span;
    finding->first_slice = mg_model_find_slice(model, span.from);
    finding->last_slice = mg_model_find_slice(model, MAX(span.to - 1, span.from));
}

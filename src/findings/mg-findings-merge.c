/* Tells each thing once, however many nodes and times it was found at. */
#include "findings/mg-findings-private.h"

/* Of each sort, so that a crowd of one does not hide the others. */
#define MAX_FINDINGS 7
/* Beside the best finding, one with less than this share of its score is not worth reading. */
#define LEAST_SHARE_OF_BEST 0.001
/* Of the score per leaf. */
#define LEAST_TWIN_SHARE 0.3
#define LEAST_SHARE_OWED 0.75
/* This many like episodes are one that recurs, if none has less than this share of the best's
 * score. */
#define LEAST_REPEATS 3
#define LEAST_REPEAT_SHARE 0.2

static bool is_near(uint32_t slice, uint32_t first, uint32_t last, uint32_t reach)
{
    return slice + reach >= first && slice <= last + reach;
}

static uint32_t count_shared(const MgFinding *a, const MgFinding *b)
{
    uint32_t count = 0;
    for (size_t i = 0; i < b->leaves.length; i++)
        count += mg_finding_count_leaves_in(a, b->leaves.items[i]);
    return count;
}

/* Whether an outlier owes its difference to a stronger one among its leaves: a host to one rank. */
static bool is_diluted(const MgModel *model, const MgFinding *strong, const MgFinding *weak)
{
    const MgLeafRun all = {0, model->n_leaves};
    const uint32_t n_strong = mg_finding_count_leaves_in(strong, all);
    return count_shared(strong, weak) == n_strong && weak->shift.kind == strong->shift.kind &&
           (strong->shift.rate - weak->shift.usual) * n_strong /
                   ((weak->shift.rate - weak->shift.usual) *
                    mg_finding_count_leaves_in(weak, all)) >
               LEAST_SHARE_OWED;
}

/* Whether `weak` is just `strong` seen on fewer resources, or its blurred edge. */
static bool explains(const MgModel *model, const MgFinding *strong, const MgFinding *weak)
{
    const bool are_related =
        (weak->node >= strong->node && weak->node < model->nodes[strong->node].end) ||
        (strong->node >= weak->node && strong->node < model->nodes[weak->node].end);
    if (strong->sort == MG_FINDING_OUTLIER && weak->sort == MG_FINDING_OUTLIER)
        return is_diluted(model, strong, weak);
    if (!are_related || strong->sort == MG_FINDING_OUTLIER || weak->sort == MG_FINDING_OUTLIER)
        return false;
    if (strong->sort == MG_FINDING_TREND)
        return weak->sort != MG_FINDING_EPISODE && count_shared(strong, weak) > 0 &&
               weak->first_slice >= strong->first_slice && weak->last_slice <= strong->last_slice;
    if (weak->sort == MG_FINDING_TREND)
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

/* Whether the same thing befalls other resources, found on their own, at the same time. */
static bool is_twin(const MgModel *model, const MgFinding *a, const MgFinding *b)
{
    const double shared =
        MIN(a->last_slice, b->last_slice) + 1.0 - MAX(a->first_slice, b->first_slice);
    const double both =
        MAX(a->last_slice, b->last_slice) + 1.0 - MIN(a->first_slice, b->first_slice);
    const MgNode *node = &model->nodes[b->node];
    const uint32_t n_ours = mg_finding_count_leaves_in(a, (MgLeafRun){0, model->n_leaves});
    return a->sort == b->sort &&
           (a->sort == MG_FINDING_EPISODE ||
            (a->sort == MG_FINDING_PHASE_CHANGE && n_ours <= model->n_leaves / 8)) &&
           shared >= 0.6 * both && a->others.kind == MG_NONE && a->shift.kind == b->shift.kind &&
           (a->shift.rate > a->shift.usual) == (b->shift.rate > b->shift.usual) &&
           b->score > LEAST_TWIN_SHARE * a->score * node->n_leaves / n_ours &&
           mg_finding_count_leaves_in(
               a, (MgLeafRun){node->first_leaf, node->first_leaf + node->n_leaves}) == 0;
}

static void take_in_twin(const MgModel *model, MgFinding *kept, const MgFinding *twin)
{
    const double n_ours = mg_finding_count_leaves_in(kept, (MgLeafRun){0, model->n_leaves});
    const double share =
        1 - n_ours / (n_ours + mg_finding_count_leaves_in(twin, (MgLeafRun){0, model->n_leaves}));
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

static bool is_repeat(const MgModel *model, const MgFinding *first, const MgFinding *other)
{
    if (other->sort != MG_FINDING_EPISODE || other->shift.kind != first->shift.kind ||
        (other->shift.rate > other->shift.usual) != (first->shift.rate > first->shift.usual) ||
        other->score < LEAST_REPEAT_SHARE * first->score)
        return false;
    const MgLeafRun all = {0, model->n_leaves};
    return 3 * count_shared(first, other) >=
           mg_finding_count_leaves_in(first, all) + mg_finding_count_leaves_in(other, all);
}

/* Lets the episode at `first` stand for the later ones that are the same thing at other times. They
 * are left with no score. */
static void take_in_repeats(const MgModel *model, MgCandidates *candidates, size_t first)
{
    MgFinding *kept = &candidates->items[first];
    MgFinding *const end = candidates->items + candidates->length;
    /* One episode may have been found below several nodes, so they are counted by their slices. */
    g_autofree bool *is_covered = g_new0(bool, model->n_slices);
    MgSliceRun recurs = {kept->first_slice, kept->last_slice + 1};
    size_t count = 0;
    double score = 0;
    for (const MgFinding *other = kept; other < end; other++) {
        const size_t length = other->last_slice - other->first_slice + 1;
        if (!is_repeat(model, kept, other) ||
            memchr(is_covered + other->first_slice, true, length) != NULL)
            continue;
        memset(is_covered + other->first_slice, true, length);
        recurs = (MgSliceRun){MIN(recurs.first, other->first_slice),
                              MAX(recurs.end, other->last_slice + 1)};
        score += other->score;
        count++;
    }
    if (count < LEAST_REPEATS)
        return;
    for (MgFinding *other = kept + 1; other < end; other++)
        other->score = is_repeat(model, kept, other) ? 0 : other->score;
    kept->repeats = count;
    kept->recurs = recurs;
    kept->score = score;
}

/* A trend goes before its own stairs, whatever their scores. */
static void put_trends_first(MgCandidates *candidates)
{
    MgCandidates sorted = {0};
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < candidates->length; i++) {
            if ((candidates->items[i].sort == MG_FINDING_TREND) == (round == 0))
                mg_vector_push(&sorted, candidates->items[i]);
        }
    }
    g_free(candidates->items);
    *candidates = sorted;
}

void mg_findings_keep_best(MgFindings *findings, MgCandidates *candidates)
{
    const MgModel *model = findings->model;
    const double best = candidates->length > 0 ? candidates->items[0].score : 0;
    put_trends_first(candidates);
    size_t counts[MG_N_FINDING_SORTS] = {0};
    for (size_t i = 0; i < candidates->length; i++) {
        MgFinding *candidate = &candidates->items[i];
        const double boost =
            candidate->sort == MG_FINDING_OUTLIER ? mg_get_outlier_boost(model) : 1;
        bool is_news = candidate->score > 0;
        for (size_t at = 0; at < findings->list.length && is_news; at++) {
            MgFinding *kept = &findings->list.items[at];
            const bool are_twins = kept->repeats == 0 && is_twin(model, kept, candidate);
            if (are_twins)
                take_in_twin(model, kept, candidate);
            is_news = !are_twins && !explains(model, kept, candidate);
        }
        if (!is_news || counts[candidate->sort]++ >= MAX_FINDINGS ||
            candidate->score * boost < LEAST_SHARE_OF_BEST * best) {
            mg_finding_clear(candidate);
            continue;
        }
        if (candidate->sort == MG_FINDING_EPISODE)
            take_in_repeats(model, candidates, i);
        if (candidate->sort == MG_FINDING_PHASE_CHANGE)
            mg_finding_try_as_trend(candidate, model);
        mg_vector_push(&findings->list, *candidate);
    }
}

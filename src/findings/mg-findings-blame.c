/* Who is behind an episode or a phase change.
 *
 * Each leaf's change is its rates inside less its usual rates. The mean change is what happened to
 * everyone. If most leaves follow it, those that move against it are the likely cause: the others
 * wait for them. If most leaves hardly change, the cause is the one that changes most, and those
 * that change like it. */
#include "findings/mg-findings-private.h"

/* In units of the mean change, along it. */
#define FOLLOWS 0.3
#define OPPOSES (-0.25)
/* A leaf is among the few that change if its change is this share of the largest, and this many
 * times the median. */
#define LEAST_SHARE_OF_LARGEST 0.4
#define LEAST_TIMES_MEDIAN 2.5
/* The kind that is named must move by this share of the leaves' amount. Among thousands of rare
 * kinds, any two stretches differ, and there is nothing to tell. */
#define LEAST_SHIFT 0.03

typedef struct {
    const MgModel *model;
    const MgNode *top;
    MgSample unusual;
    MgSample usual;
    double *rates; /* these two are by kind, for the leaves last averaged */
    double *usual_rates;
} Comparison;

MgShift mg_shift_choose(const double *rates, const double *usual, uint32_t n_kinds)
{
    MgShift best = {MG_NONE};
    double most = 0;
    for (uint32_t kind = 0; kind < n_kinds; kind++) {
        const double change = rates[kind] - usual[kind];
        const double weight = change > 0 ? change : -change / 3;
        if (weight > most)
            best = (MgShift){kind, rates[kind], usual[kind]};
        most = MAX(most, weight);
    }
    return best;
}

static const MgNode *get_leaf(const Comparison *comparison, uint32_t index)
{
    return &comparison->model
                ->nodes[comparison->model->leaves[comparison->top->first_leaf + index]];
}

/* Over the leaves for which `is_cause` is `wanted`. */
static MgShift average(const Comparison *comparison, const bool *is_cause, bool wanted)
{
    const MgModel *model = comparison->model;
    memset(comparison->rates, 0, model->n_kinds * sizeof(double));
    memset(comparison->usual_rates, 0, model->n_kinds * sizeof(double));
    uint32_t count = 0;
    for (uint32_t index = 0; index < comparison->top->n_leaves; index++)
        count += is_cause[index] == wanted;
    size_t at = 0;
    for (uint32_t index = 0; index < comparison->top->n_leaves; index++) {
        const MgNode *leaf = get_leaf(comparison, index);
        for (uint32_t i = 0; i < leaf->n_series && is_cause[index] == wanted; i++) {
            const uint32_t kind = model->series_kinds[leaf->first_series + i];
            comparison->rates[kind] +=
                comparison->unusual.sums[at + i] / comparison->unusual.n_slices / count;
            comparison->usual_rates[kind] +=
                comparison->usual.sums[at + i] / comparison->usual.n_slices / count;
        }
        at += leaf->n_series;
    }
    return mg_shift_choose(comparison->rates, comparison->usual_rates, model->n_kinds);
}

/* Of the leaves last averaged, which number `count`. */
static double measure_loss(const Comparison *comparison, uint32_t count)
{
    const double n_unusual = comparison->unusual.n_slices;
    const double n_usual = comparison->usual.n_slices;
    double loss = 0;
    for (uint32_t kind = 0; kind < comparison->model->n_kinds; kind++) {
        const double unusual = comparison->rates[kind] * n_unusual;
        const double usual = comparison->usual_rates[kind] * n_usual;
        loss += mg_get_concentration(unusual, n_unusual) + mg_get_concentration(usual, n_usual) -
                mg_get_concentration(unusual + usual, n_unusual + n_usual);
    }
    return loss * count;
}

typedef struct {
    double *alongs; /* in units of the change of the leaves last averaged */
    double *sizes;
    bool *is_lasting; /* it has amounts in both samples */
} Changes;

static void measure_changes(const Comparison *comparison, const Changes *changes)
{
    const MgModel *model = comparison->model;
    double square = 0;
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        square += pow(comparison->rates[kind] - comparison->usual_rates[kind], 2);
    size_t at = 0;
    for (uint32_t index = 0; index < comparison->top->n_leaves; index++) {
        const MgNode *leaf = get_leaf(comparison, index);
        double along = 0;
        double size = 0;
        double totals[2] = {0};
        for (uint32_t i = 0; i < leaf->n_series; i++, at++) {
            const uint32_t kind = model->series_kinds[leaf->first_series + i];
            const double change = comparison->unusual.sums[at] / comparison->unusual.n_slices -
                                  comparison->usual.sums[at] / comparison->usual.n_slices;
            along += change * (comparison->rates[kind] - comparison->usual_rates[kind]);
            size += change * change;
            totals[0] += comparison->unusual.sums[at];
            totals[1] += comparison->usual.sums[at];
        }
        changes->alongs[index] = square > 0 ? along / square : 0;
        changes->sizes[index] = sqrt(size);
        changes->is_lasting[index] = totals[0] > 0 && totals[1] > 0;
    }
}

/* Returns whether there are any. */
static bool blame_opponents(const Changes *changes, uint32_t count, bool *is_cause)
{
    const double median = mg_select_median(changes->sizes, count);
    uint32_t n_following = 0;
    for (uint32_t index = 0; index < count; index++)
        n_following += changes->alongs[index] > FOLLOWS;
    bool has_any = false;
    for (uint32_t index = 0; index < count && 2 * n_following > count; index++) {
        is_cause[index] = changes->alongs[index] < OPPOSES && changes->sizes[index] > median / 4 &&
                          changes->is_lasting[index];
        has_any |= is_cause[index];
    }
    return has_any;
}

static void blame_movers(const Comparison *comparison, const Changes *changes, bool *is_cause)
{
    const uint32_t count = comparison->top->n_leaves;
    uint32_t largest = 0;
    for (uint32_t index = 0; index < count; index++)
        largest = changes->sizes[index] > changes->sizes[largest] ? index : largest;
    const double least = LEAST_TIMES_MEDIAN * mg_select_median(changes->sizes, count);
    const bool is_everyone = changes->sizes[largest] <= least;
    is_cause[largest] = true;
    average(comparison, is_cause, true);
    measure_changes(comparison, changes);
    for (uint32_t index = 0; index < count; index++)
        is_cause[index] = is_everyone || (changes->alongs[index] >= LEAST_SHARE_OF_LARGEST &&
                                          changes->sizes[index] > least);
}

double mg_finding_blame(MgFinding *finding, const MgModel *model, MgSample unusual, MgSample usual)
{
    const MgNode *top = &model->nodes[finding->node];
    const uint32_t count = top->n_leaves;
    g_autofree double *rates = g_new0(double, 2 * ((size_t)model->n_kinds + count));
    g_autofree bool *is_cause = g_new0(bool, 2 * (size_t)count);
    const Comparison comparison = {model, top, unusual, usual, rates, rates + model->n_kinds};
    double *alongs = comparison.usual_rates + model->n_kinds;
    const Changes changes = {alongs, alongs + count, is_cause + count};
    average(&comparison, is_cause, false);
    measure_changes(&comparison, &changes);
    const bool is_opposed = blame_opponents(&changes, count, is_cause);
    if (!is_opposed)
        blame_movers(&comparison, &changes, is_cause);

    uint32_t n_causes = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (is_cause[index])
            mg_leaf_runs_add(&finding->leaves, top->first_leaf + index,
                             top->first_leaf + index + 1);
        n_causes += is_cause[index];
    }
    finding->shift = average(&comparison, is_cause, true);
    const double loss = measure_loss(&comparison, n_causes);
    double amount = 0;
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        amount += (comparison.rates[kind] + comparison.usual_rates[kind]) / 2;
    if (fabs(finding->shift.rate - finding->shift.usual) <= LEAST_SHIFT * amount)
        return 0;
    const MgShift others = average(&comparison, is_cause, false);
    finding->others = is_opposed ? others : (MgShift){MG_NONE};
    return loss + measure_loss(&comparison, count - n_causes);
}

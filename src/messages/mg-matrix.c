#include "messages/mg-matrix.h"

#include <math.h>

/* Of the largest score. It outweighs rounding errors, and so gives a tie to fewer parts. */
#define TIE_PENALTY 1e-13
/* At the automatic level a part costs this many bits, for the amount of a pair that talks. So pairs
 * stay apart if one has about twice the other's. */
#define AUTOMATIC_PRICE 0.12

/* A part costs the sum of these times its loss, its entropy gain, and one. */
typedef struct {
    double loss;
    double gain;
    double part;
} Tariff;

typedef struct {
    double base; /* the sum of v log2 v over its pairs */
    double split_costs[MG_N_LINK_ENDS];
    uint8_t choice; /* the end along which it is best split, or MG_N_LINK_ENDS to keep it whole */
    bool is_reached;
} Verdict;

typedef struct {
    const MgTraffic *traffic;
    MgWeighing weighing;
    Verdict *verdicts;
    size_t n_talking; /* pairs of leaves with an amount */
} Solving;

static double get_amount(const Solving *work, size_t block)
{
    return mg_volume_weigh(work->traffic->blocks.items[block].volume, work->weighing);
}

static double concentrate(double amount)
{
    return amount > 0 ? amount * log2(amount) : 0;
}

static double get_gain(const Solving *work, size_t block)
{
    return MAX(concentrate(get_amount(work, block)) - work->verdicts[block].base, 0);
}

static double get_loss(const Solving *work, size_t block)
{
    const double n_pairs =
        mg_traffic_count_pairs(work->traffic, &work->traffic->blocks.items[block]);
    return MAX(get_amount(work, block) * log2(n_pairs) - get_gain(work, block), 0);
}

static void sum_bases(Solving *work)
{
    for (size_t i = work->traffic->blocks.length; i-- > 0;) {
        const MgTrafficBlock *block = &work->traffic->blocks.items[i];
        if (mg_traffic_count_pairs(work->traffic, block) == 1) {
            work->verdicts[i].base = concentrate(get_amount(work, i));
            work->n_talking += get_amount(work, i) > 0;
        }
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
            const uint32_t parent = mg_traffic_get_summing_parent(work->traffic, block, end);
            if (parent != MG_NONE)
                work->verdicts[parent].base += work->verdicts[i].base;
        }
    }
}

static Tariff choose_tariff(const Solving *work, MgMatrixOptions options)
{
    const double total = MAX(get_amount(work, 0), 1);
    const double n_pairs = mg_traffic_count_pairs(work->traffic, work->traffic->blocks.items);
    const double rounding = TIE_PENALTY * total * (log2(total) + log2(n_pairs) + 1);
    const double full_loss = get_loss(work, 0) > rounding ? get_loss(work, 0) : total;
    const double full_gain = get_gain(work, 0) > rounding ? get_gain(work, 0) : total;
    if (isnan(options.p))
        return (Tariff){1, 0, AUTOMATIC_PRICE * total / (double)MAX(work->n_talking, 1)};
    const double loss = (1 - options.p) / full_loss;
    if (options.complexity == MG_COMPLEXITY_COUNT)
        return (Tariff){loss, 0, options.p / MAX(n_pairs - 1, 1) + rounding * loss};
    return (Tariff){loss, -options.p / full_gain, rounding * (loss + options.p / full_gain)};
}

/* A split costs a part for each child, and each child that holds anything corrects its share. */
static void choose_splits(const Solving *work, Tariff tariff)
{
    const MgTraffic *traffic = work->traffic;
    for (size_t i = traffic->blocks.length; i-- > 0;) {
        const MgTrafficBlock *block = &traffic->blocks.items[i];
        Verdict *verdict = &work->verdicts[i];
        double best =
            tariff.loss * get_loss(work, i) + tariff.gain * get_gain(work, i) + tariff.part;
        verdict->choice = MG_N_LINK_ENDS;
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
            const uint32_t n_children = traffic->n_children[block->nodes[end]];
            const double cost = verdict->split_costs[end] + n_children * tariff.part;
            if (n_children > 0 && cost < best) {
                best = cost;
                verdict->choice = (uint8_t)end;
            }
        }
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
            if (block->parents[end] != MG_NONE)
                work->verdicts[block->parents[end]].split_costs[end] += best - tariff.part;
        }
    }
}

static int compare_parts(const void *a, const void *b, void *data)
{
    const Solving *work = data;
    const double first = get_amount(work, *(const uint32_t *)a);
    const double second = get_amount(work, *(const uint32_t *)b);
    if (first != second)
        return first > second ? -1 : 1;
    const MgNodeId *ours = work->traffic->blocks.items[*(const uint32_t *)a].nodes;
    const MgNodeId *theirs = work->traffic->blocks.items[*(const uint32_t *)b].nodes;
    const MgLinkEnd end =
        ours[MG_LINK_SOURCE] != theirs[MG_LINK_SOURCE] ? MG_LINK_SOURCE : MG_LINK_TARGET;
    return (ours[end] > theirs[end]) - (ours[end] < theirs[end]);
}

/* Returns the number of all parts, with the empty ones. */
static double list_parts(Solving *work, MgMatrix *matrix)
{
    double n_parts = 1;
    for (size_t i = 0; i < work->traffic->blocks.length; i++) {
        const MgTrafficBlock *block = &work->traffic->blocks.items[i];
        Verdict *verdict = &work->verdicts[i];
        verdict->is_reached = i == 0;
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
            const uint32_t parent = block->parents[end];
            verdict->is_reached |= parent != MG_NONE && work->verdicts[parent].is_reached &&
                                   work->verdicts[parent].choice == end;
        }
        if (verdict->is_reached && verdict->choice == MG_N_LINK_ENDS)
            mg_vector_push(&matrix->parts, (uint32_t)i);
        else if (verdict->is_reached)
            n_parts += work->traffic->n_children[block->nodes[verdict->choice]] - 1;
    }
    g_qsort_with_data(matrix->parts.items, (int)matrix->parts.length, sizeof(uint32_t),
                      compare_parts, work);
    return n_parts;
}

static double get_share(double part, double whole)
{
    return whole > 0 ? CLAMP(part / whole, 0, 1) : 0;
}

MgMatrix *mg_matrix_new(const MgTraffic *traffic, MgMatrixOptions options)
{
    g_return_val_if_fail(traffic != NULL, NULL);
    MgMatrix *matrix = g_new(MgMatrix, 1);
    *matrix = (MgMatrix){traffic, options.weighing, options.p};
    if (traffic->blocks.length == 0)
        return matrix;
    g_autofree Verdict *verdicts = g_new0(Verdict, traffic->blocks.length);
    Solving work = {traffic, options.weighing, verdicts};
    sum_bases(&work);
    choose_splits(&work, choose_tariff(&work, options));
    const double n_parts = list_parts(&work, matrix);
    for (size_t i = 0; i < matrix->parts.length; i++) {
        matrix->gain += get_gain(&work, matrix->parts.items[i]);
        matrix->loss += get_loss(&work, matrix->parts.items[i]);
    }
    const double n_pairs = mg_traffic_count_pairs(traffic, traffic->blocks.items);
    matrix->gain = options.complexity == MG_COMPLEXITY_COUNT
                       ? get_share(n_pairs - n_parts, n_pairs - 1)
                       : get_share(matrix->gain, get_gain(&work, 0));
    const bool is_uniform = get_loss(&work, 0) < 1e-9 * get_amount(&work, 0);
    matrix->loss = is_uniform ? 0 : get_share(matrix->loss, get_loss(&work, 0));
    return matrix;
}

void mg_matrix_free(MgMatrix *matrix)
{
    g_free(matrix->parts.items);
    g_free(matrix);
}

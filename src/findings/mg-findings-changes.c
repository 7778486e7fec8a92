/* Episodes and phase changes among the leaves of one node.
 *
 * Each slice starts as a stretch of its own. The two neighbours whose merger loses least are
 * merged, for as long as that loses no more than noise. A run of the remaining stretches is an
 * episode if those on either side resemble each other more than it: it is taken out, and they are
 * joined. The cuts that are then left are phase changes. */
#include "findings/mg-findings-private.h"

#include "base/mg-memory.h"
#include "findings/mg-changes.h"

/* A cut must lose this many times what merging two slices usually does. Below the root there are
 * many more chances of a fluke, and the fewer the series, the more their noise varies. */
#define LEAST_CONTRAST_OF_ALL 2.5
#define LEAST_CONTRAST_OF_SOME 8
#define CONTRAST_OF_ONE_SERIES 80.0
#define MAX_STRETCHES 40
#define LONGEST_RUN 8
#define MAX_FAINT_EPISODES 3
/* An episode's neighbours are at most this far from each other, in units of their distance from it.
 */
#define MOST_UNLIKE_NEIGHBOURS 0.45
/* The account of a finding must explain this share of its loss. The rest is work that merely moves
 * from one resource to another. */
#define LEAST_EXPLAINED 0.25
#define MANY_SUMS 8000000

typedef struct Stretch Stretch;
struct Stretch {
    MgSample sample; /* without the episodes taken out of it */
    uint32_t first_slice;
    uint32_t last_slice;
    double concentration;
    double cost; /* of merging with the next */
    Stretch *previous;
    Stretch *next;
};

typedef struct {
    const MgModel *model;
    MgNodeId node;
    size_t n_series;
    double least_loss;
    Stretch *first;
    uint32_t *episodes; /* by slice: the number of the outermost one that holds it, or 0 */
    uint32_t n_episodes;
    double *scratch; /* two samples */
} Search;

static double measure_merged(const Search *search, MgSample a, MgSample b)
{
    double sum = 0;
    for (size_t i = 0; i < search->n_series; i++)
        sum += mg_get_concentration(a.sums[i] + b.sums[i], a.n_slices + b.n_slices);
    return sum;
}

static double measure_loss(const Search *search, const Stretch *a, const Stretch *b)
{
    return MAX(a->concentration + b->concentration - measure_merged(search, a->sample, b->sample),
               0);
}

/* The squared Hellinger distance between their rates, which does not grow with their lengths. */
static double measure_distance(const Search *search, MgSample a, MgSample b)
{
    double sum = 0;
    for (size_t i = 0; i < search->n_series; i++) {
        const double difference = sqrt(a.sums[i] / a.n_slices) - sqrt(b.sums[i] / b.n_slices);
        sum += difference * difference;
    }
    return sum;
}

static void add_sample(const Search *search, MgSample *sum, MgSample sample)
{
    for (size_t i = 0; i < search->n_series; i++)
        sum->sums[i] += sample.sums[i];
    sum->n_slices += sample.n_slices;
}

static void update_cost(const Search *search, Stretch *stretch)
{
    if (stretch != NULL)
        stretch->cost =
            stretch->next != NULL ? measure_loss(search, stretch, stretch->next) : INFINITY;
}

/* `first` takes in `last`, and drops whatever lies between them. */
static void join(const Search *search, Stretch *first, const Stretch *last)
{
    first->concentration = measure_merged(search, first->sample, last->sample);
    add_sample(search, &first->sample, last->sample);
    first->last_slice = last->last_slice;
    first->next = last->next;
    if (first->next != NULL)
        first->next->previous = first;
    update_cost(search, first->previous);
    update_cost(search, first);
}

/* Its cost is infinite once a single stretch is left. */
static Stretch *find_cheapest(const Search *search, size_t *n_stretches)
{
    Stretch *cheapest = search->first;
    *n_stretches = 1;
    for (Stretch *stretch = cheapest->next; stretch != NULL;
         stretch = stretch->next, ++*n_stretches)
        cheapest = stretch->cost < cheapest->cost ? stretch : cheapest;
    return cheapest;
}

static void merge_noise(const Search *search)
{
    size_t count = 0;
    for (Stretch *cheapest; (cheapest = find_cheapest(search, &count))->next != NULL &&
                            (cheapest->cost <= search->least_loss || count > MAX_STRETCHES);)
        join(search, cheapest, cheapest->next);
}

/* The stretch that ends the shortest episode after `before`, or NULL. */
static const Stretch *find_episode(const Search *search, const Stretch *before)
{
    MgSample inside = {memset(search->scratch, 0, search->n_series * sizeof(double))};
    const Stretch *last = before->next;
    for (int length = 0; length < LONGEST_RUN && last != NULL && last->next != NULL;
         length++, last = last->next) {
        const MgSample after = last->next->sample;
        add_sample(search, &inside, last->sample);
        if (inside.n_slices <= before->sample.n_slices + after.n_slices &&
            measure_distance(search, before->sample, after) <
                MOST_UNLIKE_NEIGHBOURS * MIN(measure_distance(search, before->sample, inside),
                                             measure_distance(search, inside, after)))
            return last;
    }
    return NULL;
}

/* The shortest first, so that the neighbours of a longer one are whole by its turn. */
static bool take_out_episode(Search *search)
{
    Stretch *before = NULL;
    const Stretch *last = NULL;
    for (Stretch *stretch = search->first; stretch != NULL; stretch = stretch->next) {
        const Stretch *end = find_episode(search, stretch);
        if (end != NULL && (last == NULL || end->last_slice - stretch->last_slice <
                                                last->last_slice - before->last_slice)) {
            before = stretch;
            last = end;
        }
    }
    if (last == NULL)
        return false;
    search->n_episodes++;
    for (uint32_t slice = before->last_slice + 1; slice <= last->last_slice; slice++)
        search->episodes[slice] = search->n_episodes;
    join(search, before, last->next);
    return true;
}

/* The slices of a range that belong to one episode, or for 0 to none. */
static Stretch take_sample(const Search *search, double *sums, uint32_t first_slice,
                           uint32_t end_slice, uint32_t episode)
{
    const MgModel *model = search->model;
    const MgNode *top = &model->nodes[search->node];
    Stretch stretch = {{sums}, first_slice, end_slice - 1};
    for (uint32_t slice = first_slice; slice < end_slice; slice++)
        stretch.sample.n_slices += search->episodes[slice] == episode;
    for (uint32_t leaf = top->first_leaf; leaf < top->first_leaf + top->n_leaves; leaf++) {
        const MgNode *node = &model->nodes[model->leaves[leaf]];
        for (uint32_t i = 0; i < node->n_series; i++, sums++) {
            const double *values = mg_model_get_values(model, node->first_series + i);
            *sums = 0;
            for (uint32_t slice = first_slice; slice < end_slice; slice++)
                *sums += search->episodes[slice] == episode ? values[slice] : 0;
            stretch.concentration += mg_get_concentration(*sums, stretch.sample.n_slices);
        }
    }
    return stretch;
}

static void report(const Search *search, MgFinding finding, const Stretch *unusual,
                   const Stretch *usual, MgCandidates *found)
{
    const double loss = measure_loss(search, unusual, usual);
    if (loss <= search->least_loss)
        return;
    finding.node = search->node;
    finding.unusual = (MgSliceRun){unusual->first_slice, unusual->last_slice + 1};
    finding.usual = (MgSliceRun){usual->first_slice, usual->last_slice + 1};
    const double explained =
        mg_finding_blame(&finding, search->model, unusual->sample, usual->sample);
    finding.score = explained / search->model->total;
    if (explained >= LEAST_EXPLAINED * loss && finding.score >= MG_LEAST_SCORE)
        mg_vector_push(found, finding);
    else
        mg_finding_clear(&finding);
}

/* Merges the stretches to the end, since a cut's weight shows only between whole phases. */
static MgChanges list_changes(const Search *search)
{
    MgChanges changes = {search->model->n_slices};
    for (Stretch *cheapest; (cheapest = find_cheapest(search, &(size_t){0}))->next != NULL;
         join(search, cheapest, cheapest->next))
        mg_changes_add(&changes, (MgChange){cheapest->last_slice, cheapest->next->first_slice,
                                            cheapest->cost});
    return changes;
}

/* Each is set against the phase around it, which reaches across changes that are minor beside it.
 */
static void report_episodes(const Search *search, const MgChanges *changes, MgCandidates *found)
{
    const uint32_t n_slices = search->model->n_slices;
    size_t next = 0;
    for (uint32_t first = 0, end; first < n_slices; first = end) {
        for (end = first + 1; end < n_slices && search->episodes[end] == search->episodes[first];)
            end++;
        while (next < changes->list.length && changes->list.items[next].first_slice < first)
            next++;
        if (search->episodes[first] == 0)
            continue;
        const Stretch inside =
            take_sample(search, search->scratch, first, end, search->episodes[first]);
        Stretch around;
        double loss = 0;
        for (int round = 0; round < 2; round++) {
            around = take_sample(search, search->scratch + search->n_series,
                                 mg_changes_find_phase_start(changes, next, loss),
                                 mg_changes_find_phase_end(changes, next, loss), 0);
            loss = measure_loss(search, &inside, &around);
        }
        report(search, (MgFinding){MG_FINDING_EPISODE, 0, first, end - 1}, &inside, &around, found);
    }
}

/* What was found already, and the edges of phases, are out of bounds. */
static void report_faint_episodes(Search *search, const MgChanges *changes, MgCandidates *found)
{
    const uint32_t n_slices = search->model->n_slices;
    g_autofree bool *is_taken = g_new0(bool, n_slices);
    for (uint32_t slice = 0; slice < n_slices; slice++)
        is_taken[slice] = search->episodes[slice] != 0;
    for (const MgChange *change = changes->list.items;
         change < changes->list.items + changes->list.length; change++)
        memset(is_taken + change->first_slice, true, change->last_slice - change->first_slice + 1);
    search->least_loss = 0;
    MgSliceRun run = {0};
    MgSliceRun reach = {0};
    for (int count = 0; count < MAX_FAINT_EPISODES &&
                        mg_scan_for_episode(search->model, search->node, is_taken, &run, &reach);
         count++) {
        search->n_episodes++;
        for (uint32_t slice = run.first; slice < run.end; slice++) {
            search->episodes[slice] = search->n_episodes;
            is_taken[slice] = true;
        }
        const Stretch inside =
            take_sample(search, search->scratch, run.first, run.end, search->n_episodes);
        const Stretch around =
            take_sample(search, search->scratch + search->n_series, reach.first, reach.end, 0);
        report(search, (MgFinding){MG_FINDING_EPISODE, 0, run.first, run.end - 1}, &inside, &around,
               found);
    }
}

static void report_changes(const Search *search, const MgChanges *changes, MgCandidates *found)
{
    for (size_t at = 0; at < changes->list.length; at++) {
        const MgChange *change = &changes->list.items[at];
        const Stretch before = take_sample(search, search->scratch,
                                           mg_changes_find_phase_start(changes, at, change->loss),
                                           change->first_slice + 1, 0);
        const Stretch after =
            take_sample(search, search->scratch + search->n_series, change->last_slice,
                        mg_changes_find_phase_end(changes, at + 1, change->loss), 0);
        report(search,
               (MgFinding){MG_FINDING_PHASE_CHANGE, 0, change->first_slice, change->last_slice},
               &after, &before, found);
    }
}

/* Returns whether each slice holds anything. */
static bool *fill_stretches(const Search *search, Stretch *stretches, double *sums)
{
    const MgModel *model = search->model;
    const MgNode *top = &model->nodes[search->node];
    bool *is_used = g_new0(bool, model->n_slices);
    for (uint32_t slice = 0; slice < model->n_slices; slice++)
        stretches[slice] =
            (Stretch){{sums + slice * search->n_series, 1},
                      slice,
                      slice,
                      .previous = slice > 0 ? &stretches[slice - 1] : NULL,
                      .next = slice + 1 < model->n_slices ? &stretches[slice + 1] : NULL};
    size_t at = 0;
    for (uint32_t leaf = top->first_leaf; leaf < top->first_leaf + top->n_leaves; leaf++) {
        const MgNode *node = &model->nodes[model->leaves[leaf]];
        for (uint32_t i = 0; i < node->n_series; i++, at++) {
            const double *values = mg_model_get_values(model, node->first_series + i);
            for (uint32_t slice = 0; slice < model->n_slices; slice++) {
                stretches[slice].sample.sums[at] = values[slice];
                stretches[slice].concentration += mg_get_concentration(values[slice], 1);
                is_used[slice] |= values[slice] > 0;
            }
        }
    }
    return is_used;
}

void mg_find_changes(const MgModel *model, MgNodeId node, MgCandidates *found)
{
    if (model->n_slices < 2)
        return;
    const MgNode *top = &model->nodes[node];
    Search search = {model, node};
    for (uint32_t leaf = top->first_leaf; leaf < top->first_leaf + top->n_leaves; leaf++)
        search.n_series += model->nodes[model->leaves[leaf]].n_series;
    const size_t n_sums = search.n_series * (model->n_slices + 2) + 1;
    /* This copy is the peak of a large model's memory. */
    if (n_sums >= MANY_SUMS)
        mg_memory_give_back();
    g_autofree double *sums = g_new0(double, n_sums);
    g_autofree Stretch *stretches = g_new(Stretch, model->n_slices);
    g_autofree uint32_t *episodes = g_new0(uint32_t, model->n_slices);
    search.first = stretches;
    search.episodes = episodes;
    search.scratch = sums + search.n_series * model->n_slices;
    g_autofree bool *is_used = fill_stretches(&search, stretches, sums);

    /* Two empty slices say nothing of how much the resources vary when they do something. */
    g_autofree double *costs = g_new(double, model->n_slices);
    size_t n_costs = 0;
    for (uint32_t slice = 0; slice < model->n_slices; slice++) {
        update_cost(&search, &stretches[slice]);
        if (slice + 1 < model->n_slices && (is_used[slice] || is_used[slice + 1]))
            costs[n_costs++] = stretches[slice].cost;
    }
    const double contrast =
        (top->n_leaves == model->n_leaves ? LEAST_CONTRAST_OF_ALL : LEAST_CONTRAST_OF_SOME) +
        CONTRAST_OF_ONE_SERIES / (double)MAX(search.n_series, 2);
    search.least_loss =
        MAX(contrast * mg_select_median(costs, n_costs), MG_LEAST_SCORE * model->total);

    do
        merge_noise(&search);
    while (take_out_episode(&search));
    MgChanges changes = list_changes(&search);
    report_episodes(&search, &changes, found);
    mg_changes_join_transitions(&changes);
    report_changes(&search, &changes, found);
    report_faint_episodes(&search, &changes, found);
    g_free(changes.list.items);
}

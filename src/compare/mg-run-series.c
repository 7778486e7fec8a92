#include "compare/mg-run-series.h"

#include "compare/mg-student.h"

#include <math.h>
#include <stdlib.h>

#define SIZES_DIFFER 1.5
/* That noise passes for a step anywhere in a stretch: of the duration, and of any kind. */
#define CHANCE_OF_STEP 0.005
/* Of the duration, or of all work: a smaller step is of no interest. */
#define LEAST_STEP 0.01
/* Of all work: a smaller kind is not followed. */
#define LEAST_KIND 0.02
#define LEAST_STRETCH (MG_SERIES_LEAST_RUNS / 2)

static int compare_sizes(const void *first, const void *second)
{
    const MgSeriesRun *a = first;
    const MgSeriesRun *b = second;
    if (a->digest->size != b->digest->size)
        return a->digest->size < b->digest->size ? -1 : 1;
    return a->source < b->source ? -1 : 1;
}

/* The means over some runs that follow one another. */
typedef struct {
    size_t first;
    size_t end;
    double duration;
    double work;
    double factors[MG_N_FACTORS];
} Stretch;

static Stretch sum_up(const MgRunSeries *series, size_t first, size_t end)
{
    Stretch stretch = {first, end};
    const double count = (double)(end - first);
    for (const MgSeriesRun *run = series->runs + first; run < series->runs + end; run++) {
        stretch.duration += run->digest->duration / count;
        stretch.work += run->digest->work / count;
        for (MgFactor factor = 0; factor < MG_N_FACTORS; factor++)
            stretch.factors[factor] += run->factors[factor] / count;
    }
    return stretch;
}

static Stretch take_size(const MgRunSeries *series, size_t first)
{
    size_t end = first + 1;
    while (end < series->n_runs &&
           series->runs[end].digest->size == series->runs[first].digest->size)
        end++;
    return sum_up(series, first, end);
}

static void rate_runs(MgRunSeries *series)
{
    const Stretch base = series->is_by_size ? take_size(series, 0) : sum_up(series, 0, 1);
    for (MgSeriesRun *run = series->runs; run < series->runs + series->n_runs; run++) {
        const MgDigest *digest = run->digest;
        const bool is_known = digest->efficiency.n_actors > 0;
        run->speedup = digest->duration > 0 ? base.duration / digest->duration : NAN;
        run->scaling = run->speedup * series->runs[0].digest->size / digest->size;
        run->factors[MG_FACTOR_LOAD_BALANCE] = is_known ? digest->efficiency.load_balance : NAN;
        run->factors[MG_FACTOR_SERIALISATION] = is_known ? digest->efficiency.serialisation : NAN;
        run->factors[MG_FACTOR_TRANSFER] = is_known ? digest->efficiency.transfer : NAN;
        run->factors[MG_FACTOR_COMPUTATION] = digest->work > 0 ? base.work / digest->work : NAN;
    }
}

static MgKindWork average_kind(const MgRunSeries *series, Stretch stretch, const char *kind)
{
    MgKindWork mean = {0};
    for (size_t i = stretch.first; i < stretch.end; i++) {
        const MgKindWork work = mg_digest_get_work(series->runs[i].digest, kind);
        mean.total += work.total / (double)(stretch.end - stretch.first);
        mean.most += work.most / (double)(stretch.end - stretch.first);
    }
    return mean;
}

static void find_limiting_kind(MgRunSeries *series, Stretch smallest, Stretch largest)
{
    const MgDigest *digest = series->runs[largest.first].digest;
    MgScalingLimit *limit = &series->limit;
    double worst = LEAST_STEP * largest.duration;
    for (MgStringId id = 0; id < digest->by_kind.length; id++) {
        const char *kind = mg_strings_get(&digest->kinds, id);
        const double time = average_kind(series, largest, kind).most;
        const double ideal = average_kind(series, smallest, kind).total / digest->size;
        const MgResourceId busiest = digest->by_kind.items[id].busiest;
        if (time - ideal <= worst)
            continue;
        worst = time - ideal;
        limit->kind = mg_strings_get(&digest->spellings, id);
        limit->resource = busiest != MG_NONE ? mg_strings_get(&digest->resources, busiest) : NULL;
        limit->kind_time = time;
        limit->kind_ideal = ideal;
    }
}

static void find_limit(MgRunSeries *series)
{
    MgScalingLimit *limit = &series->limit;
    const Stretch smallest = take_size(series, 0);
    Stretch largest = smallest;
    limit->speedup = 1;
    while (largest.end < series->n_runs) {
        largest = take_size(series, largest.end);
        const uint32_t size = series->runs[largest.first].digest->size;
        limit->speedup = smallest.duration / MAX(largest.duration, 1);
        if (limit->poor_size == 0 &&
            limit->speedup * series->runs[0].digest->size / size < MG_POOR_SCALING)
            limit->poor_size = size;
    }
    double least = 1 - LEAST_STEP;
    limit->factor = MG_N_FACTORS;
    for (MgFactor factor = 0; factor < MG_N_FACTORS; factor++) {
        if (largest.factors[factor] < least * smallest.factors[factor]) {
            least = largest.factors[factor] / smallest.factors[factor];
            limit->factor = factor;
            limit->factor_from = smallest.factors[factor];
            limit->factor_to = largest.factors[factor];
        }
    }
    if (largest.first > 0)
        find_limiting_kind(series, smallest, largest);
}

typedef struct {
    MgSeriesStep step;
    const char *common; /* the kind's name in every run, or NULL */
    double surprise;    /* the chance of such a step over the chance that is allowed */
} Candidate;

static double get_value(const MgRunSeries *series, size_t run, const char *kind)
{
    const MgDigest *digest = series->runs[run].digest;
    return kind != NULL ? mg_digest_get_work(digest, kind).total : digest->duration;
}

/* The cut that leaves the least variance, by Student's test with Bonferroni's correction. */
static Candidate cut_best(const MgRunSeries *series, Stretch stretch, const char *kind,
                          double chance)
{
    const double count = (double)(stretch.end - stretch.first);
    double sum = 0;
    double squares = 0;
    for (size_t i = stretch.first; i < stretch.end; i++)
        sum += get_value(series, i, kind);
    for (size_t i = stretch.first; i < stretch.end; i++)
        squares += pow(get_value(series, i, kind) - sum / count, 2);
    Candidate best = {.common = kind, INFINITY};
    double most = 0;
    double head = 0;
    for (size_t cut = stretch.first + 1; cut + LEAST_STRETCH <= stretch.end; cut++) {
        head += get_value(series, cut - 1, kind);
        const double n_before = (double)(cut - stretch.first);
        const MgSeriesStep step = {cut, NULL, head / n_before, (sum - head) / (count - n_before)};
        const double explained =
            pow(step.after - step.before, 2) * n_before * (count - n_before) / count;
        if (cut >= stretch.first + LEAST_STRETCH && explained > most) {
            most = explained;
            best.step = step;
        }
    }
    /* A kind that comes or goes may only have been renamed. */
    if (most == 0 || MIN(best.step.before, best.step.after) < 1e-9 * sum ||
        fabs(best.step.after - best.step.before) <
            LEAST_STEP * (kind != NULL ? stretch.work : stretch.duration))
        return best;
    const double t = sqrt(most * (count - 2) / MAX(squares - most, 1e-12 * squares));
    const size_t n_cuts = stretch.end - stretch.first + 1 - LEAST_STRETCH - LEAST_STRETCH;
    best.surprise = mg_student_get_tails(t, count - 2) * (double)n_cuts / chance;
    return best;
}

static Candidate find_step(const MgRunSeries *series, Stretch stretch)
{
    const Candidate of_duration = cut_best(series, stretch, NULL, CHANCE_OF_STEP);
    Candidate best = {.surprise = INFINITY};
    const MgDigest *ends[] = {series->runs[stretch.first].digest,
                              series->runs[stretch.end - 1].digest};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        for (MgStringId id = 0; id < ends[i]->by_kind.length; id++) {
            const char *kind = mg_strings_get(&ends[i]->kinds, id);
            if (ends[i]->by_kind.items[id].total <= LEAST_KIND * ends[i]->work)
                continue;
            const double share = average_kind(series, stretch, kind).total / stretch.work;
            Candidate candidate = cut_best(series, stretch, kind, CHANCE_OF_STEP * share);
            candidate.step.kind = mg_strings_get(&ends[i]->spellings, id);
            best = candidate.surprise < best.surprise ? candidate : best;
        }
    }
    /* Where both step at once, the kind says more. */
    return best.surprise < 1 &&
                   (best.surprise < of_duration.surprise || best.step.run == of_duration.step.run)
               ? best
               : of_duration;
}

/* Binary segmentation. A step's two levels are those up to its neighbours. */
static void find_steps(MgRunSeries *series)
{
    g_autofree Candidate *found = g_new0(Candidate, series->n_runs + 1);
    for (size_t first = 0; first < series->n_runs;) {
        size_t end = first + 1;
        while (end < series->n_runs && !series->runs[end].is_step)
            end++;
        const Stretch stretch = sum_up(series, first, end);
        const Candidate candidate = find_step(series, stretch);
        if (candidate.surprise < 1) {
            series->runs[candidate.step.run].is_step = true;
            found[candidate.step.run] = candidate;
            continue;
        }
        for (size_t i = first; i < end; i++)
            series->runs[i].level = stretch.duration;
        Candidate *sides[] = {&found[first], &found[end]};
        for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
            *(i == 0 ? &sides[i]->step.after : &sides[i]->step.before) =
                sides[i]->common != NULL ? average_kind(series, stretch, sides[i]->common).total
                                         : stretch.duration;
        if (first > 0)
            mg_vector_push(&series->steps, found[first].step);
        first = end;
    }
}

MgRunSeries *mg_run_series_new(MgDigest *const *digests, uint32_t count, MgSeriesOrder order)
{
    g_return_val_if_fail(digests != NULL && count > 0, NULL);
    MgRunSeries *series = g_new0(MgRunSeries, 1);
    series->runs = g_new0(MgSeriesRun, count);
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (digests[i] == NULL)
            continue;
        series->runs[series->n_runs++] = (MgSeriesRun){mg_digest_ref(digests[i]), i};
        series->unit = series->n_runs == 1 || series->unit == digests[i]->unit ? digests[i]->unit
                                                                               : MG_WEIGHT_COUNT;
        least = MIN(least, digests[i]->size);
        most = MAX(most, digests[i]->size);
    }
    g_assert(series->n_runs > 0);
    series->is_by_size =
        order == MG_SERIES_AUTO ? most >= SIZES_DIFFER * least : order == MG_SERIES_BY_SIZE;
    if (series->is_by_size)
        qsort(series->runs, series->n_runs, sizeof *series->runs, compare_sizes);
    rate_runs(series);
    if (series->is_by_size)
        find_limit(series);
    else
        find_steps(series);
    return series;
}

void mg_run_series_free(MgRunSeries *series)
{
    for (size_t i = 0; i < series->n_runs; i++)
        mg_digest_unref(series->runs[i].digest);
    g_free(series->runs);
    g_free(series->steps.items);
    g_free(series);
}

#include "compare/mg-noise.h"

#include "compare/mg-student.h"

#include <math.h>

/* Among executions, each test has the chance of three standard errors: one in 370. */
#define CHANCE_OF_EACH 0.0027
/* Among runs, these are the chances that noise passes for a change anywhere in the list. */
#define CHANCE_OF_WHOLE 0.004
#define CHANCE_OF_ANY_TOTAL 0.004
#define CHANCE_OF_ANY_SELF 0.012
/* No test has a bound below this. */
#define LEAST_BOUND 2
/* Standard errors that a normal variable stays below 9 times in 10. */
#define POWER 1.2816
#define MAX_RUNS_NEEDED 100000

static inline void add_unit(MgPathMean *mean, double n_calls, double total, double self)
{
    mean->is_present = true;
    mean->n_calls += n_calls;
    mean->means[MG_COST_TOTAL] += total;
    mean->means[MG_COST_SELF] += self;
    mean->deviations[MG_COST_TOTAL] += total * total;
    mean->deviations[MG_COST_SELF] += self * self;
}

/* The sums of the unit under way. */
typedef struct {
    MgPathMean *rows;
    MG_VECTOR(uint32_t) touched;
    size_t n_executions;
} Unit;

static void gather(Unit *unit, const MgPathCost *cost, MgPathShare share)
{
    if (share.row == MG_NONE)
        return;
    MgPathMean *row = &unit->rows[share.row];
    if (!row->is_present)
        mg_vector_push(&unit->touched, share.row);
    const double self = share.self_is_total ? cost->total : cost->self;
    add_unit(row, share.adds_self ? cost->n_calls : 0, share.adds_total ? cost->total : 0,
             share.adds_self ? self : 0);
}

static void end_unit(Unit *unit, MgPathMean *means)
{
    const double count = (double)unit->n_executions;
    for (size_t i = 0; i < unit->touched.length; i++) {
        MgPathMean *row = &unit->rows[unit->touched.items[i]];
        add_unit(&means[unit->touched.items[i]], row->n_calls / count,
                 row->means[MG_COST_TOTAL] / count, row->means[MG_COST_SELF] / count);
        *row = (MgPathMean){0};
    }
    unit->touched.length = unit->n_executions = 0;
}

/* Turns sums and sums of squares into means and deviations. */
static void finish_mean(MgPathMean *mean, double size, const MgRunFacts *run, bool is_by_run)
{
    mean->n_calls *= run->scale / size;
    for (MgCost cost = 0; cost < MG_N_COSTS; cost++) {
        const double average = mean->means[cost] / size;
        /* A count of samples is Poisson's, so even one profile tells the noise within its run. */
        const double deviation =
            size > 1 ? sqrt(MAX(mean->deviations[cost] - size * average * average, 0) / (size - 1))
            : run->sample_weight > 0 && !is_by_run ? sqrt(average * run->sample_weight)
                                                   : NAN;
        mean->means[cost] = average * run->scale;
        mean->deviations[cost] = deviation * run->scale;
    }
}

static void average(MgNoise *noise, const MgGroups *groups, MgGroup group,
                    const MgPathShare *shares, size_t n_rows, MgPathMean *means)
{
    const MgExecutions *executions = groups->executions;
    const bool is_direct = shares == NULL && !noise->is_by_run;
    Unit unit = {g_new0(MgPathMean, is_direct ? 1 : n_rows)};
    const MgRunFacts *run = NULL;
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgExecution *execution = &executions->list.items[i];
        if (!groups->members[group][i])
            continue;
        if (!noise->is_by_run || run != &executions->runs[execution->run]) {
            end_unit(&unit, means);
            noise->n_units[group]++;
        }
        run = &executions->runs[execution->run];
        noise->sample_weight = MAX(noise->sample_weight, run->sample_weight);
        unit.n_executions++;
        const MgPathCost *first = executions->costs.items + execution->first_cost;
        for (const MgPathCost *cost = first; cost < first + execution->n_costs; cost++) {
            if (is_direct)
                add_unit(&means[cost->path], cost->n_calls, cost->total, cost->self);
            else
                gather(&unit, cost,
                       shares != NULL ? shares[cost->path] : (MgPathShare){cost->path, true, true});
        }
    }
    end_unit(&unit, means);
    for (size_t row = 0; row < n_rows && run != NULL; row++)
        finish_mean(&means[row], (double)noise->n_units[group], run, noise->is_by_run);
    g_free(unit.rows);
    g_free(unit.touched.items);
}

/* Groups that share a run, as its slowest calls and the rest do, share its luck too. */
static bool is_by_run(const MgGroups *groups)
{
    const MgExecutions *executions = groups->executions;
    if (executions->n_runs <= 2 && executions->sides == NULL)
        return false;
    uint32_t last[MG_N_GROUPS] = {MG_NONE, MG_NONE};
    uint32_t n_runs = 0;
    for (size_t i = 0; i < executions->list.length; i++) {
        const uint32_t run = executions->list.items[i].run;
        for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
            n_runs += groups->members[group][i] && last[group] != run;
            last[group] = groups->members[group][i] ? run : last[group];
        }
        if (last[MG_GROUP_A] == run && last[MG_GROUP_B] == run)
            return false;
    }
    return executions->sides != NULL || n_runs > 2;
}

MgNoise mg_noise_measure(const MgGroups *groups, const MgPathShare *shares, size_t n_rows,
                         MgPathMean *means[MG_N_GROUPS])
{
    g_return_val_if_fail(groups != NULL && n_rows > 0, (MgNoise){0});
    MgNoise noise = {is_by_run(groups)};
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        means[group] = g_new0(MgPathMean, n_rows);
        average(&noise, groups, group, shares, n_rows, means[group]);
    }
    for (size_t row = 1; row < n_rows; row++) {
        const MgPathMean *a = &means[MG_GROUP_A][row];
        const MgPathMean *b = &means[MG_GROUP_B][row];
        noise.n_tests += a->is_present || b->is_present;
        for (MgCost cost = 0; cost < MG_N_COSTS; cost++)
            noise.sums[cost] += a->means[cost] + b->means[cost];
    }
    return noise;
}

/* Bonferroni's correction, with weights: half of the chance is shared equally and half by time, so
 * that a thousand tiny functions do not blunt the test of a large one. */
static double get_chance(const MgNoise *noise, MgMeanPair pair, MgCost cost)
{
    if (!noise->is_by_run || pair.is_whole)
        return noise->is_by_run ? CHANCE_OF_WHOLE : CHANCE_OF_EACH;
    const double time = pair.sides[MG_GROUP_A]->means[cost] + pair.sides[MG_GROUP_B]->means[cost];
    const double share = noise->sums[cost] > 0 ? MIN(time / noise->sums[cost], 1) : 0;
    return (cost == MG_COST_SELF ? CHANCE_OF_ANY_SELF : CHANCE_OF_ANY_TOTAL) *
           (share + 1 / (double)MAX(noise->n_tests, 1)) / 2;
}

typedef struct {
    double error; /* the standard one, of the change */
    double freedom;
} Spread;

/* Welch's test. */
static Spread find_spread(const MgNoise *noise, MgMeanPair pair, MgCost cost)
{
    double variance = 0;
    double uncertainty = 0;
    double squares = 0;
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        const double count = (double)noise->n_units[group];
        double own = pow(pair.sides[group]->deviations[cost], 2);
        /* Runs that happen to have equal counts of samples are not free of noise. */
        if (noise->is_by_run && own < pow(noise->sample_weight / 2, 2))
            own = pow(noise->sample_weight / 2, 2);
        variance += own / count;
        uncertainty += count > 1 ? pow(own / count, 2) / (count - 1) : 0;
        squares += own * (count - 1);
    }
    const double freedom = uncertainty > 0 ? variance * variance / uncertainty : INFINITY;
    /* Nor are two or three runs that happen to agree, beside many that do not. */
    const double a = (double)noise->n_units[MG_GROUP_A];
    const double b = (double)noise->n_units[MG_GROUP_B];
    if (noise->is_by_run && !isnan(variance))
        variance = MAX(variance, squares / (a + b - 2) * (1 / a + 1 / b));
    return (Spread){sqrt(variance), freedom};
}

MgCertainty mg_noise_judge(const MgNoise *noise, MgMeanPair pair, MgCost cost)
{
    const Spread spread = find_spread(noise, pair, cost);
    const double change = fabs(mg_mean_pair_get_change(pair, cost));
    if (isnan(spread.error))
        return change > 0 ? MG_NOISE_UNKNOWN : MG_WITHIN_NOISE;
    /* Sums of equal times in another order differ in their last digits. */
    if (change <= LEAST_BOUND * spread.error || change < 1e-9 * pair.sides[0]->means[cost])
        return MG_WITHIN_NOISE;
    return mg_student_get_tails(change / spread.error, spread.freedom) <
                   get_chance(noise, pair, cost)
               ? MG_BEYOND_NOISE
               : MG_WITHIN_NOISE;
}

double mg_noise_get_margin(const MgNoise *noise, MgMeanPair pair, MgCost cost)
{
    const Spread spread = find_spread(noise, pair, cost);
    return spread.error > 0
               ? spread.error * mg_student_find_bound(get_chance(noise, pair, cost), spread.freedom)
               : spread.error;
}

uint32_t mg_noise_count_runs_needed(const MgNoise *noise, MgMeanPair whole, double share)
{
    const double deviation = hypot(whole.sides[MG_GROUP_A]->deviations[MG_COST_TOTAL],
                                   whole.sides[MG_GROUP_B]->deviations[MG_COST_TOTAL]);
    const double change = share * whole.sides[MG_GROUP_A]->means[MG_COST_TOTAL];
    if (!noise->is_by_run || isnan(deviation) || change <= 0)
        return 0;
    /* The normal distribution asks for fewer, so the search starts there. */
    const double fewest =
        pow((mg_student_find_bound(CHANCE_OF_WHOLE, INFINITY) + POWER) * deviation / change, 2);
    uint32_t count = (uint32_t)CLAMP(fewest, 2, MAX_RUNS_NEEDED);
    while (count < MAX_RUNS_NEEDED &&
           (mg_student_find_bound(CHANCE_OF_WHOLE, 2.0 * count - 2) + POWER) * deviation >
               change * sqrt(count))
        count++;
    return count;
}

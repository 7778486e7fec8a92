#include "causes/mg-rhythm.h"

#include "base/mg-select.h"

#include <math.h>

/* Shares are selected as whole millionths. */
#define MILLION 1e6
#define MAX_NOISE_SAMPLES 20000
/* For normal noise: its deviation over the median of its size, and of successive differences. */
#define DEVIATION_PER_MEDIAN 1.48
#define DEVIATION_PER_MEDIAN_DIFFERENCE 1.05
#define LEAST_ACTORS_FOR_SPREAD 5
#define MOST_RARE_BURSTS 4
#define MAX_PERIOD 512
#define MAX_PLACES_COMPARED 2048
#define LEAST_STEPS 4
/* Places a period apart differ by at most this share of their work. */
#define MOST_MISMATCH 0.12
/* Growth is steady if each fifth of the run adds this share of it, and worth telling from this
 * size. */
#define N_GROWTH_PARTS 5
#define LEAST_SHARE_OF_GROWTH 0.08
#define LEAST_GROWTH 0.12

static MgTime to_millionths(double share)
{
    return (MgTime)(MIN(fabs(share), MILLION) * MILLION);
}

static double measure_spread(const MgPeers *peers)
{
    const size_t count = peers->actors.length;
    g_autofree MgTime *totals = g_new0(MgTime, count);
    for (size_t member = 0; member < count; member++) {
        for (size_t place = 0; place < peers->n_places; place++)
            totals[member] += mg_peers_get_bursts(peers, member)[place].work;
    }
    const double median = (double)mg_select_rank(totals, count, (count - 1) / 2);
    if (count < LEAST_ACTORS_FOR_SPREAD || median == 0)
        return 0;
    for (size_t member = 0; member < count; member++)
        totals[member] = to_millionths((double)totals[member] / median - 1);
    return DEVIATION_PER_MEDIAN * (double)mg_select_rank(totals, count, (count - 1) / 2) / MILLION;
}

/* A few huge bursts, such as a program's set-up, are not usual. */
static double measure_usual_work(const MgPeers *peers)
{
    g_autofree MgTime *works = g_memdup2(peers->typical, peers->n_places * sizeof(MgTime));
    const size_t n_rare = MIN(peers->n_places / 8, MOST_RARE_BURSTS);
    const MgTime common = mg_select_rank(works, peers->n_places, peers->n_places - 1 - n_rare);
    double sum = 0;
    double squares = 0;
    for (size_t place = 0; place < peers->n_places; place++) {
        const double work = common == 0 || works[place] / 2 <= common ? (double)works[place] : 0;
        sum += work;
        squares += work * work;
    }
    return sum > 0 ? squares / sum : 0;
}

void mg_peers_measure_noise(MgPeers *peers)
{
    g_return_if_fail(peers != NULL);
    peers->usual_work = measure_usual_work(peers);
    peers->spread = measure_spread(peers);

    /* A lasting fault hardly shows in the difference from one burst to the next. */
    MG_VECTOR(MgTime) differences = {0};
    const size_t stride = 1 + peers->n_places * peers->actors.length / MAX_NOISE_SAMPLES;
    for (size_t member = 0; member < peers->actors.length; member += stride) {
        double last = NAN;
        for (size_t place = 0; place < peers->n_places; place++) {
            const double typical = (double)peers->typical[place];
            if (typical == 0 || typical < peers->usual_work / 4)
                continue;
            const double ratio = (double)mg_peers_get_bursts(peers, member)[place].work / typical;
            if (!isnan(last))
                mg_vector_push(&differences, to_millionths(ratio - last));
            last = ratio;
        }
    }
    peers->noise = DEVIATION_PER_MEDIAN_DIFFERENCE *
                   (double)mg_select_quantile(differences.items, differences.length, 50) / MILLION;
    g_free(differences.items);
}

/* Taken in the middle of the run, away from its start and its end. */
static bool repeats_after(const MgPeers *peers, size_t period)
{
    const size_t count = MIN((peers->n_places - period) / 2, MAX_PLACES_COMPARED);
    const MgTime *typical = peers->typical + (peers->n_places - period - count) / 2;
    double mismatch = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        mismatch += fabs((double)typical[i] - (double)typical[i + period]);
        sum += (double)typical[i] + (double)typical[i + period];
    }
    return sum > 0 && mismatch <= MOST_MISMATCH * sum;
}

void mg_peers_find_steps(MgPeers *peers)
{
    g_return_if_fail(peers != NULL);
    const size_t longest = MIN(peers->n_places / LEAST_STEPS, MAX_PERIOD);
    size_t period = 1;
    while (period <= longest && !repeats_after(peers, period))
        period++;
    if (period > longest)
        return;
    /* What comes before the first step and after the last has little of a step's work. */
    double sum = 0;
    for (size_t place = 0; place < peers->n_places; place++)
        sum += MIN((double)peers->typical[place], 2 * peers->usual_work);
    const double least = sum / (double)peers->n_places * (double)period / 4;
    size_t first = 0;
    size_t end = peers->n_places;
    for (double skipped = 0; (skipped += (double)peers->typical[first]) < least;)
        first++;
    for (double skipped = 0; (skipped += (double)peers->typical[end - 1]) < least;)
        end--;
    peers->period = period;
    peers->n_steps = (MAX(end, first + 1) - first + period - 1) / period;
}

static double measure_steps(const MgPeers *peers, const size_t *members, size_t count,
                            size_t first_place, size_t n_steps)
{
    double sum = 0;
    const size_t end = MIN(first_place + n_steps * peers->period, peers->n_places);
    for (size_t place = first_place; place < end; place++) {
        sum += count == 0 ? (double)peers->typical[place] : 0;
        for (size_t i = 0; i < count; i++)
            sum += (double)mg_peers_get_bursts(peers, members[i])[place].work / (double)count;
    }
    return sum / (double)n_steps;
}

MgGrowth mg_peers_find_growth(const MgPeers *peers, const size_t *members, size_t count)
{
    g_return_val_if_fail(peers != NULL, (MgGrowth){0});
    const size_t n_steps = peers->n_steps / N_GROWTH_PARTS;
    if (n_steps < 2)
        return (MgGrowth){0};
    size_t first_place = 0;
    while ((double)peers->typical[first_place] < peers->usual_work / 8)
        first_place++;
    double means[N_GROWTH_PARTS];
    for (size_t part = 0; part < N_GROWTH_PARTS; part++) {
        const size_t first_step = part * (peers->n_steps - n_steps) / (N_GROWTH_PARTS - 1);
        means[part] =
            measure_steps(peers, members, count, first_place + first_step * peers->period, n_steps);
    }
    const double growth = means[N_GROWTH_PARTS - 1] - means[0];
    bool is_steady = growth > LEAST_GROWTH * means[0];
    for (size_t part = 1; part < N_GROWTH_PARTS; part++)
        is_steady &= means[part] - means[part - 1] >= LEAST_SHARE_OF_GROWTH * growth;
    return is_steady ? (MgGrowth){n_steps, llround(means[0]), llround(means[N_GROWTH_PARTS - 1])}
                     : (MgGrowth){0};
}

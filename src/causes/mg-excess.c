/* A burst is in excess if it is far too long by itself, or lies in a run of bursts that are a
 * little too long. Such runs are found by cumulative sums, one from each side. */
#include "causes/mg-excess.h"

#include "base/mg-select.h"

#include <math.h>

/* These are in deviations of the noise, each with a floor as a share of the typical work. */
#define LONE_DEVIATIONS 6
#define LEAST_LONE_SHARE 0.25
#define ALLOWED_DEVIATIONS 1
#define LEAST_ALLOWED_SHARE 0.04
#define RUN_DEVIATIONS 8
#define LEAST_RUN_SHARE 0.25
/* An actor stands out if it does this much more than is typical, or more where all differ. */
#define LEAST_RATIO 0.07
#define SPREADS_TO_STAND_OUT 4
#define MOST_RATIO_NEEDED 0.25
/* Its ends are left out while they have this share of its mean density, up to this share of it. */
#define FAINT_DENSITY 0.25
#define TRIMMED_SHARE 0.2
#define LEAST_SHARED 0.4

typedef struct {
    const MgPeers *peers;
    const MgBurst *bursts;
    size_t first; /* the places in the range */
    size_t end;
} MgBurstRow;

static double get_excess(const MgBurstRow *row, size_t place)
{
    return (double)(row->bursts[place].work - row->peers->typical[place]);
}

static double get_allowance(const MgPeers *peers, size_t place)
{
    return CLAMP(ALLOWED_DEVIATIONS * peers->noise, LEAST_ALLOWED_SHARE, MOST_RATIO_NEEDED) *
           (double)peers->typical[place];
}

/* No single burst makes a run, however long it is. */
static double get_evidence(const MgBurstRow *row, size_t place, double enough)
{
    return CLAMP(get_excess(row, place) - get_allowance(row->peers, place), -enough / 3,
                 enough / 3);
}

static void pick_places(MgExcess *excess, const MgBurstRow *row)
{
    const MgPeers *peers = row->peers;
    const double enough = MAX(RUN_DEVIATIONS * peers->noise, LEAST_RUN_SHARE) * peers->usual_work;
    const double lone_share = MAX(LONE_DEVIATIONS * peers->noise, LEAST_LONE_SHARE);
    g_autofree double *ahead = g_new(double, row->end - row->first + 1);
    ahead[row->end - row->first] = 0;
    for (size_t place = row->end; place-- > row->first;) {
        const double sum = ahead[place + 1 - row->first] + get_evidence(row, place, enough);
        ahead[place - row->first] = CLAMP(sum, 0, enough);
    }
    double behind = 0;
    for (size_t place = row->first; place < row->end; place++) {
        const double so_far = behind + get_evidence(row, place, enough);
        const double to_come = ahead[place + 1 - row->first];
        const bool is_in_run =
            so_far > 0 && ahead[place - row->first] > 0 && so_far + to_come >= enough;
        const bool is_lone = get_excess(row, place) >
                             lone_share * MAX((double)peers->typical[place], peers->usual_work / 4);
        if (is_in_run || is_lone)
            mg_vector_push(&excess->places, place);
        behind = CLAMP(so_far, 0, enough);
    }
}

/* How many places to drop from one end: those before the excess becomes as dense as `least`. */
static size_t count_faint(const MgExcess *excess, const MgBurstRow *row, bool is_from_end,
                          double least, double spare)
{
    const size_t count = excess->places.length;
    const uint32_t *places = excess->places.items;
    size_t best = 0;
    double most_saved = 0;
    double dropped = 0;
    for (size_t i = 1; i < count; i++) {
        dropped += get_excess(row, places[is_from_end ? count - i : i - 1]);
        if (dropped > spare)
            break;
        const uint32_t distance =
            is_from_end ? places[count - 1] - places[count - 1 - i] : places[i] - places[0];
        if (least * distance - dropped > most_saved) {
            most_saved = least * distance - dropped;
            best = i;
        }
    }
    return best;
}

/* Chance adds a few bursts far from a fault, which would stretch its interval. */
static void trim_places(MgExcess *excess, const MgBurstRow *row)
{
    double sum = 0;
    for (size_t i = 0; i < excess->places.length; i++)
        sum += get_excess(row, excess->places.items[i]);
    double spare = TRIMMED_SHARE * sum;
    for (int round = 0; round < 4 && excess->places.length > 1; round++) {
        const bool is_from_end = round % 2 == 0;
        const double density =
            sum / (mg_vector_last(&excess->places) - excess->places.items[0] + 1);
        const size_t count = count_faint(excess, row, is_from_end, FAINT_DENSITY * density, spare);
        for (size_t i = 0; i < count; i++)
            spare -= get_excess(
                row, excess->places.items[is_from_end ? excess->places.length - 1 - i : i]);
        if (is_from_end)
            excess->places.length -= count;
        else
            mg_vector_drop_first(&excess->places, count);
    }
}

/* An actor that does the same work as its peers in another order has an excess at one place and a
 * lack at the next. A real excess shows in its total, or in bursts that are long for the actor too.
 */
static bool is_real(const MgExcess *excess, const MgBurstRow *row)
{
    double net = 0;
    for (size_t place = row->first; place < row->end; place++)
        net += get_excess(row, place);
    if (net >= (double)excess->time / 2)
        return true;
    const size_t count = row->peers->n_places;
    g_autofree MgTime *works = g_new(MgTime, count);
    for (size_t place = 0; place < count; place++)
        works[place] = row->bursts[place].work;
    const double usual = (double)mg_select_quantile(works, count, 90);
    double beyond = 0;
    for (size_t i = 0; i < excess->places.length; i++)
        beyond += MAX((double)row->bursts[excess->places.items[i]].work - 2 * usual, 0);
    return beyond >= (double)excess->time / 4;
}

static void mark_bins(MgExcess *excess, const MgGraph *graph, MgInterval range)
{
    const double bins_per_ns = (MG_EXCESS_BINS - 1) / (double)MAX(range.to - range.from, 1);
    for (size_t i = 0; i < excess->places.length; i++) {
        MgInterval span =
            mg_peers_get_span(graph, excess->peers, excess->member, excess->places.items[i]);
        span = (MgInterval){mg_interval_clamp(range, span.from), mg_interval_clamp(range, span.to)};
        excess->span = (MgInterval){i == 0 ? span.from : excess->span.from, span.to};
        const size_t last = (size_t)((double)(span.to - range.from) * bins_per_ns);
        for (size_t bin = (size_t)((double)(span.from - range.from) * bins_per_ns); bin <= last;
             bin++)
            excess->bins[bin / 64] |= UINT64_C(1) << bin % 64;
    }
}

static MgBurstRow find_row(const MgGraph *graph, const MgPeers *peers, size_t member,
                           MgInterval range)
{
    MgBurstRow row = {peers, mg_peers_get_bursts(peers, member), 0, peers->n_places};
    while (row.first < row.end && range.from > 0 &&
           mg_peers_get_span(graph, peers, member, row.first).to <= range.from)
        row.first++;
    while (row.end > row.first &&
           mg_peers_get_span(graph, peers, member, row.end - 1).from >= range.to)
        row.end--;
    return row;
}

bool mg_excess_find(MgExcess *excess, const MgGraph *graph, const MgPeers *peers, size_t member,
                    MgInterval range, MgTime least)
{
    g_return_val_if_fail(excess != NULL && graph != NULL && peers != NULL, false);
    *excess = (MgExcess){peers, member, .is_singular = peers->is_singular[member]};
    const MgBurstRow row = find_row(graph, peers, member, range);
    if (excess->is_singular) {
        for (size_t place = row.first; place < row.end; place++)
            mg_vector_push(&excess->places, place);
    } else {
        pick_places(excess, &row);
        trim_places(excess, &row);
    }
    for (size_t i = 0; i < excess->places.length; i++) {
        const uint32_t place = excess->places.items[i];
        const MgTime typical = excess->is_singular ? 0 : peers->typical[place];
        excess->time += row.bursts[place].work - typical;
        excess->typical += typical;
    }
    const double ratio =
        CLAMP(SPREADS_TO_STAND_OUT * peers->spread, LEAST_RATIO, MOST_RATIO_NEEDED);
    if (excess->time < MAX(least, 1) || (double)excess->time < ratio * (double)excess->typical ||
        (!excess->is_singular && !is_real(excess, &row))) {
        mg_excess_clear(excess);
        return false;
    }
    mark_bins(excess, graph, range);
    return true;
}

void mg_excess_clear(MgExcess *excess)
{
    g_clear_pointer(&excess->places.items, g_free);
}

static int count_shared_bins(const MgExcess *a, const MgExcess *b)
{
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(a->bins); i++)
        count += __builtin_popcountll(a->bins[i] & b->bins[i]);
    return count;
}

bool mg_excess_coincides(const MgExcess *a, const MgExcess *b)
{
    const int shared = count_shared_bins(a, b);
    return shared >= LEAST_SHARED * (count_shared_bins(a, a) + count_shared_bins(b, b) - shared);
}

bool mg_excess_overlaps(const MgExcess *a, const MgExcess *b)
{
    return count_shared_bins(a, b) >=
           LEAST_SHARED * MIN(count_shared_bins(a, a), count_shared_bins(b, b));
}

void mg_excess_remove(const MgExcess *excess, const MgGraph *graph, MgInterval range, int sign,
                      MgTime *savings)
{
    const MgBurst *bursts = mg_peers_get_bursts(excess->peers, excess->member);
    for (size_t i = 0; i < excess->places.length; i++) {
        const uint32_t place = excess->places.items[i];
        const MgTime saving =
            bursts[place].work - (excess->is_singular ? 0 : excess->peers->typical[place]);
        if (saving > 0)
            mg_peers_shorten(graph, excess->peers, excess->member, place, saving, sign, range,
                             savings);
    }
}

size_t mg_excess_count_repeats(const MgExcess *excess)
{
    const MgPeers *peers = excess->peers;
    const MgBurstRow row = {peers, mg_peers_get_bursts(peers, excess->member)};
    const double faint = (double)excess->time / (double)excess->places.length / 10;
    size_t count = 0;
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < excess->places.length; i++) {
        const size_t place = excess->places.items[i];
        const bool goes_on = peers->period > 0 ? last != SIZE_MAX && place - last < peers->period
                                               : i > 0 && excess->places.items[i - 1] + 1 == place;
        if (goes_on || (peers->period > 0 && get_excess(&row, place) < faint))
            continue;
        count++;
        last = place;
    }
    return peers->period > 0 ? MIN(count, peers->n_steps) : count;
}

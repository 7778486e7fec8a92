#include "trace/mg-stripe.h"

#include <float.h>

#define FIRST_FAN 16
#define FAN 4
#define MAX_TIERS 16
/* A kind is rare when the stripe's usual kind has 2⁷ times as many records. */
#define RARE_BITS 7
/* A state is long when it is this many doublings above 99 in 100 of its kind. */
#define LONG_BITS 2

typedef struct {
    MgKindId kind;
    uint32_t count;
    uint32_t by_length[65]; /* by the number of bits in the duration */
    uint8_t rarity;
    uint8_t usual_bits;
} KindCensus;

struct MgStripeScratch {
    uint32_t *place_of_kind; /* never reset: a place counts if the census there is of that kind */
    MG_VECTOR(KindCensus) censuses;
};

MgStripeScratch *mg_stripe_scratch_new(const MgTrace *trace)
{
    MgStripeScratch *scratch = g_new0(MgStripeScratch, 1);
    scratch->place_of_kind = g_new0(uint32_t, mg_strings_count(&trace->kinds) + 1);
    mg_vector_reserve(&scratch->censuses, 1);
    return scratch;
}

void mg_stripe_scratch_free(MgStripeScratch *scratch)
{
    g_free(scratch->place_of_kind);
    g_free(scratch->censuses.items);
    g_free(scratch);
}

static inline int count_bits(uint64_t number)
{
    return number > 0 ? 64 - __builtin_clzll(number) : 0;
}

static inline KindCensus *get_census(MgStripeScratch *scratch, MgKindId kind)
{
    uint32_t *place = &scratch->place_of_kind[kind];
    if (*place >= scratch->censuses.length || scratch->censuses.items[*place].kind != kind) {
        *place = (uint32_t)scratch->censuses.length;
        mg_vector_push(&scratch->censuses, (KindCensus){kind});
    }
    return &scratch->censuses.items[*place];
}

static void find_oddities(MgStripe *stripe, MgStripeScratch *scratch)
{
    const MgRecords *records = stripe->records;
    scratch->censuses.length = 0;
    for (uint32_t i = 0; i < stripe->count; i++) {
        const MgRow row = mg_stripe_get_row(stripe, i);
        KindCensus *census = get_census(scratch, records->kind[row]);
        census->count++;
        census->by_length[count_bits((uint64_t)(records->end[row] - records->start[row]))]++;
    }

    KindCensus *const end = scratch->censuses.items + scratch->censuses.length;
    double usual_count = 0; /* of the kind of a record drawn at random */
    for (const KindCensus *census = scratch->censuses.items; census < end; census++)
        usual_count += (double)census->count * census->count / stripe->count;
    for (KindCensus *census = scratch->censuses.items; census < end; census++) {
        census->rarity =
            (uint8_t)MAX(count_bits((uint64_t)usual_count / census->count) - RARE_BITS, 0);
        for (uint32_t seen = census->by_length[0]; seen < census->count - census->count / 100;)
            seen += census->by_length[++census->usual_bits];
    }

    for (uint32_t i = 0; i < stripe->count; i++) {
        const MgRow row = mg_stripe_get_row(stripe, i);
        const KindCensus *census = get_census(scratch, records->kind[row]);
        const int excess = count_bits((uint64_t)(records->end[row] - records->start[row])) -
                           census->usual_bits - LONG_BITS + 1;
        stripe->oddities[i] = (uint8_t)MAX(census->rarity, excess);
    }
}

static inline MgSummary summarise_record(const MgStripe *stripe, uint32_t position)
{
    const MgRecords *records = stripe->records;
    const MgRow row = mg_stripe_get_row(stripe, position);
    const float length = (float)MAX(records->end[row] - records->start[row], 1);
    MgSummary summary = {records->start[row],
                         records->end[row],
                         {records->kind[row], MG_NONE},
                         {length, 0},
                         length,
                         position,
                         stripe->oddities != NULL ? stripe->oddities[position] : 0,
                         true};
    if (records->value != NULL)
        summary.amounts[0] = summary.amounts[1] =
            (float)CLAMP(records->value[row], -FLT_MAX, FLT_MAX);
    return summary;
}

static void keep_main_kinds(MgSummary *sum, const MgSummary *parts, uint32_t count)
{
    MgKindId kinds[2 * FIRST_FAN];
    float amounts[2 * FIRST_FAN];
    uint32_t n_kinds = 0;
    for (const MgSummary *part = parts; part < parts + count; part++) {
        for (int i = 0; i < 2 && part->kinds[i] != MG_NONE; i++) {
            uint32_t at = 0;
            while (at < n_kinds && kinds[at] != part->kinds[i])
                at++;
            amounts[at] = part->amounts[i] + (at < n_kinds ? amounts[at] : 0);
            kinds[at] = part->kinds[i];
            n_kinds += at == n_kinds;
        }
    }
    sum->kinds[0] = sum->kinds[1] = MG_NONE;
    sum->amounts[0] = sum->amounts[1] = 0;
    for (uint32_t at = 0; at < n_kinds; at++) {
        if (amounts[at] <= sum->amounts[1])
            continue;
        const int rank = amounts[at] > sum->amounts[0] ? 0 : 1;
        sum->kinds[1] = sum->kinds[0];
        sum->amounts[1] = sum->amounts[0];
        sum->kinds[rank] = kinds[at];
        sum->amounts[rank] = amounts[at];
    }
}

static MgSummary add_up(const MgStripe *stripe, const MgSummary *parts, uint32_t count)
{
    MgSummary sum = parts[0];
    sum.is_single = false;
    for (const MgSummary *part = parts + 1; part < parts + count; part++) {
        sum.end = MAX(sum.end, part->end);
        sum.total += part->total;
        sum.oddest = part->oddity > sum.oddity ? part->oddest : sum.oddest;
        sum.oddity = MAX(sum.oddity, part->oddity);
        sum.amounts[0] = MIN(sum.amounts[0], part->amounts[0]);
        sum.amounts[1] = MAX(sum.amounts[1], part->amounts[1]);
    }
    if (stripe->records->value == NULL)
        keep_main_kinds(&sum, parts, count);
    return sum;
}

/* Fills `starts` with where each tier begins, and one more. Returns the number of tiers. */
static int plan_tiers(uint32_t n_records, uint32_t *starts)
{
    int n_tiers = 0;
    starts[0] = 0;
    for (uint32_t count = (n_records - 1) / FIRST_FAN + 1;; count = (count - 1) / FAN + 1) {
        starts[n_tiers + 1] = starts[n_tiers] + count;
        n_tiers++;
        if (count == 1)
            return n_tiers;
    }
}

uint32_t mg_stripe_count_summaries(uint32_t n_records)
{
    uint32_t starts[MAX_TIERS + 1];
    return n_records > FIRST_FAN ? starts[plan_tiers(n_records, starts)] : 0;
}

void mg_stripe_summarise(MgStripe *stripe, MgStripeScratch *scratch)
{
    if (stripe->summaries == NULL)
        return;
    if (stripe->oddities != NULL)
        find_oddities(stripe, scratch);
    uint32_t starts[MAX_TIERS + 1];
    const int n_tiers = plan_tiers(stripe->count, starts);
    MgSummary *next = stripe->summaries;
    for (uint32_t first = 0; first < stripe->count; first += FIRST_FAN) {
        MgSummary records[FIRST_FAN] = {0};
        uint32_t count = 0;
        do
            records[count] = summarise_record(stripe, first + count);
        while (++count < FIRST_FAN && first + count < stripe->count);
        *next++ = add_up(stripe, records, count);
    }
    for (int tier = 0; tier + 1 < n_tiers; tier++) {
        for (uint32_t first = starts[tier]; first < starts[tier + 1]; first += FAN)
            *next++ = add_up(stripe, stripe->summaries + first, MIN(FAN, starts[tier + 1] - first));
    }
}

uint32_t mg_stripe_find(const MgStripe *stripe, MgTime time)
{
    uint32_t low = 0;
    for (uint32_t high = stripe->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (stripe->records->end[mg_stripe_get_row(stripe, middle)] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t mg_stripe_locate(const MgStripe *stripe, MgRow row)
{
    uint32_t position = mg_stripe_find(stripe, stripe->records->end[row]);
    while (position + 1 < stripe->count && mg_stripe_get_row(stripe, position) < row)
        position++;
    return position;
}

typedef struct {
    const MgStripe *stripe;
    MgTime from;
    MgTime to;
    MgTime grain;
    MgSummaryFunc visit;
    void *data;
    uint32_t starts[MAX_TIERS + 1];
} StripeWalk;

static void walk_records(const StripeWalk *walk, uint32_t first)
{
    for (uint32_t position = first; position < walk->stripe->count && position - first < FIRST_FAN;
         position++) {
        const MgSummary summary = summarise_record(walk->stripe, position);
        if (summary.end >= walk->from && summary.start <= walk->to)
            walk->visit(&summary, walk->data);
    }
}

static void walk_summary(const StripeWalk *walk, int tier, uint32_t index)
{
    const MgSummary *summary = &walk->stripe->summaries[walk->starts[tier] + index];
    if (summary->end < walk->from || summary->start > walk->to)
        return;
    if (summary->end - summary->start <= walk->grain) {
        walk->visit(summary, walk->data);
    } else if (tier == 0) {
        walk_records(walk, index * FIRST_FAN);
    } else {
        const uint32_t n_below = walk->starts[tier] - walk->starts[tier - 1];
        for (uint32_t child = index * FAN; child < MIN((index + 1) * FAN, n_below); child++)
            walk_summary(walk, tier - 1, child);
    }
}

void mg_stripe_walk(const MgStripe *stripe, MgTime from, MgTime to, MgTime grain,
                    MgSummaryFunc visit, void *data)
{
    StripeWalk walk = {stripe, from, to, grain, visit, data};
    if (stripe->summaries == NULL)
        walk_records(&walk, 0);
    else
        walk_summary(&walk, plan_tiers(stripe->count, walk.starts) - 1, 0);
}

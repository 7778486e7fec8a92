/* The candidates are the runs that enough sequences hold, found by sorting positions call by call.
 * Patterns are then picked greedily, each for the calls that it covers and no earlier one does. A
 * run that repeats itself is no candidate, so that a loop shows as its body and a count; nor is one
 * that chance would make as often. */
#include "requests/mg-mining.h"

#include <math.h>
#include <stdlib.h>

/* Mining looks at about this many calls, from sequences spread over the trace. */
#define SAMPLE_CALLS 60000
#define MAX_CALLS_OF_ONE 5000
#define MIN_SUPPORT_SHARE 0.05
/* What naming a pattern costs, in calls. It favours one long pattern over two short ones. */
#define NAME_COST 0.5
#define MIN_LIFT 1.5
#define MIN_DEVIATIONS 4
#define END MG_NONE

/* Equal sequences are in the text once, with a weight. */
typedef struct {
    uint32_t weight;
    uint32_t stamp;
} Form;

typedef struct {
    uint32_t first; /* its range in `positions` */
    uint32_t end;
    uint32_t length;
    double chance; /* how often it would occur if calls were independent */
    double gain;   /* at most */
} Candidate;

typedef struct {
    MG_VECTOR(MgStringId) text; /* each thread of a sequence is followed by END */
    MG_VECTOR(uint32_t) form_at;
    MG_VECTOR(Form) forms;
    uint32_t stamp;
    double *shares; /* by name */
    double n_calls;
    double min_support;
    uint32_t *positions;
    uint32_t *found;
    bool *is_covered;
    MG_VECTOR(Candidate) candidates;
} Miner;

static void take_sample(Miner *miner, const MgSequences *sequences)
{
    size_t n_calls = 0;
    for (size_t i = 0; i < sequences->list.length; i++)
        n_calls += MIN(sequences->list.items[i].end_call - sequences->list.items[i].first_call,
                       MAX_CALLS_OF_ONE);
    /* By a hash, as a fixed stride could fall in step with the load. */
    const size_t thinning = n_calls / SAMPLE_CALLS + 1;
    g_auto(MgStrings) seen = {0};
    double n_taken = 0;
    for (size_t i = 0; i < sequences->list.length; i++) {
        const MgSequence *sequence = &sequences->list.items[i];
        const MgStringId *calls = sequences->calls.items + sequence->first_call;
        const size_t length = MIN(sequence->end_call - sequence->first_call, MAX_CALLS_OF_ONE);
        if (mg_hash_integer(i) / 7 % thinning != 0)
            continue;
        const MgStringId form =
            mg_strings_intern(&seen, (MgSpan){(const char *)calls, length * sizeof *calls});
        for (size_t at = 0; at <= length && form == miner->forms.length; at++) {
            if (at == length || sequences->breaks.items[sequence->first_call + at])
                mg_vector_push(&miner->text, END);
            if (at < length)
                mg_vector_push(&miner->text, calls[at]);
            mg_vector_cover(&miner->form_at, miner->text.length - 1, form);
        }
        mg_vector_cover(&miner->forms, form, (Form){0});
        miner->forms.items[form].weight++;
        for (size_t at = 0; at < length; at++)
            miner->shares[calls[at]]++;
        miner->n_calls += (double)length;
        n_taken++;
    }
    for (uint32_t name = 0; name < mg_strings_count(&sequences->names); name++)
        miner->shares[name] /= MAX(miner->n_calls, 1);
    miner->min_support = MAX(MIN(n_taken, 2), MIN_SUPPORT_SHARE * n_taken);
}

/* Counts the occurrences, and yields whether they are frequent and no accident. */
static bool is_frequent(Miner *miner, const uint32_t *positions, size_t count, double *occurrences)
{
    double support = 0;
    *occurrences = 0;
    miner->stamp++;
    for (size_t i = 0; i < count; i++) {
        Form *form = &miner->forms.items[miner->form_at.items[positions[i]]];
        support += form->stamp != miner->stamp ? form->weight : 0;
        form->stamp = miner->stamp;
        *occurrences += form->weight;
    }
    return support >= miner->min_support && *occurrences >= 2;
}

/* Where one call is most of all calls, nothing could beat chance; so to cover half of them is
 * enough.
 */
static bool beats_chance(const Miner *miner, const Candidate *run, double occurrences)
{
    return occurrences >= MIN_LIFT * run->chance + MIN_DEVIATIONS * sqrt(run->chance) + 1 ||
           2 * occurrences * run->length > miner->n_calls;
}

/* Whether it ends in a run of two calls or more, twice over. */
static bool ends_in_repeat(const MgStringId *calls, uint32_t length)
{
    for (size_t period = 2; 2 * period <= length; period++) {
        if (memcmp(calls + length - 2 * period, calls + length - period, period * sizeof *calls) ==
            0)
            return true;
    }
    return false;
}

static int compare_calls(const void *first, const void *second, void *text)
{
    const MgStringId a = ((const MgStringId *)text)[*(const uint32_t *)first];
    const MgStringId b = ((const MgStringId *)text)[*(const uint32_t *)second];
    return (a > b) - (a < b);
}

/* The positions of `run` agree on its calls. */
static void extend(Miner *miner, Candidate run)
{
    MgStringId *next = miner->text.items + run.length;
    uint32_t *positions = miner->positions;
    uint32_t n_alike = 1;
    while (run.first + n_alike < run.end &&
           next[positions[run.first + n_alike]] == next[positions[run.first]])
        n_alike++;
    if (run.first + n_alike < run.end)
        qsort_r(positions + run.first, run.end - run.first, sizeof *positions, compare_calls, next);
    for (uint32_t first = run.first, end = first; first < run.end; first = end) {
        const MgStringId call = next[positions[first]];
        while (end < run.end && next[positions[end]] == call)
            end++;
        double occurrences = 0;
        if (call == END || !is_frequent(miner, positions + first, end - first, &occurrences) ||
            ends_in_repeat(miner->text.items + positions[first], run.length + 1))
            continue;
        const Candidate longer = {first, end, run.length + 1, run.chance * miner->shares[call],
                                  occurrences * (run.length + 1 - NAME_COST)};
        if (longer.length >= 2 && beats_chance(miner, &longer, occurrences))
            mg_vector_push(&miner->candidates, longer);
        if (longer.length < MG_MAX_PATTERN_LENGTH)
            extend(miner, longer);
    }
}

static int compare_positions(const void *first, const void *second)
{
    return *(const uint32_t *)first < *(const uint32_t *)second ? -1 : 1;
}

/* Leaves its free occurrences in `found`, none overlapping, and corrects its gain. */
static size_t find_free(Miner *miner, Candidate *candidate)
{
    size_t count = 0;
    for (uint32_t i = candidate->first; i < candidate->end; i++) {
        const uint32_t position = miner->found[count] = miner->positions[i];
        count += memchr(miner->is_covered + position, true, candidate->length) == NULL;
    }
    qsort(miner->found, count, sizeof *miner->found, compare_positions);
    size_t n_kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (n_kept == 0 || miner->found[i] >= miner->found[n_kept - 1] + candidate->length)
            miner->found[n_kept++] = miner->found[i];
    }
    double occurrences = 0;
    candidate->gain = is_frequent(miner, miner->found, n_kept, &occurrences) &&
                              beats_chance(miner, candidate, occurrences)
                          ? occurrences * (candidate->length - NAME_COST)
                          : 0;
    return n_kept;
}

static bool ranks_before(const Candidate *a, const Candidate *b)
{
    return a->gain != b->gain ? a->gain > b->gain : a->first < b->first;
}

static void sink(Miner *miner, size_t at)
{
    Candidate *heap = miner->candidates.items;
    for (size_t child = 2 * at + 1; child < miner->candidates.length; child = 2 * at + 1) {
        child +=
            child + 1 < miner->candidates.length && ranks_before(&heap[child + 1], &heap[child]);
        if (!ranks_before(&heap[child], &heap[at]))
            return;
        const Candidate moved = heap[at];
        heap[at] = heap[child];
        heap[child] = moved;
        at = child;
    }
}

/* Gains only fall, so the best is one whose gain holds when it is counted again. */
static uint32_t pick_patterns(Miner *miner, MgCallPattern *patterns)
{
    uint32_t n_patterns = 0;
    Candidate *best = miner->candidates.items;
    for (size_t at = miner->candidates.length / 2; at-- > 0;)
        sink(miner, at);
    while (miner->candidates.length > 0 && best->gain > 0 && n_patterns < MG_MAX_CALL_PATTERNS) {
        const double promised = best->gain;
        const size_t count = find_free(miner, best);
        if (best->gain >= promised) {
            MgCallPattern *pattern = &patterns[n_patterns++];
            *pattern = (MgCallPattern){best->length};
            memcpy(pattern->calls, miner->text.items + miner->positions[best->first],
                   best->length * sizeof(MgStringId));
            for (size_t i = 0; i < count; i++)
                memset(miner->is_covered + miner->found[i], true, best->length);
            best->gain = 0;
        }
        sink(miner, 0);
    }
    return n_patterns;
}

uint32_t mg_mine_patterns(const MgSequences *sequences,
                          MgCallPattern patterns[MG_MAX_CALL_PATTERNS])
{
    g_autofree double *shares = g_new0(double, mg_strings_count(&sequences->names) + 1);
    Miner miner = {.shares = shares};
    take_sample(&miner, sequences);
    const uint32_t length = (uint32_t)miner.text.length;
    g_autofree uint32_t *positions = miner.positions = g_new0(uint32_t, length + 1);
    g_autofree uint32_t *found = miner.found = g_new0(uint32_t, length + 1);
    g_autofree bool *is_covered = miner.is_covered = g_new0(bool, length + 1);
    for (uint32_t at = 0; at < length; at++)
        positions[at] = at;
    if (length > 0)
        extend(&miner, (Candidate){0, length, 0, miner.n_calls});
    const uint32_t n_patterns = pick_patterns(&miner, patterns);
    g_free(miner.text.items);
    g_free(miner.form_at.items);
    g_free(miner.forms.items);
    g_free(miner.candidates.items);
    return n_patterns;
}

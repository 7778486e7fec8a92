/* What each request did: its calls by program and name, and the time on its path by program,
 * spending and call; and the sums of both. */
#include "requests/mg-stages.h"

#include "base/mg-select.h"

#include <stdlib.h>

/* In a normal distribution, the distance from the median to this quantile is 0.84 deviations. It
 * stays put while up to a fifth of a cluster is anomalous. */
#define UPPER_QUANTILE 0.8
#define DEVIATIONS_TO_UPPER 0.84

typedef struct {
    MgRequests *requests;
    MG_VECTOR(size_t) places; /* by feature: of its latest amount */
    size_t first_amount;
} Measurer;

static uint64_t make_key(MgFeature feature)
{
    return mg_pair_key((feature.program + 1) << 3 | feature.sort, feature.call);
}

uint32_t mg_requests_find_feature(const MgRequests *requests, MgFeature feature)
{
    return mg_int_map_get(&requests->feature_ids, make_key(feature));
}

uint32_t mg_request_find_part(const MgRequests *requests, const MgRequest *request,
                              const MgFeature *feature)
{
    uint32_t best = MG_NONE;
    for (uint32_t at = request->first_part; at < request->end_part; at++) {
        const MgPartKind *kind = mg_requests_get_part_kind(requests, at);
        if (kind->program == feature->program && kind->name == feature->call &&
            (best == MG_NONE ||
             requests->parts.items[at].on_path > requests->parts.items[best].on_path))
            best = at;
    }
    return best;
}

static void add(Measurer *measurer, MgFeature feature, double value)
{
    MgRequests *requests = measurer->requests;
    uint32_t id = mg_requests_find_feature(requests, feature);
    if (id == MG_NONE) {
        id = (uint32_t)requests->features.length;
        mg_int_map_set(&requests->feature_ids, make_key(feature), id);
        mg_vector_push(&requests->features, feature);
        mg_vector_push(&measurer->places, SIZE_MAX);
    }
    size_t *place = &measurer->places.items[id];
    if (*place == SIZE_MAX || *place < measurer->first_amount) {
        *place = requests->amounts.length;
        mg_vector_push(&requests->amounts, (MgFeatureAmount){id});
    }
    requests->amounts.items[*place].value += value;
}

static void count_calls(Measurer *measurer, MgRequest *request, const MgSlice *slice)
{
    const MgRequests *requests = measurer->requests;
    const MgStringId program = mg_requests_get_caller(requests, slice->caller)->program;
    uint32_t n_deliberate = 0;
    for (MgCallId call = slice->first_call; call < slice->end_call; call++) {
        const MgStringId name = requests->calls->list.items[call].name;
        const uint8_t flags = requests->call_flags[call];
        request->n_calls++;
        request->calls_by_class[flags & MG_CALL_ON_SOCKET ? MG_CLASS_NETWORK
                                                          : requests->calls->classes[name]]++;
        if ((flags & MG_CALL_BY_CHANCE) == 0 && !mg_requests_have_parts(requests)) {
            add(measurer, (MgFeature){MG_FEATURE_CALLS, program, name}, 1);
            n_deliberate++;
        }
    }
    if (!mg_requests_have_parts(requests))
        add(measurer, (MgFeature){MG_FEATURE_CALLS, program, MG_NONE}, n_deliberate);
}

static void count_time(Measurer *measurer, const MgRequest *request)
{
    const MgRequests *requests = measurer->requests;
    const MgStretch *end = requests->stretches.items + request->end_stretch;
    MgTime sums[MG_N_SPENDINGS] = {0};
    for (const MgStretch *stretch = requests->stretches.items + request->first_stretch;
         stretch < end; stretch++) {
        const MgStringId program = mg_requests_get_caller(requests, stretch->caller)->program;
        sums[stretch->spending] += stretch->end - stretch->start;
        if (stretch->call != MG_NONE && stretch->spending != MG_SPENT_RUNNABLE)
            add(measurer,
                (MgFeature){(MgFeatureSort)stretch->spending, program,
                            requests->calls->list.items[stretch->call].name},
                (double)(stretch->end - stretch->start));
        if (stretch + 1 < end && stretch[1].caller == stretch->caller)
            continue;
        for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++) {
            const double sum = (double)sums[spending];
            sums[spending] = 0;
            if (sum == 0 || spending == MG_SPENT_RUNNABLE)
                continue;
            add(measurer, (MgFeature){(MgFeatureSort)spending, program, MG_NONE}, sum);
            add(measurer, (MgFeature){MG_FEATURE_OWN_TIME, program, MG_NONE}, sum);
        }
    }
    const MgTime runnable = request->spent[MG_SPENT_RUNNABLE];
    add(measurer, (MgFeature){(MgFeatureSort)MG_SPENT_RUNNABLE, MG_NONE, MG_NONE},
        (double)runnable);
    add(measurer, (MgFeature){MG_FEATURE_OWN_TIME, MG_NONE, MG_NONE},
        (double)(request->latency - runnable));
}

/* Where there are parts, they stand for the calls. */
static void count_parts(Measurer *measurer, const MgRequest *request)
{
    const MgRequests *requests = measurer->requests;
    for (uint32_t at = request->first_part; at < request->end_part; at++) {
        const MgRequestPart *part = &requests->parts.items[at];
        const MgPartKind *kind = mg_requests_get_part_kind(requests, at);
        if (part->is_detached)
            continue;
        add(measurer, (MgFeature){MG_FEATURE_CALLS, kind->program, kind->name}, 1);
        add(measurer, (MgFeature){MG_FEATURE_OWN_TIME, kind->program, kind->name},
            (double)(part->end - part->start));
    }
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        const MgPartKind *kind = mg_requests_get_part_kind(requests, stretch->part);
        const MgFeatureSort sort = (MgFeatureSort)stretch->spending;
        const bool is_queued = stretch->spending == MG_SPENT_QUEUED;
        add(measurer, (MgFeature){sort, is_queued ? MG_NONE : kind->program, MG_NONE},
            (double)(stretch->end - stretch->start));
        if (!is_queued)
            add(measurer, (MgFeature){sort, kind->program, kind->name},
                (double)(stretch->end - stretch->start));
    }
    add(measurer, (MgFeature){MG_FEATURE_OWN_TIME, MG_NONE, MG_NONE},
        (double)(request->latency - request->spent[MG_SPENT_QUEUED]));
}

static int compare_amounts(const void *first, const void *second)
{
    const MgFeatureAmount *a = first;
    const MgFeatureAmount *b = second;
    return (a->feature > b->feature) - (a->feature < b->feature);
}

void mg_requests_measure(MgRequests *requests)
{
    Measurer measurer = {requests};
    requests->first_amounts = g_new0(size_t, requests->list.length + 1);
    mg_vector_reserve(&measurer.places, 1);
    for (size_t i = 0; i < requests->list.length; i++) {
        MgRequest *request = &requests->list.items[i];
        for (MgSliceId slice = request->first_slice; slice < request->end_slice; slice++)
            count_calls(&measurer, request, &requests->slices.items[slice]);
        (mg_requests_have_parts(requests) ? count_parts : count_time)(&measurer, request);
        qsort(requests->amounts.items + measurer.first_amount,
              requests->amounts.length - measurer.first_amount, sizeof(MgFeatureAmount),
              compare_amounts);
        measurer.first_amount = requests->first_amounts[i + 1] = requests->amounts.length;
    }
    g_free(measurer.places.items);
}

double mg_request_get_amount(const MgRequests *requests, MgRequestId request, uint32_t feature)
{
    const size_t first = requests->first_amounts[request];
    const MgFeatureAmount *found = bsearch(
        &(MgFeatureAmount){feature}, requests->amounts.items + first,
        requests->first_amounts[request + 1] - first, sizeof(MgFeatureAmount), compare_amounts);
    return found != NULL ? found->value : 0;
}

/* Of `count` values, of which those that are not among `values` are 0. */
static double find_quantile(MgTime *values, size_t n_values, size_t count, double share)
{
    const size_t rank = (size_t)(share * (double)(count - 1));
    return rank < count - n_values
               ? 0
               : (double)mg_select_rank(values, n_values, rank - (count - n_values));
}

MgNorm *mg_requests_dup_norms(const MgRequests *requests, const MgRequestId *members, size_t count)
{
    const size_t n_features = requests->features.length;
    const size_t *firsts = requests->first_amounts;
    MgNorm *norms = g_new0(MgNorm, n_features + 1);
    g_autofree size_t *ends = g_new0(size_t, n_features + 2);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = firsts[members[i]]; at < firsts[members[i] + 1]; at++)
            ends[requests->amounts.items[at].feature + 2]++;
    }
    for (size_t feature = 0; feature < n_features; feature++)
        ends[feature + 2] += ends[feature + 1];
    g_autofree MgTime *values = g_new0(MgTime, ends[n_features + 1] + 1);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = firsts[members[i]]; at < firsts[members[i] + 1]; at++) {
            const MgFeatureAmount amount = requests->amounts.items[at];
            values[ends[amount.feature + 1]++] = (MgTime)amount.value;
            norms[amount.feature].mean += amount.value / (double)count;
        }
    }
    for (size_t feature = 0; feature < n_features && count > 0; feature++) {
        MgTime *own = values + ends[feature];
        const size_t n_own = ends[feature + 1] - ends[feature];
        MgNorm *norm = &norms[feature];
        norm->presence = (double)n_own / (double)count;
        norm->median = find_quantile(own, n_own, count, 0.5);
        norm->spread =
            (find_quantile(own, n_own, count, UPPER_QUANTILE) - norm->median) / DEVIATIONS_TO_UPPER;
    }
    return norms;
}

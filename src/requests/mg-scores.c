/* A request's surprise in a feature is its excess over its cluster's median, in units of that
 * feature's spread plus a floor. Its score is log2(1 + the largest surprise). */
#include "requests/mg-stages.h"

#include <math.h>
#include <stdlib.h>

#define MIN_CLUSTER 5
/* The floors: below them, an excess does not matter however unusual it is. */
#define TIME_FLOOR_SHARE 0.05
#define TIME_FLOOR_NS 50e3
#define CALL_FLOOR_SHARE 0.05
#define CALL_FLOOR 3
#define ANOMALOUS 3
/* A request that only waited for a CPU, or in a queue, is a bystander. It approaches these
 * surprises and never reaches them, so that clear culprits come first. */
#define BYSTANDER_CEILING 4
#define QUEUED_CEILING 12
/* Extra calls explain an excess of time if, at this many times the usual time per call, they would
 * cover it. */
#define CALL_COST_LEEWAY 4

typedef struct {
    uint32_t feature;
    double excess;
    double surprise;
} Excess;

typedef struct {
    const MgRequests *requests;
    const MgNorm *norms;
    double own_time; /* these two are the cluster's medians */
    double n_calls;
} Yardstick;

static Yardstick make_yardstick(const MgRequests *requests, const MgCluster *cluster)
{
    Yardstick yardstick = {requests, cluster->norms};
    for (size_t i = 0; i < requests->features.length; i++) {
        const MgFeature *feature = &requests->features.items[i];
        if (feature->sort == MG_FEATURE_OWN_TIME && feature->program == MG_NONE)
            yardstick.own_time = cluster->norms[i].median;
        if (feature->sort == MG_FEATURE_CALLS && feature->call == MG_NONE)
            yardstick.n_calls += cluster->norms[i].median;
    }
    return yardstick;
}

/* The most surprising feature of one sort; or, of `program`, the call with the largest excess. Only
 * blocking is judged call by call too, since a common wait for a lock would hide a rare sleep. */
static Excess find_excess(const Yardstick *yardstick, MgRequestId id, MgFeatureSort sort,
                          MgStringId program)
{
    const MgRequests *requests = yardstick->requests;
    const double floor = sort == MG_FEATURE_CALLS
                             ? CALL_FLOOR + CALL_FLOOR_SHARE * yardstick->n_calls
                             : TIME_FLOOR_NS + TIME_FLOOR_SHARE * yardstick->own_time;
    Excess best = {MG_NONE};
    for (size_t at = requests->first_amounts[id]; at < requests->first_amounts[id + 1]; at++) {
        const MgFeatureAmount amount = requests->amounts.items[at];
        const MgFeature *feature = &requests->features.items[amount.feature];
        const bool is_wanted =
            program != MG_NONE
                ? feature->program == program && feature->call != MG_NONE
                : feature->call == MG_NONE || sort == (MgFeatureSort)MG_SPENT_BLOCKED;
        if (feature->sort != sort || !is_wanted)
            continue;
        const MgNorm *norm = &yardstick->norms[amount.feature];
        const double excess = amount.value - norm->median;
        const double surprise = excess / (program == MG_NONE ? norm->spread + floor : floor);
        if (surprise > best.surprise)
            best = (Excess){amount.feature, excess, surprise};
    }
    return best;
}

static MgCallerId find_waker(const MgRequests *requests, const MgRequest *request, MgStringId call)
{
    const MgStretch *longest = NULL;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        if (stretch->spending == MG_SPENT_BLOCKED &&
            (stretch->call != MG_NONE ? requests->calls->list.items[stretch->call].name
                                      : MG_NONE) == call &&
            (longest == NULL || stretch->end - stretch->start > longest->end - longest->start))
            longest = stretch;
    }
    return longest != NULL ? longest->waker : MG_NONE;
}

static void weigh_program(const Yardstick *yardstick, MgRequestId id, MgReason *reason)
{
    const MgRequests *requests = yardstick->requests;
    const MgSlice *entry = mg_request_find_entry(requests, &requests->list.items[id]);
    const MgSlice *first = &requests->slices.items[requests->list.items[id].first_slice];
    if (mg_requests_get_caller(requests, entry->caller)->program == reason->program ||
        mg_requests_get_caller(requests, first->caller)->program == reason->program)
        return;
    for (size_t at = requests->first_amounts[id]; at < requests->first_amounts[id + 1]; at++) {
        const MgFeatureAmount amount = requests->amounts.items[at];
        const MgFeature *feature = &requests->features.items[amount.feature];
        if (feature->sort == MG_FEATURE_OWN_TIME && feature->program == reason->program) {
            reason->in_program = (MgTime)amount.value;
            reason->usually_in_program = (MgTime)yardstick->norms[amount.feature].median;
        }
    }
}

static MgReason explain(const Yardstick *yardstick, MgRequestId id, MgCause cause, Excess excess)
{
    const MgRequests *requests = yardstick->requests;
    const MgFeature *sum = &requests->features.items[excess.feature];
    const Excess call = sum->program != MG_NONE && sum->call == MG_NONE
                            ? find_excess(yardstick, id, sum->sort, sum->program)
                            : (Excess){MG_NONE};
    /* A call is named if it has a fair part of the excess. */
    const Excess told = call.feature != MG_NONE && call.excess * 4 >= excess.excess ? call : excess;
    const double usual = yardstick->norms[told.feature].median;
    MgReason reason = {cause,
                       sum->program,
                       requests->features.items[told.feature].call,
                       usual + told.excess,
                       usual,
                       sum->sort == (MgFeatureSort)MG_SPENT_QUEUED,
                       .waker = MG_NONE,
                       MG_NONE};
    if (cause == MG_CAUSE_SLOW_CALL && !reason.is_queued)
        reason.waker = find_waker(requests, &requests->list.items[id], reason.call);
    if (cause == MG_CAUSE_SLOW_CALL || cause == MG_CAUSE_CPU)
        weigh_program(yardstick, id, &reason);
    return reason;
}

static void score_request(const Yardstick *yardstick, MgRequestId id, MgRequest *request)
{
    Excess times[MG_N_SPENDINGS];
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++)
        times[spending] = find_excess(yardstick, id, (MgFeatureSort)spending, MG_NONE);
    const Excess calls = find_excess(yardstick, id, MG_FEATURE_CALLS, MG_NONE);
    MgSpending main = MG_SPENT_COMPUTING;
    double own = calls.surprise;
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++) {
        if (spending == MG_SPENT_RUNNABLE || spending == MG_SPENT_QUEUED)
            continue;
        own = MAX(own, times[spending].surprise);
        if (times[spending].surprise >= ANOMALOUS &&
            (times[main].surprise < ANOMALOUS || times[spending].excess > times[main].excess))
            main = spending;
    }
    const MgSpending wait = times[MG_SPENT_QUEUED].surprise >= ANOMALOUS &&
                                    times[MG_SPENT_QUEUED].excess > times[MG_SPENT_RUNNABLE].excess
                                ? MG_SPENT_QUEUED
                                : MG_SPENT_RUNNABLE;
    const double waited = times[wait].surprise;
    const double ceiling = wait == MG_SPENT_QUEUED ? QUEUED_CEILING : BYSTANDER_CEILING;
    const double bystander = ceiling * waited / (waited + 2 * ceiling);
    request->score = log2(1 + MAX(own, bystander));

    const double cost_of_calls =
        CALL_COST_LEEWAY * calls.excess * yardstick->own_time / MAX(yardstick->n_calls, 1);
    if (calls.surprise >= ANOMALOUS &&
        (times[main].surprise < ANOMALOUS || cost_of_calls >= times[main].excess))
        request->reason = explain(yardstick, id, MG_CAUSE_MORE_CALLS, calls);
    else if (own >= ANOMALOUS)
        request->reason =
            explain(yardstick, id, main == MG_SPENT_BLOCKED ? MG_CAUSE_SLOW_CALL : MG_CAUSE_CPU,
                    times[main]);
    else if (waited >= ANOMALOUS && times[wait].excess >= yardstick->own_time)
        request->reason = explain(
            yardstick, id, wait == MG_SPENT_QUEUED ? MG_CAUSE_SLOW_CALL : MG_CAUSE_WAITING_FOR_CPU,
            times[wait]);
}

/* How long `culprit` ran while `bystander` waited for a CPU. */
static MgTime measure_overlap(const MgRequests *requests, const MgRequest *bystander,
                              const MgRequest *culprit)
{
    MgTime sum = 0;
    for (size_t i = bystander->first_stretch, j = culprit->first_stretch;
         i < bystander->end_stretch && j < culprit->end_stretch;) {
        const MgStretch *waiting = &requests->stretches.items[i];
        const MgStretch *running = &requests->stretches.items[j];
        if (waiting->spending == MG_SPENT_RUNNABLE && running->spending < MG_SPENT_RUNNABLE)
            sum += MAX(MIN(waiting->end, running->end) - MAX(waiting->start, running->start), 0);
        *(waiting->end < running->end ? &i : &j) += 1;
    }
    return sum;
}

/* Both are in order of start, so the culprits that may still be under way are few. */
static void blame_culprits(MgRequests *requests)
{
    MgRequest *list = requests->list.items;
    MG_VECTOR(MgRequestId) active = {0};
    MgRequestId next = 0;
    for (MgRequest *bystander = list; bystander < list + requests->list.length; bystander++) {
        if (bystander->reason.cause != MG_CAUSE_WAITING_FOR_CPU)
            continue;
        for (; next < requests->list.length && list[next].start < bystander->end; next++) {
            if (list[next].reason.cause == MG_CAUSE_CPU ||
                list[next].reason.cause == MG_CAUSE_MORE_CALLS)
                mg_vector_push(&active, next);
        }
        MgTime most = bystander->spent[MG_SPENT_RUNNABLE] / 3;
        for (size_t i = active.length; i-- > 0;) {
            const MgRequestId id = active.items[i];
            const MgTime overlap = list[id].end > bystander->start
                                       ? measure_overlap(requests, bystander, &list[id])
                                       : 0;
            if (overlap > most) {
                most = overlap;
                bystander->reason.culprit = id;
            }
            if (list[id].end <= bystander->start)
                active.items[i] = active.items[--active.length];
        }
    }
    g_free(active.items);
}

static int compare_scores(const void *first, const void *second, void *list)
{
    const MgRequest *a = (const MgRequest *)list + *(const MgRequestId *)first;
    const MgRequest *b = (const MgRequest *)list + *(const MgRequestId *)second;
    return a->score != b->score ? (a->score > b->score ? -1 : 1) : (a > b) - (a < b);
}

void mg_requests_score(MgRequests *requests)
{
    Yardstick yardsticks[MG_MAX_CLUSTERS];
    for (uint32_t id = 0; id < requests->n_clusters; id++)
        yardsticks[id] = make_yardstick(requests, &requests->clusters[id]);
    requests->ranking = g_new0(MgRequestId, requests->list.length + 1);
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        MgRequest *request = &requests->list.items[id];
        MgCluster *cluster = &requests->clusters[request->cluster];
        requests->ranking[id] = id;
        request->reason = (MgReason){MG_CAUSE_NONE, MG_NONE, MG_NONE, .waker = MG_NONE, MG_NONE};
        if (!mg_requests_have_parts(requests) &&
            mg_requests_scores_cluster(requests, request->cluster) && cluster->count >= MIN_CLUSTER)
            score_request(&yardsticks[request->cluster], id, request);
    }
    (mg_requests_have_parts(requests) ? mg_requests_score_parts : blame_culprits)(requests);
    for (MgRequestId id = 0; id < requests->list.length; id++)
        requests->clusters[requests->list.items[id].cluster].n_anomalous +=
            mg_request_is_culprit(&requests->list.items[id]);
    qsort_r(requests->ranking, requests->list.length, sizeof(MgRequestId), compare_scores,
            requests->list.items);
}

/* Scores requests that have parts. A part's surprise is the excess of its time on the path, or of
 * its count, over its route's median, in units of its spread plus the route's noise. Queueing is
 * never a request's own fault: it makes it a victim of whichever was at fault meanwhile. */
#include "requests/mg-stages.h"

#include "base/mg-select.h"

#include <math.h>

#define MIN_ROUTE 5
#define ANOMALOUS 3
#define VERY_MANY (3 * ANOMALOUS)
#define FLOOR_NS 100e3
#define FLOOR_SHARE 0.05
/* strace itself holds up threads, by about this share of a request's latency. */
#define STRACE_JITTER 0.1
/* The noise of a route is this quantile of each request's largest excess. */
#define NOISE_PERCENT 70
#define COUNT_FLOOR 0.9
#define COUNT_FLOOR_SHARE 0.15
/* A failure is anomalous in a route with no greater share of them. */
#define RARE_FAILURES 0.2
/* Two slow calls that end within this share of their length waited for one thing. */
#define TOGETHER 0.1
#define MAX_SUSPECTS 64

typedef struct {
    uint32_t feature;
    double excess;
    double surprise;
} PartExcess;

static bool is_own_time(const MgFeature *feature)
{
    return feature->sort < (MgFeatureSort)MG_SPENT_QUEUED && feature->call != MG_NONE;
}

static double get_excess(const MgRequests *requests, MgRequestId id, uint32_t feature)
{
    return feature == MG_NONE
               ? 0
               : mg_request_get_amount(requests, id, feature) -
                     requests->clusters[requests->list.items[id].cluster].norms[feature].median;
}

/* Among those that are anomalous, the largest excess; else the most surprising. A part that came on
 * the path only because another was quick has no excess. */
static PartExcess find_slow_part(const MgRequests *requests, MgRequestId id, double noise)
{
    const MgNorm *norms = requests->clusters[requests->list.items[id].cluster].norms;
    PartExcess best = {MG_NONE};
    double most = 0;
    for (size_t at = requests->first_amounts[id]; at < requests->first_amounts[id + 1]; at++) {
        const MgFeatureAmount amount = requests->amounts.items[at];
        const MgFeature *feature = &requests->features.items[amount.feature];
        double excess = amount.value - norms[amount.feature].median;
        if (!is_own_time(feature) || excess <= 0)
            continue;
        const uint32_t length = mg_requests_find_feature(
            requests, (MgFeature){MG_FEATURE_OWN_TIME, feature->program, feature->call});
        excess = MIN(excess, MAX(get_excess(requests, id, length),
                                 requests->origin == MG_REQUESTS_FROM_SPANS ? 0 : excess));
        const double surprise =
            noise > 0 ? excess / (norms[amount.feature].spread + noise) : excess;
        most = MAX(most, surprise);
        if (surprise >= ANOMALOUS && best.surprise >= ANOMALOUS ? excess > best.excess
                                                                : surprise > best.surprise)
            best = (PartExcess){amount.feature, excess, surprise};
    }
    best.surprise = most;
    return best;
}

static void measure_noise(const MgRequests *requests, double noises[MG_MAX_CLUSTERS])
{
    size_t ends[MG_MAX_CLUSTERS] = {0};
    g_autofree MgTime *excesses = g_new0(MgTime, requests->list.length + 1);
    for (uint32_t id = 1; id < requests->n_clusters; id++)
        ends[id] = ends[id - 1] + requests->clusters[id - 1].count;
    for (MgRequestId id = 0; id < requests->list.length; id++)
        excesses[ends[requests->list.items[id].cluster]++] =
            (MgTime)find_slow_part(requests, id, 0).excess;
    const uint32_t own =
        mg_requests_find_feature(requests, (MgFeature){MG_FEATURE_OWN_TIME, MG_NONE, MG_NONE});
    const double jitter = requests->origin == MG_REQUESTS_FROM_EXCHANGES ? STRACE_JITTER : 0;
    for (uint32_t id = 0; id < requests->n_clusters && own != MG_NONE; id++) {
        const MgCluster *cluster = &requests->clusters[id];
        noises[id] = FLOOR_NS + FLOOR_SHARE * cluster->norms[own].median +
                     jitter * (double)cluster->median +
                     (double)mg_select_quantile(excesses + ends[id] - cluster->count,
                                                cluster->count, NOISE_PERCENT);
    }
}

/* The outermost part that is there far more often than usual, since those below it follow from it.
 */
static PartExcess find_repeated_part(const MgRequests *requests, MgRequestId id, uint32_t *part)
{
    const MgRequest *request = &requests->list.items[id];
    const MgNorm *norms = requests->clusters[request->cluster].norms;
    PartExcess best = {MG_NONE};
    for (size_t at = requests->first_amounts[id]; at < requests->first_amounts[id + 1]; at++) {
        const MgFeatureAmount amount = requests->amounts.items[at];
        const MgNorm *norm = &norms[amount.feature];
        const double excess = amount.value - norm->median;
        const double surprise =
            excess / (norm->spread + COUNT_FLOOR + COUNT_FLOOR_SHARE * norm->median);
        if (mg_feature_is_behaviour(&requests->features.items[amount.feature]) &&
            surprise > best.surprise)
            best = (PartExcess){amount.feature, excess, surprise};
    }
    if (best.surprise < ANOMALOUS)
        return best;
    *part = mg_request_find_part(requests, request, &requests->features.items[best.feature]);
    for (uint32_t above = requests->parts.items[*part].parent; above != MG_NONE;
         above = requests->parts.items[above].parent) {
        const MgPartKind *kind = mg_requests_get_part_kind(requests, above);
        const uint32_t feature = mg_requests_find_feature(
            requests, (MgFeature){MG_FEATURE_CALLS, kind->program, kind->name});
        if (get_excess(requests, id, feature) < ANOMALOUS)
            break;
        *part = above;
        best = (PartExcess){feature, get_excess(requests, id, feature), best.surprise};
    }
    return best;
}

static MgReason make_reason(const MgRequests *requests, MgRequestId id, MgCause cause,
                            uint32_t feature, uint32_t part)
{
    const MgFeature *meaning = &requests->features.items[feature];
    const double amount = mg_request_get_amount(requests, id, feature);
    return (MgReason){cause,
                      meaning->program,
                      meaning->call,
                      amount,
                      amount - get_excess(requests, id, feature),
                      .waker = MG_NONE,
                      MG_NONE,
                      part};
}

/* A part that holds no others is told by its whole length, which is what the user sees of it. */
static MgReason blame_time(const MgRequests *requests, MgRequestId id, uint32_t feature)
{
    const MgFeature *meaning = &requests->features.items[feature];
    const uint32_t part = mg_request_find_part(requests, &requests->list.items[id], meaning);
    const bool is_span = requests->origin == MG_REQUESTS_FROM_SPANS;
    const bool is_whole = requests->parts.items[part].after == part + 1 &&
                          (is_span || requests->parts.items[part].is_call);
    const uint32_t length = mg_requests_find_feature(
        requests, (MgFeature){MG_FEATURE_OWN_TIME, meaning->program, meaning->call});
    MgReason reason = make_reason(requests, id,
                                  !is_span && meaning->sort == (MgFeatureSort)MG_SPENT_COMPUTING
                                      ? MG_CAUSE_CPU
                                      : MG_CAUSE_SLOW_CALL,
                                  is_whole ? length : feature, part);
    reason.is_whole = is_whole;
    return reason;
}

/* The innermost part that failed, from which the failure spread. */
static uint32_t find_failure(const MgRequests *requests, const MgRequest *request)
{
    uint32_t found = request->first_part;
    for (uint32_t at = found; at < requests->parts.items[found].after; at++) {
        if (requests->parts.items[at].has_failed && !requests->parts.items[at].is_detached)
            found = at;
    }
    return found;
}

static void score_request(const MgRequests *requests, MgRequestId id, double noise)
{
    MgRequest *request = &requests->list.items[id];
    const MgCluster *cluster = &requests->clusters[request->cluster];
    uint32_t repeated = MG_NONE;
    const PartExcess time = find_slow_part(requests, id, noise);
    const PartExcess count = find_repeated_part(requests, id, &repeated);
    const uint32_t slow =
        time.surprise >= ANOMALOUS
            ? mg_request_find_part(requests, request, &requests->features.items[time.feature])
            : MG_NONE;
    double surprise = MAX(time.surprise, count.surprise);
    /* Among very many calls of a kind, one is likely to be held up. */
    const bool is_among_many =
        repeated != MG_NONE && slow != MG_NONE && count.surprise >= VERY_MANY &&
        requests->parts.items[slow].kind == requests->parts.items[repeated].kind;
    if (repeated != MG_NONE &&
        (slow == MG_NONE || slow == request->first_part || is_among_many ||
         2 * (double)requests->parts.items[slow].on_path <
             MAX(time.excess, (double)(request->latency - cluster->median)))) {
        request->reason = make_reason(requests, id, MG_CAUSE_MORE_CALLS, count.feature, repeated);
    } else if (slow != MG_NONE) {
        request->reason = blame_time(requests, id, time.feature);
    } else if (request->has_failed &&
               (double)cluster->n_failed <= RARE_FAILURES * (double)cluster->count) {
        const uint32_t part = find_failure(requests, request);
        const MgPartKind *kind = mg_requests_get_part_kind(requests, part);
        request->reason = (MgReason){MG_CAUSE_FAILURE, kind->program, kind->name,
                                     .waker = MG_NONE, MG_NONE,       part};
        surprise = ANOMALOUS;
    }
    request->score = log2(1 + surprise);
}

static void make_victim(MgRequest *request, MgRequestId culprit, double waited, double usual)
{
    request->reason = (MgReason){MG_CAUSE_SLOW_CALL, MG_NONE, MG_NONE, waited, usual, true,
                                 .waker = MG_NONE,   culprit, MG_NONE};
    request->score = MIN(request->score, log2(ANOMALOUS));
}

/* A backend with one thread keeps every call waiting behind a slow one, and answers them with it.
 */
static bool is_held_with(const MgRequests *requests, const MgRequest *request,
                         const MgRequest *other)
{
    if (other->reason.cause != MG_CAUSE_SLOW_CALL || !other->reason.is_whole ||
        other->reason.program != request->reason.program)
        return false;
    const MgRequestPart *own = &requests->parts.items[request->reason.part];
    const MgRequestPart *first = &requests->parts.items[other->reason.part];
    const bool is_as_usual = request->reason.usual > 0;
    return is_as_usual && (other->reason.usual == 0 || first->start < own->start) &&
           (double)ABS(own->end - first->end) <= TOGETHER * (double)(first->end - first->start);
}

/* How long `victim` queued while `culprit` did what it is blamed for. */
static MgTime measure_hold_up(const MgRequests *requests, const MgRequest *victim,
                              const MgRequest *culprit)
{
    MgTime sum = 0;
    for (size_t i = victim->first_stretch, j = culprit->first_stretch;
         i < victim->end_stretch && j < culprit->end_stretch;) {
        const MgStretch *waiting = &requests->stretches.items[i];
        const MgStretch *working = &requests->stretches.items[j];
        if (waiting->spending == MG_SPENT_QUEUED && working->spending != MG_SPENT_QUEUED &&
            mg_requests_get_part_kind(requests, working->part)->name == culprit->reason.call)
            sum += MAX(MIN(waiting->end, working->end) - MAX(waiting->start, working->start), 0);
        *(waiting->end < working->end ? &i : &j) += 1;
    }
    /* A call takes one connection, but computing stops the whole loop. */
    return culprit->reason.cause == MG_CAUSE_CPU ? 2 * sum : sum;
}

static void judge(MgRequests *requests, MgRequestId id, const MgRequestId *suspects, size_t count)
{
    MgRequest *request = &requests->list.items[id];
    const uint32_t queued = mg_requests_find_feature(
        requests, (MgFeature){(MgFeatureSort)MG_SPENT_QUEUED, MG_NONE, MG_NONE});
    const double excess = get_excess(requests, id, queued);
    const bool is_delayed =
        request->reason.cause == MG_CAUSE_NONE && !request->is_partial &&
        excess >= MAX((double)requests->clusters[request->cluster].median, FLOOR_NS);
    double most = excess / 2;
    for (size_t i = 0; i < MIN(count, MAX_SUSPECTS); i++) {
        const MgRequest *suspect = &requests->list.items[suspects[i]];
        if (suspect == request || !mg_request_is_culprit(suspect))
            continue;
        if (request->reason.is_whole && is_held_with(requests, request, suspect)) {
            make_victim(request, suspects[i], request->reason.amount, request->reason.usual);
            return;
        }
        const double overlap = is_delayed ? (double)measure_hold_up(requests, request, suspect) : 0;
        if (is_delayed && overlap > most) {
            most = overlap;
            make_victim(request, suspects[i], (double)request->spent[MG_SPENT_QUEUED],
                        (double)request->spent[MG_SPENT_QUEUED] - excess);
        }
    }
}

/* Both are in order of start, so the culprits that may still be under way are few. */
static void find_victims(MgRequests *requests)
{
    MgRequest *list = requests->list.items;
    MG_VECTOR(MgRequestId) active = {0};
    for (MgRequestId id = 0, next = 0; id < requests->list.length; id++) {
        for (; next < requests->list.length && list[next].start < list[id].end; next++) {
            if (mg_request_is_culprit(&list[next]) && list[next].reason.cause != MG_CAUSE_FAILURE)
                mg_vector_push(&active, next);
        }
        for (size_t i = MIN(active.length, MAX_SUSPECTS); i-- > 0;) {
            if (list[active.items[i]].end <= list[id].start)
                active.items[i] = active.items[--active.length];
        }
        judge(requests, id, active.items, active.length);
    }
    g_free(active.items);
    /* One that was blamed may have turned out a victim itself. */
    for (MgRequest *request = list; request < list + requests->list.length; request++) {
        MgRequestId *culprit = &request->reason.culprit;
        for (int i = 0;
             i < MAX_SUSPECTS && *culprit != MG_NONE && list[*culprit].reason.culprit != MG_NONE;
             i++)
            *culprit = list[*culprit].reason.culprit;
    }
}

void mg_requests_score_parts(MgRequests *requests)
{
    double noises[MG_MAX_CLUSTERS] = {0};
    measure_noise(requests, noises);
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        const uint32_t cluster = requests->list.items[id].cluster;
        if (mg_requests_scores_cluster(requests, cluster) &&
            requests->clusters[cluster].count >= MIN_ROUTE)
            score_request(requests, id, noises[cluster]);
    }
    if (requests->origin == MG_REQUESTS_FROM_EXCHANGES)
        find_victims(requests);
}

/* Clusters by behaviour. Anomalies must not get clusters of their own, where they would be normal.
 * So requests are grouped by which calls each program makes, however often; a rare variant joins
 * the common kind that it adds to; and counts split a group only where both sides are large. */
#include "requests/mg-stages.h"

#include <stdlib.h>

/* Jaccard distances between sets of calls. */
#define ALIKE 0.1
#define VARIANT 0.3
/* A group is rare beside one this many times as large. */
#define RARITY 5
/* A group this small, or of this share of all, joins one of whose calls it has most. */
#define TINY_COUNT 4
#define TINY_SHARE 0.01
#define COVERED 0.8
#define MAX_LEADERS 256
/* A split leaves this many on each side, and this share, with counts twice apart. */
#define SPLIT_COUNT 10
#define SPLIT_SHARE 0.2
#define SPLIT_DIFFERENCE 4
#define OTHERS 19

typedef struct {
    MG_VECTOR(MgRequestId) members;
    MG_VECTOR(uint32_t) features; /* that its first members have, in order */
    uint64_t programs;            /* a digest of their set */
} Group;

typedef MG_VECTOR(Group) Groups;

static void clear_group(Group *group)
{
    g_free(group->members.items);
    g_free(group->features.items);
    *group = (Group){0};
}

static void sign(const MgRequests *requests, MgRequestId id, Group *group)
{
    group->features.length = 0;
    group->programs = 0;
    for (size_t at = requests->first_amounts[id]; at < requests->first_amounts[id + 1]; at++) {
        const uint32_t feature = requests->amounts.items[at].feature;
        const MgFeature *meaning = &requests->features.items[feature];
        if (meaning->sort == MG_FEATURE_CALLS)
            mg_vector_push(&group->features, feature);
        if (meaning->sort == MG_FEATURE_CALLS && meaning->call == MG_NONE)
            group->programs += mg_hash_integer(meaning->program + 1);
    }
}

static int compare_sizes(const void *first, const void *second)
{
    const Group *a = first;
    const Group *b = second;
    if (a->members.length != b->members.length)
        return a->members.length > b->members.length ? -1 : 1;
    return a->members.length == 0 ? 0 : a->members.items[0] < b->members.items[0] ? -1 : 1;
}

/* Largest first, without the empty ones. */
static void sort_groups(Groups *groups)
{
    qsort(groups->items, groups->length, sizeof(Group), compare_sizes);
    while (groups->length > 0 && mg_vector_last(groups).members.length == 0)
        groups->length--;
}

static void group_equals(const MgRequests *requests, Groups *groups)
{
    g_auto(MgStrings) signatures = {0};
    Group fresh = {0};
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        if (requests->list.items[id].is_partial)
            continue;
        sign(requests, id, &fresh);
        const MgStringId group =
            mg_strings_intern(&signatures, (MgSpan){(const char *)fresh.features.items,
                                                    fresh.features.length * sizeof(uint32_t)});
        if (group >= groups->length) {
            mg_vector_push(groups, fresh);
            fresh = (Group){0};
        }
        mg_vector_push(&groups->items[MIN(group, groups->length - 1)].members, id);
    }
    clear_group(&fresh);
    sort_groups(groups);
}

static double count_shared(const Group *a, const Group *b)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a->features.length && j < b->features.length;) {
        const uint32_t first = a->features.items[i];
        const uint32_t second = b->features.items[j];
        count += first == second;
        i += first <= second;
        j += second <= first;
    }
    return (double)count;
}

typedef enum {
    JOIN_VARIANTS,
    JOIN_TINY,
    JOIN_SURPLUS,
} Round;

/* Negative if the group may not join the leader. */
static double measure_distance(const Group *leader, const Group *group, Round round)
{
    const double shared = count_shared(leader, group);
    const double distance =
        1 - shared / ((double)(leader->features.length + group->features.length) - shared);
    const bool is_rare = group->members.length * RARITY <= leader->members.length;
    const bool has_same_programs = leader->programs == group->programs;
    const bool may_join =
        round == JOIN_VARIANTS ? has_same_programs && distance <= (is_rare ? VARIANT : ALIKE)
        : round == JOIN_TINY   ? is_rare && shared >= COVERED * (double)leader->features.length
                               : has_same_programs;
    return may_join ? distance : -1;
}

static void absorb(Group *leader, Group *group)
{
    for (size_t i = 0; i < group->members.length; i++)
        mg_vector_push(&leader->members, group->members.items[i]);
    clear_group(group);
}

/* Each group from `first` on joins the nearest larger one that it may, among `max_leaders`. */
static void join_groups(Groups *groups, Round round, size_t first, size_t max_leaders)
{
    size_t n_kept = MIN(first, groups->length);
    for (size_t i = first; i < groups->length; i++) {
        Group group = groups->items[i];
        Group *nearest = NULL;
        double least = 2;
        for (size_t leader = 0; leader < MIN(n_kept, max_leaders); leader++) {
            const double distance = measure_distance(&groups->items[leader], &group, round);
            if (distance >= 0 && distance < least) {
                nearest = &groups->items[leader];
                least = distance;
            }
        }
        if (nearest != NULL)
            absorb(nearest, &group);
        else
            groups->items[n_kept++] = group;
    }
    groups->length = n_kept;
    sort_groups(groups);
}

/* The count above which the widest clear gap begins, in any one call; false if there is none. */
static bool find_split(const MgRequests *requests, const Group *group, MgFeatureAmount *split)
{
    enum {
        MAX_COUNT = 256
    };
    const size_t count = group->members.length;
    const size_t least = MAX(SPLIT_COUNT, (size_t)(SPLIT_SHARE * (double)count));
    double widest = 2;
    split->feature = MG_NONE;
    for (size_t i = 0; i < group->features.length && count >= 2 * least; i++) {
        const uint32_t feature = group->features.items[i];
        size_t tally[MAX_COUNT + 1] = {0};
        for (size_t at = 0;
             at < count && mg_feature_is_behaviour(&requests->features.items[feature]); at++) {
            const double calls = mg_request_get_amount(requests, group->members.items[at], feature);
            tally[(size_t)MIN(calls, MAX_COUNT)]++;
        }
        for (size_t calls = 0, below = 0, last = 0; calls <= MAX_COUNT; calls++) {
            if (tally[calls] == 0)
                continue;
            const double ratio = (double)calls / (double)MAX(last, 1);
            if (below >= least && count - below >= least && calls >= last + SPLIT_DIFFERENCE &&
                ratio >= widest) {
                widest = ratio;
                *split = (MgFeatureAmount){feature, (double)last};
            }
            below += tally[calls];
            last = calls;
        }
    }
    return split->feature != MG_NONE;
}

static void split_groups(const MgRequests *requests, Groups *groups)
{
    MgFeatureAmount split = {0};
    for (size_t i = 0; i < MIN(groups->length, OTHERS); i++) {
        while (find_split(requests, &groups->items[i], &split)) {
            Group *lower = &groups->items[i];
            Group upper = {0};
            const size_t count = lower->members.length;
            lower->members.length = 0;
            for (size_t at = 0; at < count; at++) {
                const MgRequestId id = lower->members.items[at];
                Group *side = mg_request_get_amount(requests, id, split.feature) > split.value
                                  ? &upper
                                  : lower;
                mg_vector_push(&side->members, id);
            }
            g_assert(upper.members.length > 0);
            sign(requests, upper.members.items[0], &upper);
            mg_vector_push(groups, upper);
        }
    }
    sort_groups(groups);
}

static void group_by_behaviour(MgRequests *requests)
{
    Groups groups = {0};
    mg_vector_reserve(&groups, 1);
    group_equals(requests, &groups);
    join_groups(&groups, JOIN_VARIANTS, 1, MAX_LEADERS);
    const double tiny = MAX(TINY_COUNT, TINY_SHARE * (double)requests->list.length);
    size_t n_large = 0;
    while (n_large < groups.length && (double)groups.items[n_large].members.length > tiny)
        n_large++;
    join_groups(&groups, JOIN_TINY, n_large, MIN(n_large, MAX_LEADERS));
    split_groups(requests, &groups);
    join_groups(&groups, JOIN_SURPLUS, OTHERS - 1, OTHERS - 1);

    requests->n_clusters = (uint32_t)MIN(groups.length, OTHERS) + 1;
    requests->has_others = groups.length > OTHERS;
    for (size_t i = 0; i < groups.length; i++) {
        for (size_t at = 0; at < groups.items[i].members.length; at++)
            requests->list.items[groups.items[i].members.items[at]].cluster =
                (uint32_t)MIN(i + 1, OTHERS);
        clear_group(&groups.items[i]);
    }
    g_free(groups.items);
}

void mg_requests_cluster(MgRequests *requests)
{
    if (!mg_requests_group_by_route(requests))
        group_by_behaviour(requests);
    mg_requests_describe_clusters(requests);
}

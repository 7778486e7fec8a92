/* Anomalous requests with one culprit, and the attribute values that set them apart from the rest
 * of their routes. */
#include "requests/mg-stages.h"

#include "derive/mg-span-forest.h"
#include "trace/mg-item.h"

#include <math.h>
#include <stdlib.h>

#define MAX_GROUPS_WITH_TRAITS 32
/* A trait is in this many of a group, and this share; in at most half that share of the others; and
 * chance would give as much with no more than this probability. */
#define MIN_HOLDERS 3
#define MIN_SHARE 0.6
#define MAX_CHANCE 1e-4

static int compare_losses(const void *first, const void *second)
{
    const MgOddGroup *a = first;
    const MgOddGroup *b = second;
    return a->lost != b->lost ? (a->lost > b->lost ? -1 : 1)
                              : (a->worst > b->worst) - (a->worst < b->worst);
}

static uint64_t make_key(const MgRequests *requests, const MgRequest *request)
{
    const MgReason *reason = &request->reason;
    const bool is_of_call =
        !mg_requests_have_parts(requests) || reason->part != request->first_part;
    return mg_pair_key(reason->program << 3 | reason->cause, is_of_call ? reason->call : MG_NONE);
}

static void gather(MgRequests *requests)
{
    g_auto(MgIntMap) ids = {0};
    MgRequest *list = requests->list.items;
    for (size_t rank = 0; rank < requests->list.length; rank++) {
        const MgRequestId id = requests->ranking[rank];
        if (list[id].reason.culprit != MG_NONE)
            list[list[id].reason.culprit].n_victims++;
    }
    for (size_t rank = 0; rank < requests->list.length; rank++) {
        const MgRequest *request = &list[requests->ranking[rank]];
        if (!mg_request_is_culprit(request))
            continue;
        uint32_t id = mg_int_map_get(&ids, make_key(requests, request));
        if (id == MG_NONE) {
            mg_int_map_set(&ids, make_key(requests, request),
                           id = (uint32_t)requests->odd_groups.length);
            mg_vector_push(&requests->odd_groups,
                           (MgOddGroup){requests->ranking[rank], request->cluster, request->start});
        }
        MgOddGroup *group = &requests->odd_groups.items[id];
        group->cluster = group->cluster == request->cluster ? group->cluster : MG_NONE;
        group->start = MIN(group->start, request->start);
        group->end = MAX(group->end, request->end);
        group->count++;
        group->n_victims += request->n_victims;
        group->lost += MAX(request->latency - requests->clusters[request->cluster].median, 0);
    }
    qsort(requests->odd_groups.items, requests->odd_groups.length, sizeof(MgOddGroup),
          compare_losses);
    for (uint32_t id = 0; id < requests->odd_groups.length; id++)
        mg_int_map_set(&ids, make_key(requests, &list[requests->odd_groups.items[id].worst]), id);
    for (MgRequest *request = list; request < list + requests->list.length; request++)
        request->odd_group = mg_request_is_culprit(request)
                                 ? mg_int_map_get(&ids, make_key(requests, request))
                                 : MG_NONE;
}

/* An attribute's value, or an instance. */
typedef struct {
    MgTellingValue trait;
    MgRequestId last; /* the one that was counted last */
    uint32_t in_groups[MAX_GROUPS_WITH_TRAITS];
} TraitTally;

typedef struct {
    MgRequests *requests;
    MgIntMap ids;
    MG_VECTOR(TraitTally) tallies;
    MgIntMap in_routes;     /* by tally and cluster: among the requests that are not anomalous */
    const bool *is_ignored; /* by a field's name */
} TraitCensus;

static void count_trait(TraitCensus *census, MgRequestId id, uint64_t key, MgTellingValue trait)
{
    const MgRequest *request = &census->requests->list.items[id];
    uint32_t at = mg_int_map_get(&census->ids, key);
    if (at == MG_NONE && request->odd_group != MG_NONE) {
        mg_int_map_set(&census->ids, key, at = (uint32_t)census->tallies.length);
        mg_vector_push(&census->tallies, (TraitTally){trait, MG_NONE});
    }
    if (at == MG_NONE || census->tallies.items[at].last == id)
        return;
    census->tallies.items[at].last = id;
    const uint32_t count =
        request->odd_group == MG_NONE
            ? mg_int_map_get(&census->in_routes, mg_pair_key(at, request->cluster))
            : 0;
    if (request->odd_group != MG_NONE)
        census->tallies.items[at].in_groups[request->odd_group]++;
    else
        mg_int_map_set(&census->in_routes, mg_pair_key(at, request->cluster),
                       count != MG_NONE ? count + 1 : 1);
}

static void count_traits(TraitCensus *census, MgRequestId id)
{
    const MgRequests *requests = census->requests;
    const MgTrace *trace = requests->calls->trace;
    for (uint32_t at = requests->list.items[id].first_part; at < requests->list.items[id].end_part;
         at++) {
        const MgRequestPart *part = &requests->parts.items[at];
        count_trait(census, id, part->caller, (MgTellingValue){MG_NO_FIELDS, part->caller});
        for (MgFieldsId field = part->fields; field != MG_NO_FIELDS;
             field = mg_fields_next(trace, field)) {
            const MgFieldKey key = trace->field_keys[field];
            const uint64_t value = key.type == MG_FIELD_TEXT ? trace->field_values[field].text
                                                             : trace->field_values[field].bits;
            if (!census->is_ignored[key.name])
                count_trait(census, id,
                            value + (mg_pair_key(key.name + 1, key.type)) *
                                        UINT64_C(0x9E3779B97F4A7C15),
                            (MgTellingValue){field});
        }
    }
}

static void keep_best(MgOddGroup *group, MgTellingValue trait)
{
    for (size_t i = 0; i < MG_MAX_TELLING_VALUES; i++) {
        MgTellingValue *kept = &group->traits[i];
        if (trait.share - trait.usual_share > kept->share - kept->usual_share) {
            const MgTellingValue other = *kept;
            *kept = trait;
            trait = other;
        }
    }
}

/* The others are those of the group's routes, each route weighing as it does in the group. */
static void choose_traits(const TraitCensus *census, uint32_t id)
{
    const MgRequests *requests = census->requests;
    MgOddGroup *group = &requests->odd_groups.items[id];
    double weights[MG_MAX_CLUSTERS] = {0};
    for (size_t i = 0; i < requests->list.length; i++)
        weights[requests->list.items[i].cluster] +=
            (requests->list.items[i].odd_group == id) / (double)group->count;
    for (uint32_t at = 0; at < census->tallies.length; at++) {
        const uint32_t n_holders = census->tallies.items[at].in_groups[id];
        MgTellingValue trait = census->tallies.items[at].trait;
        trait.share = n_holders / (double)group->count;
        if (n_holders < MIN_HOLDERS || trait.share < MIN_SHARE)
            continue;
        for (uint32_t route = 0; route < requests->n_clusters; route++) {
            const MgCluster *cluster = &requests->clusters[route];
            const uint32_t count = mg_int_map_get(&census->in_routes, mg_pair_key(at, route));
            trait.usual_share +=
                count != MG_NONE
                    ? weights[route] * count / (double)(cluster->count - cluster->n_anomalous)
                    : 0;
        }
        /* Chernoff's bound. */
        const double usual = MAX(trait.usual_share, 1 / (double)requests->list.length);
        const double rest = 1 - trait.share;
        const double divergence = trait.share * log(trait.share / usual) +
                                  (rest > 0 ? rest * log(rest / (1 - usual)) : 0);
        if (trait.usual_share <= 0.6 * trait.share &&
            (double)group->count * divergence >= -log(MAX_CHANCE))
            keep_best(group, trait);
    }
}

static void find_traits(MgRequests *requests)
{
    const MgTrace *trace = requests->calls->trace;
    const char *const ignored[] = {MG_TRACE_ID_FIELD,  MG_SPAN_ID_FIELD, MG_PARENT_ID_FIELD,
                                   MG_SPAN_KIND_FIELD, MG_SHARED_FIELD,  MG_ERROR_FIELD,
                                   "otel.status_code"};
    g_autofree bool *is_ignored = g_new0(bool, mg_strings_count(&trace->strings) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(ignored); i++)
        is_ignored[MIN(mg_trace_find_string(trace, ignored[i]),
                       mg_strings_count(&trace->strings))] = true;
    TraitCensus census = {requests, .is_ignored = is_ignored};
    mg_vector_reserve(&census.tallies, 1);
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        if (requests->list.items[id].odd_group < MAX_GROUPS_WITH_TRAITS)
            count_traits(&census, id);
    }
    for (MgRequestId id = 0; id < requests->list.length && census.tallies.length > 0; id++) {
        if (requests->list.items[id].odd_group == MG_NONE)
            count_traits(&census, id);
    }
    for (uint32_t id = 0; id < MIN(requests->odd_groups.length, MAX_GROUPS_WITH_TRAITS); id++)
        choose_traits(&census, id);
    mg_int_map_clear(&census.ids);
    mg_int_map_clear(&census.in_routes);
    g_free(census.tallies.items);
}

void mg_requests_group_odd_ones(MgRequests *requests)
{
    mg_vector_reserve(&requests->odd_groups, 1);
    gather(requests);
    if (requests->origin == MG_REQUESTS_FROM_SPANS)
        find_traits(requests);
}

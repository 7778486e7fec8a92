#include "requests/mg-request-list.h"

#include "compare/mg-filter.h"

#include <stdlib.h>

typedef struct {
    const MgRequest *requests;
    MgRequestOrder order;
} Sorting;

static int64_t get_key(const Sorting *sorting, MgRequestId id)
{
    const MgRequest *request = &sorting->requests[id];
    const int64_t keys[MG_N_REQUEST_ORDERS] = {request->start, -request->latency, 0,
                                               request->cluster - 1,
                                               (uint32_t)request->reason.cause - 1};
    return keys[sorting->order];
}

/* Among equals, the higher score comes first. */
static int compare_requests(const void *first, const void *second, void *data)
{
    const Sorting *sorting = data;
    const MgRequestId a = *(const MgRequestId *)first;
    const MgRequestId b = *(const MgRequestId *)second;
    if (get_key(sorting, a) != get_key(sorting, b))
        return get_key(sorting, a) < get_key(sorting, b) ? -1 : 1;
    if (sorting->requests[a].score != sorting->requests[b].score)
        return sorting->requests[a].score > sorting->requests[b].score ? -1 : 1;
    return (a > b) - (a < b);
}

/* By score, each victim comes under the request that held it up. */
static void tuck_victims(const MgRequests *requests, MgRequestId *order)
{
    g_autofree size_t *places = g_new0(size_t, requests->list.length + 1);
    size_t count = 0;
    for (size_t rank = 0; rank < requests->list.length; rank++) {
        const MgRequestId id = requests->ranking[rank];
        if (requests->list.items[id].reason.culprit != MG_NONE)
            continue;
        order[count] = id;
        places[id] = count + 1;
        count += 1 + requests->list.items[id].n_victims;
    }
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        if (requests->list.items[id].reason.culprit != MG_NONE)
            order[places[requests->list.items[id].reason.culprit]++] = id;
    }
}

void mg_request_list_init(MgRequestList *list, MgRequests *requests, MgTime long_from)
{
    const size_t count = requests->list.length;
    MgSequences sequences = {0};
    mg_sequences_add_requests(&sequences, requests);
    *list = (MgRequestList){mg_requests_ref(requests), mg_pattern_table_new(&sequences, long_from),
                            g_new(uint32_t, count + 1)};
    for (MgRequestId id = 0; id < count; id++)
        list->pattern_clusters[id] = MG_NONE;
    for (size_t i = 0; i < list->patterns->sequences.list.length; i++)
        list->pattern_clusters[list->patterns->sequences.list.items[i].source] =
            list->patterns->cluster_of[i];
    for (MgRequestOrder order = 0; order < MG_N_REQUEST_ORDERS; order++) {
        list->orders[order] = g_memdup2(requests->ranking, (count + 1) * sizeof(MgRequestId));
        qsort_r(list->orders[order], count, sizeof(MgRequestId), compare_requests,
                &(Sorting){requests->list.items, order});
    }
    if (mg_requests_have_parts(requests))
        tuck_victims(requests, list->orders[MG_REQUESTS_BY_SCORE]);
}

void mg_request_list_clear(MgRequestList *list)
{
    g_clear_pointer(&list->requests, mg_requests_unref);
    g_clear_pointer(&list->patterns, mg_pattern_table_free);
    g_clear_pointer(&list->pattern_clusters, g_free);
    for (MgRequestOrder order = 0; order < MG_N_REQUEST_ORDERS; order++)
        g_clear_pointer(&list->orders[order], g_free);
}

bool mg_request_list_picks(const MgRequestList *list, const MgRequestPick *pick, MgRequestId id)
{
    const MgRequest *request = &list->requests->list.items[id];
    return (pick->cluster == MG_NONE || pick->cluster == request->cluster) &&
           (pick->pattern_cluster == MG_NONE ||
            pick->pattern_cluster == list->pattern_clusters[id]) &&
           (!pick->has_ranges ||
            (request->start >= pick->starts[0] && request->start < pick->starts[1] &&
             request->latency >= pick->latencies[0] && request->latency < pick->latencies[1]));
}

char *mg_request_pick_dup_filter(const MgRequestPick *pick)
{
    MgFilter filter = mg_filter_new();
    if (pick->cluster != MG_NONE)
        filter.least[MG_METRIC_CLUSTER] = filter.most[MG_METRIC_CLUSTER] = pick->cluster;
    if (pick->pattern_cluster != MG_NONE)
        filter.least[MG_METRIC_PATTERN] = filter.most[MG_METRIC_PATTERN] =
            pick->pattern_cluster + 1;
    if (pick->has_ranges) {
        filter.least[MG_METRIC_START] = pick->starts[0];
        filter.most[MG_METRIC_START] = pick->starts[1] - 1;
        filter.least[MG_METRIC_DURATION] = pick->latencies[0];
        filter.most[MG_METRIC_DURATION] = pick->latencies[1] - 1;
    }
    char *text = mg_filter_dup_text(&filter, 1);
    if (strcmp(text, "all") == 0)
        *text = '\0';
    return text;
}

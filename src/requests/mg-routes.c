/* Where requests have names, a cluster is a route: the requests of one name. */
#include "requests/mg-stages.h"

#include <stdlib.h>

#define NAMED_SHARE 0.9

typedef struct {
    MgStringId name;
    uint32_t count;
} RouteCount;

static int compare_counts(const void *first, const void *second)
{
    const RouteCount *a = first;
    const RouteCount *b = second;
    return a->count != b->count ? (a->count > b->count ? -1 : 1)
                                : (a->name > b->name) - (a->name < b->name);
}

bool mg_requests_group_by_route(MgRequests *requests)
{
    const uint32_t n_texts = mg_strings_count(&requests->texts);
    MgRequest *end = requests->list.items + requests->list.length;
    g_autofree uint32_t *numbers = g_new0(uint32_t, n_texts);
    g_autofree RouteCount *routes = g_new0(RouteCount, n_texts);
    size_t n_whole = 0;
    for (const MgRequest *request = requests->list.items; request < end; request++) {
        numbers[request->name] += !request->is_partial;
        n_whole += !request->is_partial;
    }
    if (!mg_requests_have_parts(requests) && numbers[0] >= (1 - NAMED_SHARE) * (double)n_whole)
        return false;
    uint32_t n_routes = 0;
    for (MgStringId name = 1; name < n_texts; name++) {
        if (numbers[name] > 0)
            routes[n_routes++] = (RouteCount){name, numbers[name]};
    }
    qsort(routes, n_routes, sizeof *routes, compare_counts);
    const uint32_t n_kept = MIN(n_routes, MG_MAX_CLUSTERS - 2);
    requests->has_routes = true;
    requests->has_others = n_routes > n_kept || numbers[0] > 0;
    requests->n_clusters = 1 + n_kept + requests->has_others;
    numbers[0] = n_kept + 1;
    for (uint32_t i = 0; i < n_routes; i++)
        numbers[routes[i].name] = MIN(i, n_kept) + 1;
    for (MgRequest *request = requests->list.items; request < end; request++)
        request->cluster = request->is_partial ? MG_PARTIAL_CLUSTER : numbers[request->name];
    return true;
}

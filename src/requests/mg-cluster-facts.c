/* What is usual in each cluster, and its name. */
#include "requests/mg-stages.h"

#include "base/mg-i18n.h"
#include "base/mg-select.h"

#include <math.h>

#define MAX_NAMED_PROGRAMS 4

/* It has a median amount of everything, and did not wait long for a CPU. */
static MgRequestId find_typical(const MgRequests *requests, const MgNorm *norms,
                                const MgRequestId *members, size_t count)
{
    MgRequestId best = MG_NONE;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double distance = 0;
        for (size_t at = requests->first_amounts[members[i]];
             at < requests->first_amounts[members[i] + 1]; at++) {
            const MgFeatureAmount amount = requests->amounts.items[at];
            const MgFeature *feature = &requests->features.items[amount.feature];
            if (feature->call == MG_NONE && feature->sort != MG_FEATURE_CALLS)
                distance += fabs(amount.value - norms[amount.feature].median);
        }
        if (distance < least) {
            best = members[i];
            least = distance;
        }
    }
    return best;
}

/* The programs that a typical request meets, in order, after its client. */
static char *name_by_programs(const MgRequests *requests, const MgRequest *typical)
{
    GString *name = g_string_new(NULL);
    MgStringId named[MAX_NAMED_PROGRAMS];
    size_t n_named = 0;
    const MgSlice *first = &requests->slices.items[typical->first_slice];
    const MgSlice *entry = mg_request_find_entry(requests, typical);
    for (const MgSlice *slice = entry; slice < requests->slices.items + typical->end_slice;
         slice++) {
        const MgStringId program = mg_requests_get_caller(requests, slice->caller)->program;
        bool is_new = slice == entry || slice->caller != first->caller;
        for (size_t i = 0; i < n_named; i++)
            is_new &= named[i] != program;
        if (is_new && n_named == MAX_NAMED_PROGRAMS)
            return g_string_free(g_string_append(name, ", …"), FALSE);
        if (!is_new)
            continue;
        g_string_append(name, n_named == 0 ? "" : n_named == 1 ? " → " : ", ");
        g_string_append(name, mg_system_calls_get_name(requests->calls, program));
        named[n_named++] = program;
    }
    return g_string_free(name, FALSE);
}

/* The call that most sets a cluster apart from the nearest of its namesakes. */
static char *name_apart(const MgRequests *requests, uint32_t id, char *const *plain)
{
    const MgNorm *own = requests->clusters[id].norms;
    uint32_t best = MG_NONE;
    double best_gain = 0;
    for (uint32_t feature = 0; feature < requests->features.length; feature++) {
        double gain = mg_feature_is_behaviour(&requests->features.items[feature]) ? INFINITY : 0;
        for (uint32_t other = 1; other < requests->n_clusters; other++) {
            if (other != id && strcmp(plain[other], plain[id]) == 0)
                gain = MIN(gain, log((own[feature].median + 0.5) /
                                     (requests->clusters[other].norms[feature].median + 0.5)));
        }
        if (gain > best_gain && gain < INFINITY) {
            best = feature;
            best_gain = gain;
        }
    }
    if (best == MG_NONE)
        return g_strdup(plain[id]);
    const char *call =
        mg_system_calls_get_name(requests->calls, requests->features.items[best].call);
    return own[best].median > 1
               ? g_strdup_printf("%s (%s ×%.0f)", plain[id], call, own[best].median)
               : g_strdup_printf("%s (%s)", plain[id], call);
}

static void name_clusters(MgRequests *requests)
{
    MgCluster *clusters = requests->clusters;
    g_auto(GStrv) plain = g_new0(char *, requests->n_clusters + 1);
    for (uint32_t id = 0; id < requests->n_clusters; id++)
        plain[id] = id == MG_PARTIAL_CLUSTER                    ? g_strdup(_("partial"))
                    : !mg_requests_scores_cluster(requests, id) ? g_strdup(_("others"))
                    : requests->has_routes
                        ? g_strdup(mg_requests_get_text(
                              requests, requests->list.items[clusters[id].typical].name))
                        : name_by_programs(requests, &requests->list.items[clusters[id].typical]);
    for (uint32_t id = 0; id < requests->n_clusters; id++) {
        clusters[id].name =
            id > 0 && !requests->has_routes ? name_apart(requests, id, plain) : g_strdup(plain[id]);
        for (uint32_t other = 0; other < id; other++) {
            if (strcmp(clusters[other].name, clusters[id].name) != 0)
                continue;
            g_autofree char *taken = clusters[id].name;
            clusters[id].name = g_strdup_printf("%s #%u", taken, id);
        }
    }
}

void mg_requests_describe_clusters(MgRequests *requests)
{
    g_autofree MgRequestId *all = g_new0(MgRequestId, requests->list.length + 1);
    g_autofree MgTime *latencies = g_new0(MgTime, requests->list.length + 1);
    size_t ends[MG_MAX_CLUSTERS] = {0};
    for (MgRequestId id = 0; id < requests->list.length; id++)
        requests->clusters[requests->list.items[id].cluster].count++;
    for (uint32_t id = 1; id < requests->n_clusters; id++)
        ends[id] = ends[id - 1] + requests->clusters[id - 1].count;
    for (MgRequestId id = 0; id < requests->list.length; id++)
        all[ends[requests->list.items[id].cluster]++] = id;
    for (uint32_t id = 0; id < requests->n_clusters; id++) {
        MgCluster *cluster = &requests->clusters[id];
        const MgRequestId *members = all + ends[id] - cluster->count;
        for (size_t i = 0; i < cluster->count; i++) {
            latencies[i] = requests->list.items[members[i]].latency;
            cluster->mean += (double)latencies[i] / (double)cluster->count;
            cluster->n_failed += requests->list.items[members[i]].has_failed;
        }
        cluster->norms = mg_requests_dup_norms(requests, members, cluster->count);
        cluster->typical = find_typical(requests, cluster->norms, members, cluster->count);
        cluster->median = mg_select_quantile(latencies, cluster->count, 50);
        cluster->p90 = mg_select_quantile(latencies, cluster->count, 90);
        cluster->p99 = mg_select_quantile(latencies, cluster->count, 99);
    }
    name_clusters(requests);
}

#include "requests/mg-request-changes.h"

#include <math.h>

/* Clusters farther apart than this are different kinds of request. */
#define MAX_DISTANCE 0.5

/* One feature, by its id in each run or MG_NONE. */
typedef struct {
    uint32_t ids[2];
    MgFeatureChange meaning;
} Shared;

static GArray *share_features(const MgRequests *const runs[2])
{
    GArray *shared = g_array_new(FALSE, FALSE, sizeof(Shared));
    g_auto(MgStrings) keys = {0};
    for (int run = 0; run < 2; run++) {
        const MgSystemCalls *calls = runs[run]->calls;
        for (uint32_t id = 0; id < runs[run]->features.length; id++) {
            const MgFeature *feature = &runs[run]->features.items[id];
            const Shared fresh = {
                {MG_NONE, MG_NONE},
                {feature->sort,
                 feature->program != MG_NONE ? mg_system_calls_get_name(calls, feature->program)
                                             : NULL,
                 feature->call != MG_NONE ? mg_system_calls_get_name(calls, feature->call) : NULL}};
            g_autofree char *key =
                g_strdup_printf("%d/%s/%s", feature->sort,
                                fresh.meaning.program != NULL ? fresh.meaning.program : "",
                                fresh.meaning.call != NULL ? fresh.meaning.call : "");
            const MgStringId index = mg_strings_intern(&keys, mg_span(key));
            if (index == shared->len)
                g_array_append_val(shared, fresh);
            g_array_index(shared, Shared, index).ids[run] = id;
        }
    }
    return shared;
}

static MgNorm get_norm(const MgRequests *run, uint32_t cluster, uint32_t feature)
{
    return feature != MG_NONE ? run->clusters[cluster].norms[feature] : (MgNorm){0};
}

/* Jaccard's, on how common each call is; counts only break ties, as they may be what changed. */
static double measure_distance(const MgRequests *const runs[2], const GArray *shared,
                               uint32_t first, uint32_t second)
{
    if (runs[0]->has_routes && runs[1]->has_routes)
        return strcmp(runs[0]->clusters[first].name, runs[1]->clusters[second].name) != 0;
    double common = 0;
    double all = 0;
    for (guint i = 0; i < shared->len; i++) {
        const Shared *feature = &g_array_index(shared, Shared, i);
        if (feature->meaning.sort != MG_FEATURE_CALLS)
            continue;
        const MgNorm a = get_norm(runs[0], first, feature->ids[0]);
        const MgNorm b = get_norm(runs[1], second, feature->ids[1]);
        common += MIN(a.presence, b.presence) + 0.02 * log1p(MIN(a.median, b.median));
        all += MAX(a.presence, b.presence) + 0.02 * log1p(MAX(a.median, b.median));
    }
    return all > 0 ? 1 - common / all : 1;
}

static double get_size(const MgFeatureChange *change)
{
    return fabs(change->after - change->before);
}

static void find_changed_features(MgClusterChange *change, const MgRequests *const runs[2],
                                  const GArray *shared)
{
    MgFeatureChange in_call = {0};
    for (int is_by_call = 0; is_by_call < 2; is_by_call++) {
        for (guint i = 0; i < shared->len; i++) {
            const Shared *feature = &g_array_index(shared, Shared, i);
            MgFeatureChange own = feature->meaning;
            own.before = get_norm(runs[0], change->clusters[0], feature->ids[0]).mean;
            own.after = get_norm(runs[1], change->clusters[1], feature->ids[1]).mean;
            if ((own.call != NULL) != is_by_call || own.sort == MG_FEATURE_OWN_TIME)
                continue;
            const bool is_part_of_largest =
                own.sort == change->time.sort && g_strcmp0(own.program, change->time.program) == 0;
            MgFeatureChange *best =
                own.sort == MG_FEATURE_CALLS
                    ? (is_by_call && get_size(&own) >= 1 ? &change->calls : NULL)
                : !is_by_call        ? &change->time
                : is_part_of_largest ? &in_call
                                     : NULL;
            if (best != NULL && get_size(&own) > get_size(best))
                *best = own;
        }
    }
    if (in_call.call != NULL && 2 * get_size(&in_call) >= get_size(&change->time))
        change->time = in_call;
}

static MgClusterChange describe(const MgRequests *const runs[2], const GArray *shared,
                                uint32_t first, uint32_t second)
{
    MgClusterChange change = {{first, second}};
    for (int run = 0; run < 2; run++) {
        if (change.clusters[run] == MG_NONE)
            continue;
        const MgCluster *cluster = &runs[run]->clusters[change.clusters[run]];
        change.counts[run] = cluster->count;
        change.means[run] = cluster->mean;
        change.medians[run] = cluster->median;
    }
    change.impact = (change.means[1] - change.means[0]) * (double)change.counts[second != MG_NONE];
    if (first != MG_NONE && second != MG_NONE)
        find_changed_features(&change, runs, shared);
    return change;
}

static int compare_impacts(const void *first, const void *second)
{
    const double a = fabs(((const MgClusterChange *)first)->impact);
    const double b = fabs(((const MgClusterChange *)second)->impact);
    return (a < b) - (a > b);
}

GArray *mg_requests_compare(const MgRequests *before, const MgRequests *after)
{
    const MgRequests *const runs[2] = {before, after};
    g_autoptr(GArray) shared = share_features(runs);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MgClusterChange));
    bool is_matched[2][MG_MAX_CLUSTERS] = {{false}};
    for (;;) {
        uint32_t nearest[2] = {MG_NONE, MG_NONE};
        double least = MAX_DISTANCE;
        for (uint32_t first = 1; first < before->n_clusters; first++) {
            for (uint32_t second = 1; second < after->n_clusters && !is_matched[0][first];
                 second++) {
                const double distance =
                    is_matched[1][second] ? 1 : measure_distance(runs, shared, first, second);
                if (distance < least) {
                    least = distance;
                    nearest[0] = first;
                    nearest[1] = second;
                }
            }
        }
        if (nearest[0] == MG_NONE)
            break;
        is_matched[0][nearest[0]] = is_matched[1][nearest[1]] = true;
        const MgClusterChange change = describe(runs, shared, nearest[0], nearest[1]);
        g_array_append_val(changes, change);
    }
    for (int run = 0; run < 2; run++) {
        for (uint32_t id = 1; id < runs[run]->n_clusters; id++) {
            if (is_matched[run][id])
                continue;
            const MgClusterChange change =
                describe(runs, shared, run == 0 ? id : MG_NONE, run == 1 ? id : MG_NONE);
            g_array_append_val(changes, change);
        }
    }
    g_array_sort(changes, compare_impacts);
    return changes;
}

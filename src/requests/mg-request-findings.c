#include "requests/mg-request-findings.h"

#define MAX_FOUND 6
/* What a group of nameless requests needs: a cluster of this many, and this share of all latency.
 */
#define MIN_CLUSTER 30
#define MIN_LOSS 0.01

static MgResourceId find_culprit_resource(const MgRequests *requests, const MgRequest *request)
{
    const MgCallerId caller = mg_requests_have_parts(requests) && request->reason.part != MG_NONE
                                  ? requests->parts.items[request->reason.part].caller
                                  : mg_request_find_entry(requests, request)->caller;
    return mg_requests_get_caller(requests, caller)->resource;
}

static MgLeafRuns find_leaves(const MgModel *model, const MgRequests *requests, uint32_t group)
{
    g_autofree bool *is_at_fault = g_new0(bool, model->n_leaves + 1);
    for (size_t i = 0; i < requests->list.length; i++) {
        const MgRequest *request = &requests->list.items[i];
        const MgNodeId node =
            request->odd_group == group
                ? model->leaf_of_resource[find_culprit_resource(requests, request)]
                : MG_NONE;
        if (node != MG_NONE)
            is_at_fault[model->nodes[node].first_leaf] = true;
    }
    MgLeafRuns leaves = {0};
    for (uint32_t leaf = 0; leaf < model->n_leaves; leaf++) {
        if (is_at_fault[leaf])
            mg_leaf_runs_add(&leaves, leaf, leaf + 1);
    }
    return leaves;
}

/* Stitching makes requests of any program's dealings, such as a build's jobs and a daemon's
 * chatter. */
static bool is_of_service(const MgRequests *requests, const MgOddGroup *group, double all_latency)
{
    const MgRequest *worst = &requests->list.items[group->worst];
    return requests->has_routes ||
           (worst->is_on_socket && requests->clusters[worst->cluster].count >= MIN_CLUSTER &&
            (double)group->lost >= MIN_LOSS * all_latency);
}

void mg_findings_add_odd_requests(MgFindings *findings, const MgRequests *requests)
{
    g_return_if_fail(findings != NULL && requests != NULL);
    const MgModel *model = findings->model;
    const MgInterval range = {model->bounds[0], model->bounds[model->n_slices]};
    double all_latency = 1;
    for (uint32_t id = 0; id < requests->n_clusters; id++)
        all_latency += requests->clusters[id].mean * (double)requests->clusters[id].count;
    MgCandidates found = {0};
    for (uint32_t id = 0; id < requests->odd_groups.length && found.length < MAX_FOUND; id++) {
        const MgOddGroup *group = &requests->odd_groups.items[id];
        const MgRequest *worst = &requests->list.items[group->worst];
        if (worst->end <= range.from || worst->start >= range.to ||
            !is_of_service(requests, group, all_latency))
            continue;
        MgFinding finding = {MG_FINDING_ODD_REQUESTS,
                             (double)group->lost / all_latency,
                             .leaves = find_leaves(model, requests, id),
                             .shift = {MG_NONE},
                             .others = {MG_NONE},
                             .repeats = group->count > 1 ? group->count : 0,
                             .requests = requests,
                             .odd_group = id};
        mg_finding_set_span(&finding, model,
                            (MgInterval){MAX(group->start, range.from), MIN(group->end, range.to)});
        if (finding.leaves.length > 0)
            mg_vector_push(&found, finding);
    }
    mg_findings_lead_with(findings, &found);
}

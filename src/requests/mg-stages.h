/* The stages that build MgRequests, in their order. Private to the folder. */
#pragma once

#include "derive/channels/mg-channels.h"
#include "requests/mg-request-data.h"

/* Fills in the requests, slices and arrows, in the order in which they came about. A slice that
 * turned out to be no part of its request has MG_NONE for it, and such a request no last slice. */
void mg_requests_stitch(MgRequests *requests, const MgSteps *steps, const MgChannels *channels,
                        const MgEvidence *evidence);
/* Drops those, and the requests out of the range, and puts each request's parts side by side. */
void mg_requests_arrange(MgRequests *requests, MgTime from, MgTime to);
void mg_requests_find_paths(MgRequests *requests);
void mg_requests_measure(MgRequests *requests);
void mg_requests_cluster(MgRequests *requests);
/* False, and nothing is done, unless nearly all requests have names. */
bool mg_requests_group_by_route(MgRequests *requests);
void mg_requests_describe_clusters(MgRequests *requests);
void mg_requests_score(MgRequests *requests);
void mg_requests_score_parts(MgRequests *requests);
void mg_requests_group_odd_ones(MgRequests *requests);

/* MG_NONE if no request has it. */
uint32_t mg_requests_find_feature(const MgRequests *requests, MgFeature feature);
/* Of the parts that have the feature's program and name, the one longest on the path. */
uint32_t mg_request_find_part(const MgRequests *requests, const MgRequest *request,
                              const MgFeature *feature);

/* By feature. */
MgNorm *mg_requests_dup_norms(const MgRequests *requests, const MgRequestId *members, size_t count);
/* 0 if the request has none of it. */
double mg_request_get_amount(const MgRequests *requests, MgRequestId request, uint32_t feature);

/* Whether a cluster's requests are of one kind. */
static inline bool mg_requests_scores_cluster(const MgRequests *requests, uint32_t cluster)
{
    return cluster != MG_PARTIAL_CLUSTER &&
           !(requests->has_others && cluster == requests->n_clusters - 1);
}

static inline bool mg_feature_is_behaviour(const MgFeature *feature)
{
    return feature->sort == MG_FEATURE_CALLS && feature->call != MG_NONE;
}

/* The requests of a run, and which of them the user has listed and chosen. */
#pragma once

#include "requests/mg-request-changes.h"
#include "requests/mg-request-list.h"
#include "study/mg-result.h"

extern const MgSetting mg_rules_setting;
extern const MgSetting mg_long_setting;
extern const MgSetting mg_off_path_setting;
extern const MgSetting mg_request_setting;

/* There may be none in it. */
MG_DECLARE_RESULT(requests, MgRequests)
/* The same, for the overview: none unless they have names and some are anomalous. */
MG_DECLARE_RESULT(odd_requests, MgRequests)
MG_DECLARE_RESULT(request_list, MgRequestList)

/* The user's pick. */
typedef struct {
    MgRequestPick pick;
    MgRequestOrder order;
    bool is_reversed;
} MgRequestQuery;

MG_DECLARE_RESULT(request_query, MgRequestQuery)

/* Those that the query picks, in its order. */
typedef struct {
    const MgRequestList *list;
    const MgRequestQuery *query;
    MG_VECTOR(MgRequestId) ids;
} MgListedRequests;

MG_DECLARE_RESULT(listed_requests, MgListedRequests)

/* The user's pick. It is the one that --request names, or else the first that is listed. */
typedef struct {
    const MgRequests *requests;
    MgRequestId id; /* MG_NONE if none is listed */
} MgChosenRequest;

MG_DECLARE_RESULT(chosen_request, MgChosenRequest)

typedef struct {
    const MgRequests *before;
    const MgRequests *after;
    GArray *list; /* of MgClusterChange */
} MgClusterChanges;

/* From the first run to this one; for the first itself, to the second. None with a single run. */
MG_DECLARE_RESULT(cluster_changes, MgClusterChanges)

/* False, with an error, if --request names one that `requests` lack. */
bool mg_request_setting_check(const MgInputs *inputs, const MgRequests *requests, GError **error);

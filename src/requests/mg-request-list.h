/* Which requests are picked, and in what order they are listed. */
#pragma once

#include "requests/mg-pattern-table.h"

typedef enum {
    MG_REQUESTS_BY_START,
    MG_REQUESTS_BY_LATENCY,
    MG_REQUESTS_BY_SCORE,
    MG_REQUESTS_BY_CLUSTER,
    MG_REQUESTS_BY_CAUSE,
    MG_N_REQUEST_ORDERS,
} MgRequestOrder;

typedef struct {
    uint32_t cluster; /* these two are MG_NONE for any */
    uint32_t pattern_cluster;
    bool has_ranges; /* each inclusive at its start alone */
    MgTime starts[2];
    MgTime latencies[2];
} MgRequestPick;

#define MG_PICK_ALL ((MgRequestPick){MG_NONE, MG_NONE})

/* A run's requests with their patterns, sorted once in every order so that listing is one pass. */
typedef struct {
    MgRequests *requests;
    MgPatternTable *patterns;
    uint32_t *pattern_clusters; /* by request; MG_NONE for a partial one */
    MgRequestId *orders[MG_N_REQUEST_ORDERS];
} MgRequestList;

void mg_request_list_init(MgRequestList *list, MgRequests *requests, MgTime long_from);
void mg_request_list_clear(MgRequestList *list);

bool mg_request_list_picks(const MgRequestList *list, const MgRequestPick *pick, MgRequestId id);
/* The same as conditions for a group of executions; empty for all. */
char *mg_request_pick_dup_filter(const MgRequestPick *pick);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRequestList, mg_request_list_clear)

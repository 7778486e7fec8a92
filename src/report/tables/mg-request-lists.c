#include "report/tables/mg-request-lists.h"

#include "report/mg-describe-culprits.h"
#include "report/mg-describe-requests.h"

#define CLUSTER_COLUMN 4
#define ERRORS_COLUMN 3

static size_t count_routes(MgTable *table)
{
    const MgRequests *requests = table->value;
    if (!requests->has_routes) {
        table->columns[0].label = N_("Cluster");
        table->columns[ERRORS_COLUMN].label = NULL;
    }
    return requests->n_clusters - (requests->clusters[MG_PARTIAL_CLUSTER].count == 0);
}

static bool fill_route(MgTable *table, size_t row)
{
    const MgRequests *requests = table->value;
    const MgCluster *cluster = &requests->clusters[mg_route_list_get_cluster(requests, row)];
    return MG_SET_CELLS(table, MG_TEXT(cluster->name), MG_INTEGER(cluster->count),
                        MG_INTEGER(cluster->n_anomalous), MG_INTEGER(cluster->n_failed),
                        MG_TIME(cluster->median), MG_TIME(cluster->p99),
                        mg_table_take_text(table, mg_describe_time_shares(requests, cluster)));
}

const MgTableType mg_route_list_table = {
    .result = &mg_requests_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Route"), -100},
                {"count", MG_VALUE_INTEGER, N_("Count"), 48},
                {"anomalous", MG_VALUE_INTEGER, N_("Odd"), 36, N_("Anomalous requests")},
                {"errors", MG_VALUE_INTEGER, N_("Errors"), 48},
                {"median_ns", MG_VALUE_TIME, N_("p50"), 62},
                {"p99_ns", MG_VALUE_TIME, N_("p99"), 62},
                {"time_goes_to", MG_VALUE_TEXT, N_("Where the time goes"), -150,
                 N_("Shares of the latency of all its requests")}},
    .prepare = count_routes,
    .fill = fill_route,
};

static size_t count_listed(MgTable *table)
{
    const MgListedRequests *listed = table->value;
    if (listed->list->requests->has_routes)
        table->columns[CLUSTER_COLUMN].label = N_("Route");
    return listed->ids.length;
}

static char *dup_culprit_cell(const MgRequests *requests, MgRequestId id)
{
    g_autofree char *culprit = mg_describe_culprit(requests, id);
    return g_strconcat(requests->list.items[id].reason.is_queued ? "↳ " : "", culprit, NULL);
}

static bool fill_listed(MgTable *table, size_t row)
{
    const MgListedRequests *listed = table->value;
    const MgRequests *requests = listed->list->requests;
    const MgRequestId id = listed->ids.items[row];
    const MgRequest *request = &requests->list.items[id];
    return MG_SET_CELLS(
        table, mg_table_show_as(table, MG_INTEGER(id + 1), g_strdup_printf("%u", id + 1)),
        MG_TIME(request->start), MG_TIME(request->latency),
        request->is_partial ? MG_NOTHING
                            : mg_table_show_as(table, MG_REAL(request->score),
                                               g_strdup_printf("%.1f", request->score)),
        MG_TEXT(requests->clusters[request->cluster].name),
        mg_requests_have_parts(requests)
            ? mg_table_take_text(table, dup_culprit_cell(requests, id))
            : MG_TEXT(request->reason.is_queued ? mg_spending_get_label(MG_SPENT_QUEUED)
                                                : mg_cause_get_label(request->reason.cause)));
}

const MgTableType mg_listed_requests_table = {
    .result = &mg_listed_requests_result,
    .columns = {{"id", MG_VALUE_INTEGER, N_("No."), 44},
                {"start_ns", MG_VALUE_TIME, N_("Start"), 68},
                {"latency_ns", MG_VALUE_TIME, N_("Latency"), 76},
                {"score", MG_VALUE_REAL, N_("Score"), 56,
                 N_("How far a request is from the usual of its cluster. From 2, it is anomalous")},
                {"cluster", MG_VALUE_TEXT, N_("Cluster")},
                {"cause", MG_VALUE_TEXT, N_("Cause"), -170}},
    .prepare = count_listed,
    .fill = fill_listed,
};

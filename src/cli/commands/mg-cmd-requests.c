#include "cli/mg-comparing.h"
#include "report/tables/mg-request-tables.h"

static bool check_requests(MgInvocation *invocation, GError **error)
{
    if (mg_count_runs(&invocation->inputs) > 1 && mg_was_typed(invocation, &mg_request_setting))
        return mg_fail(error, MG_ERROR_USAGE, _("--request takes one trace."));
    return mg_check_at_most_two_runs(invocation, error);
}

/* CSV holds one table, the requests themselves. */
static void report_requests(MgWriter *writer, const MgRequests *requests)
{
    const MgWriteFormat format = mg_writer_get_format(writer);
    mg_requests_table.put_facts(writer, requests);
    if (format == MG_WRITE_JSON || (format == MG_WRITE_TEXT && requests->clocks->len > 0))
        mg_report_rows(writer, &mg_hosts_table, requests);
    if (format != MG_WRITE_CSV)
        mg_report_rows(writer, &mg_request_clusters_table, requests);
    if (format == MG_WRITE_JSON ||
        (format == MG_WRITE_TEXT && requests->has_routes && requests->odd_groups.length > 0))
        mg_report_rows(writer, &mg_odd_groups_table, requests);
    mg_report_rows(writer, &mg_requests_table, requests);
}

/* Scripts get the second run's requests too. */
static bool report_changes(MgInvocation *invocation, GError **error)
{
    const MgClusterChanges *changes =
        mg_invocation_need(invocation, &mg_cluster_changes_result, error);
    if (changes == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    mg_report_rows(invocation->writer, &mg_cluster_changes_table, changes);
    if (mg_invocation_get_format(invocation) == MG_WRITE_JSON)
        report_requests(invocation->writer, changes->after);
    return true;
}

static bool run_requests(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    if (mg_count_runs(first) > 1)
        return report_changes(invocation, error);
    const MgRequests *requests = mg_invocation_need(invocation, &mg_requests_result, error);
    if (requests == NULL || !mg_request_setting_check(first, requests, error) ||
        !mg_invocation_begin_report(invocation, error))
        return false;
    if (mg_was_typed(invocation, &mg_request_setting))
        mg_report(invocation->writer, &mg_request_path_table,
                  &(MgChosenRequest){requests, mg_get_count(first, &mg_request_setting) - 1});
    else
        report_requests(invocation->writer, requests);
    return true;
}

const MgCommand mg_requests_command = {
    "requests",
    N_("Rebuild requests from system calls or spans, and tell which are odd and why"),
    .reads = {{&mg_requests_result}, {&mg_request_setting, &mg_stretch_setting, &mg_shift_setting}},
    .operands = MG_TAKES_RUNS,
    .check = check_requests,
    .run = run_requests,
};

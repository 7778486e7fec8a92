#include "cli/mg-invocation.h"

#include "query/mg-query.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-finding-results.h"
#include "study/results/mg-phase-results.h"

static bool run_query(MgInvocation *invocation, GError **error)
{
    if (!mg_invocation_load(invocation, error))
        return false;
    g_autoptr(MgQuery) query = mg_query_new(
        &invocation->inputs, invocation->words[g_strv_length(invocation->words) - 1], error);
    return query != NULL && mg_invocation_begin_report(invocation, error) &&
           mg_query_write(query, invocation->writer, error);
}

const MgCommand mg_query_command = {
    "query",
    N_("Answer SQL over the records and the analyses’ tables"),
    .reads.results = {&mg_findings_result, &mg_aggregates_result, &mg_difference_result,
                      &mg_phases_result},
    .operands = MG_TAKES_QUERY,
    .run = run_query,
};

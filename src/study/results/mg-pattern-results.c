#include "study/results/mg-pattern-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-request-results.h"
#include "study/results/mg-trace-results.h"

static bool add_executions(const MgInputs *inputs, MgSequences *sequences, GError **error)
{
    MgTrace *trace = mg_get_trace(inputs);
    if (mg_trace_find_call_source(trace) == MG_CALLS_NONE)
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("%s has no system calls to find patterns in. Record with strace -f -ttt -T, "
              "or enable all system calls in LTTng."),
            trace->name);
    const MgExecutions *executions = mg_inputs_need(inputs, &mg_executions_result, error);
    if (executions == NULL)
        return false;
    g_autoptr(MgSystemCalls) calls = mg_system_calls_new(trace);
    mg_sequences_add_executions(sequences, executions, inputs->run, calls);
    return true;
}

static bool find_sequences(const MgInputs *inputs, MgSequences *sequences, GError **error)
{
    const MgDefinition *definition = mg_get_definition(inputs);
    if (definition != NULL && definition->sort != MG_EXECUTION_REQUEST)
        return add_executions(inputs, sequences, error);
    const bool insists = definition != NULL || mg_is_set(inputs, &mg_rules_setting);
    const MgRequests *requests =
        mg_inputs_need(inputs, &mg_requests_result, insists ? error : NULL);
    if (requests != NULL)
        mg_sequences_add_requests(sequences, requests);
    if (insists || sequences->list.length > 1)
        return requests != NULL;
    sequences->list.length = 0;
    return add_executions(inputs, sequences, error);
}

static void *compute_patterns(const MgInputs *inputs, GError **error)
{
    g_auto(MgSequences) sequences = {0};
    if (!find_sequences(inputs, &sequences, error))
        return NULL;
    mg_progress_begin(inputs->progress, _("Finding the patterns"));
    return MG_BOX(MgCallPatterns,
                  mg_pattern_table_new(&sequences, mg_get_time(inputs, &mg_long_setting)),
                  mg_get_trace(inputs));
}

static void patterns_free(void *patterns)
{
    mg_pattern_table_free(((MgCallPatterns *)patterns)->table);
    g_free(patterns);
}

const MgResultType mg_patterns_result = {
    "patterns",
    .reads = {{&mg_trace_result, &mg_definition_result}, {&mg_rules_setting, &mg_long_setting}},
    .may_read = {&mg_requests_result, &mg_executions_result},
    .compute = compute_patterns,
    .free = patterns_free,
};

static void *compute_request_patterns(const MgInputs *inputs, GError **error)
{
    const MgRequestList *list = mg_get_request_list(inputs);
    return mg_requests_check_any(list->requests, error)
               ? MG_BOX(MgCallPatterns, list->patterns, list->requests->calls->trace)
               : NULL;
}

const MgResultType mg_request_patterns_result = {
    "patterns of requests",
    .reads.results = {&mg_request_list_result},
    .compute = compute_request_patterns,
    .free = g_free,
    .is_quick = true,
};

#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "report/mg-requests-report.h"

static bool add_executions(MgRun *run, MgSequences *sequences, GError **error)
{
    if (mg_trace_find_call_source(run->trace) == MG_CALLS_NONE)
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("%s has no system calls to find patterns in. Record with strace -f -ttt -T, "
              "or enable all system calls in LTTng."),
            run->trace->name);
    g_autoptr(MgExecutions) executions = mg_run_find_executions(run, error);
    if (executions == NULL)
        return false;
    g_autoptr(MgSystemCalls) calls = mg_system_calls_new(run->trace);
    mg_sequences_add_executions(sequences, executions, 0, calls);
    return true;
}

/* With no definition it takes the requests, and where there are none, what `executions` lists. */
static bool find_sequences(MgRun *run, MgSequences *sequences, GError **error)
{
    const MgCompareOptions *options = &run->choices->compare;
    if (options->has_definition && options->definition.sort != MG_EXECUTION_REQUEST)
        return add_executions(run, sequences, error);
    const bool insists = options->has_definition || run->choices->texts[MG_SET_RULES] != NULL;
    g_autoptr(MgRequests) requests = mg_run_find_requests(run, run, insists ? error : NULL);
    if (requests != NULL)
        mg_sequences_add_requests(sequences, requests);
    if (insists || sequences->list.length > 1)
        return requests != NULL;
    sequences->list.length = 0;
    return add_executions(run, sequences, error);
}

static bool run_patterns(MgRun *run, GError **error)
{
    g_auto(MgSequences) sequences = {0};
    if (!mg_run_load_range(run, error) || !find_sequences(run, &sequences, error))
        return false;
    mg_progress_begin(run->progress, _("Finding the patterns"));
    g_autoptr(MgPatternTable) table = mg_pattern_table_new(&sequences, run->choices->long_from);
    if (!mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_patterns(run->writer, table, run->trace);
    return true;
}

const MgCommand mg_patterns_command = {
    "patterns", N_("Cluster requests or executions by their patterns of system calls"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_CALLS | MG_TAKES_EXECUTIONS | MG_TAKES_PATTERNS,
    run_patterns};

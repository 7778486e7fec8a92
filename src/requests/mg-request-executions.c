#include "requests/mg-request-executions.h"

#include "compare/mg-tally.h"
#include "derive/mg-kernel.h"
#include "requests/mg-request-changes.h"

#include <math.h>

/* Data that scripts read, like the kernel's kinds. */
static const char *const waiting_names[MG_N_SPENDINGS] = {[MG_SPENT_RUNNABLE] = MG_KIND_RUNNABLE,
                                                          [MG_SPENT_BLOCKED] = MG_KIND_BLOCKED,
                                                          [MG_SPENT_QUEUED] = "Queued"};

typedef struct {
    MgTally *tally;
    const MgRequests *requests;
    MgStringId *names; /* by the calls' names */
    bool takes_all;
    MgPathId *paths; /* by kind of part */
    MgStringId waits[MG_N_SPENDINGS];
} Converter;

static void add_path(const Converter *converter, const MgRequest *request)
{
    const MgRequests *requests = converter->requests;
    MgTally *tally = converter->tally;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        const MgCaller *caller = mg_requests_get_caller(requests, stretch->caller);
        const bool is_arrival =
            i == request->first_stretch || stretch[-1].caller != stretch->caller;
        MgPathId path = mg_tally_get_path(tally, MG_ROOT_PATH, converter->names[caller->program]);
        mg_tally_get_cost(tally, path)->n_calls += is_arrival;
        if (stretch->call != MG_NONE) {
            path = mg_tally_get_path(
                tally, path, converter->names[requests->calls->list.items[stretch->call].name]);
            mg_tally_get_cost(tally, path)->n_calls +=
                is_arrival || stretch[-1].call != stretch->call;
        }
        if (converter->waits[stretch->spending] != MG_NONE &&
            (caller->knows_stalls || stretch->spending != MG_SPENT_BLOCKED)) {
            path = mg_tally_get_path(tally, path, converter->waits[stretch->spending]);
            mg_tally_get_cost(tally, path)->n_calls++;
        }
        mg_tally_get_cost(tally, path)->self += (double)(stretch->end - stretch->start);
    }
}

static void add_parts(const Converter *converter, const MgRequest *request)
{
    const MgRequests *requests = converter->requests;
    MgTally *tally = converter->tally;
    for (uint32_t at = request->first_part; at < request->end_part; at++) {
        const MgRequestPart *part = &requests->parts.items[at];
        if (!part->is_on_path && !converter->takes_all)
            continue;
        MgPathCost *cost = mg_tally_get_cost(tally, converter->paths[part->kind]);
        cost->n_calls++;
        cost->self += (double)(converter->takes_all ? part->own : part->on_path);
    }
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        if (stretch->spending != MG_SPENT_QUEUED)
            continue;
        const MgPathId path = converter->paths[requests->parts.items[stretch->part].kind];
        mg_tally_get_cost(tally, path)->self -= (double)(stretch->end - stretch->start);
        MgPathCost *cost = mg_tally_get_cost(
            tally, mg_tally_get_path(tally, path, converter->waits[MG_SPENT_QUEUED]));
        cost->n_calls++;
        cost->self += (double)(stretch->end - stretch->start);
    }
}

static void add_run(MgTally *tally, const MgRequests *requests, const uint32_t *numbers,
                    bool takes_all)
{
    const MgSystemCalls *calls = requests->calls;
    const uint32_t run = mg_tally_add_run(tally);
    g_autofree MgStringId *names = g_new0(MgStringId, mg_strings_count(&calls->names) + 1);
    g_autofree MgPathId *paths = g_new0(MgPathId, requests->part_kinds.length + 1);
    Converter converter = {tally, requests, names,
                           takes_all && requests->origin == MG_REQUESTS_FROM_SPANS, paths};
    for (MgStringId name = 0; name < mg_strings_count(&calls->names); name++)
        names[name] = mg_tally_get_name(tally, mg_system_calls_get_name(calls, name));
    for (size_t i = 0; i < requests->part_kinds.length; i++) {
        const MgPartKind *kind = &requests->part_kinds.items[i];
        paths[i] = mg_tally_get_path(
            tally, kind->parent != MG_NONE ? paths[kind->parent] : MG_ROOT_PATH, names[kind->name]);
    }
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++)
        converter.waits[spending] = waiting_names[spending] != NULL
                                        ? mg_tally_get_name(tally, waiting_names[spending])
                                        : MG_NONE;
    tally->executions->runs[run] =
        (MgRunFacts){mg_trace_ref(calls->trace), 0, 1, true, false, requests->n_clusters > 1};
    for (size_t i = 0; i < requests->list.length; i++) {
        const MgRequest *request = &requests->list.items[i];
        const MgCaller *entry =
            mg_requests_get_caller(requests, mg_request_find_entry(requests, request)->caller);
        (mg_requests_have_parts(requests) ? add_parts : add_path)(&converter, request);
        const MgTime cpu = request->spent[MG_SPENT_COMPUTING] + request->spent[MG_SPENT_IN_CALL];
        mg_tally_end(tally, (MgExecution){run, entry->resource, MAX(request->start, 0),
                                          request->latency, request->spent[MG_SPENT_COMPUTING],
                                          entry->knows_stalls ? cpu : MG_UNKNOWN_TIME,
                                          request->is_partial});
        MgExecution *execution = &mg_vector_last(&tally->executions->list);
        execution->score = (int32_t)lround(request->score * MG_METRIC_ONE);
        execution->cluster = (int32_t)numbers[request->cluster];
    }
}

static void number_clusters(const MgRequests *first, const MgRequests *run,
                            uint32_t numbers[MG_MAX_CLUSTERS])
{
    for (uint32_t id = 0; id < MG_MAX_CLUSTERS; id++)
        numbers[id] = id;
    g_autoptr(GArray) changes = run != first ? mg_requests_compare(first, run) : NULL;
    for (guint i = 0; changes != NULL && i < changes->len; i++) {
        const uint32_t *clusters = g_array_index(changes, MgClusterChange, i).clusters;
        if (clusters[1] != MG_NONE)
            numbers[clusters[1]] = mg_cluster_change_get_number(clusters);
    }
}

/* Each run has its own patterns. A sequence's source counts from the execution `first`. */
static void take_degrees(MgExecutions *executions, MgSequences *sequences, size_t first)
{
    g_autoptr(MgPatternTable) table = mg_pattern_table_new(sequences, 0);
    for (size_t i = 0; i < table->sequences.list.length && table->n_patterns > 0; i++) {
        MgExecution *execution =
            &executions->list.items[first + table->sequences.list.items[i].source];
        execution->anomaly = (int32_t)lround(table->anomaly_degrees[i] * MG_METRIC_ONE);
        execution->pattern = (int32_t)table->cluster_of[i] + 1;
    }
}

MgExecutions *mg_requests_make_executions(const MgRequests *const *runs, uint32_t n_runs,
                                          bool takes_all)
{
    g_auto(MgTally) tally = {0};
    uint32_t numbers[MG_MAX_CLUSTERS];
    mg_tally_init(&tally, &(MgDefinition){MG_EXECUTION_REQUEST});

    for (uint32_t run = 0; run < n_runs; run++) {
        const size_t first = tally.executions->list.length;
        MgSequences sequences = {0};
        mg_sequences_add_requests(&sequences, runs[run]);
        number_clusters(runs[0], runs[run], numbers);
        add_run(&tally, runs[run], numbers, takes_all);
        take_degrees(tally.executions, &sequences, first);
    }
    return mg_tally_steal(&tally);
}

void mg_executions_add_anomaly_degrees(MgExecutions *executions)
{
    for (uint32_t run = 0; run < executions->n_runs; run++) {
        MgTrace *trace = executions->runs[run].trace;
        if (mg_trace_find_call_source(trace) == MG_CALLS_NONE)
            continue;
        g_autoptr(MgSystemCalls) calls = mg_system_calls_new(trace);
        MgSequences sequences = {0};
        mg_sequences_add_executions(&sequences, executions, run, calls);
        take_degrees(executions, &sequences, 0);
    }
}

#include "compare/mg-proposal.h"

#include "base/mg-patterns.h"
#include "compare/mg-call-lanes.h"
#include "trace/mg-item.h"

#include <stdlib.h>

#define LEAST_CALLS 10
/* Of all calls. Time would be a poor guide, since it favours a function that only waits. */
#define LEAST_COVER 0.4
/* A callee that is called as often, and holds this share of the calls, is the task; its caller only
 * wraps it. */
#define WRAPPED_SHARE 0.8

typedef struct {
    uint64_t n_calls; /* the outermost */
    uint64_t n_with_callees;
    double n_held; /* those, and the calls inside them */
    double time;
    MgResourceId resource; /* the last seen, and how far it is counted there */
    MgTime counted_to;
} Function;

static void count_calls(const MgRecords *states, const MgLane *lane, Function *functions)
{
    for (MgRow row = lane->first_row; row < lane->end_row; row++) {
        Function *function = &functions[states->kind[row]];
        if (function->n_calls > 0 && function->resource == lane->resource &&
            states->start[row] < function->counted_to)
            continue;
        const bool has_callee =
            row + 1 < lane->end_row && states->depth[row + 1] > states->depth[row];
        const MgRow end =
            has_callee ? MAX(mg_lane_find_row(states, lane, states->end[row]), row + 1) : row + 1;
        *function = (Function){function->n_calls + 1,
                               function->n_with_callees + has_callee,
                               function->n_held + (double)(end - row),
                               function->time + (double)(states->end[row] - states->start[row]),
                               lane->resource,
                               states->end[row]};
    }
}

static bool is_task(const Function *function)
{
    return function->n_calls >= LEAST_CALLS && 2 * function->n_with_callees > function->n_calls;
}

typedef struct {
    Function *functions; /* by kind, and one more that is empty */
    uint32_t n_threads;
    double n_calls;
    bool is_sampled;
} Census;

static void count_samples(const MgTrace *trace, const MgLane *lane, Function *functions)
{
    const MgRecords *events = &trace->records[MG_RECORD_EVENT];
    for (MgRow row = lane->first_row; row < lane->end_row && events->fields != NULL; row++) {
        for (MgFieldsId field = events->fields[row]; field != MG_NO_FIELDS;
             field = mg_fields_next(trace, field)) {
            for (MgStackId stack = trace->field_values[field].stack;
                 trace->field_keys[field].type == MG_FIELD_STACK && stack != MG_NONE;
                 stack = trace->frames[stack].caller)
                functions[trace->frames[stack].function].time++;
        }
    }
}

static Census take_census(const MgTracePart *source)
{
    const MgTrace *trace = source->trace;
    g_auto(MgCallLanes) lanes = {0};
    mg_call_lanes_init(&lanes, source);
    Census census = {g_new0(Function, mg_strings_count(&trace->kinds) + 1),
                     .is_sampled = lanes.type == MG_RECORD_EVENT};
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        const MgLane *lane = lanes.calls[resource];
        if (lane != NULL && census.is_sampled)
            count_samples(trace, lane, census.functions);
        if (lane != NULL && !census.is_sampled)
            count_calls(&trace->records[MG_RECORD_STATE], lane, census.functions);
        census.n_calls += lane != NULL ? (double)(lane->end_row - lane->first_row) : 0;
        census.n_threads += lane != NULL;
    }
    return census;
}

MgDefinition mg_definition_propose(const MgTracePart *source, char **pattern)
{
    const uint32_t n_kinds = mg_strings_count(&source->trace->kinds);
    const Census census = take_census(source);
    g_autofree Function *functions = census.functions;
    const Function *most = &functions[n_kinds];
    for (const Function *function = functions; function < functions + n_kinds; function++)
        most = is_task(function) && function->n_held > most->n_held ? function : most;
    /* A thread that no sample caught would be missing from a mean over threads. */
    if (most->n_held <= LEAST_COVER * census.n_calls)
        return (MgDefinition){census.n_threads > 1 && !census.is_sampled ? MG_EXECUTION_THREAD
                                                                         : MG_EXECUTION_TRACE};
    const Function *best = most;
    for (const Function *function = functions; function < functions + n_kinds; function++) {
        if (is_task(function) && function->n_calls == most->n_calls &&
            function->n_held >= WRAPPED_SHARE * most->n_held && function->n_held < best->n_held)
            best = function;
    }
    *pattern =
        mg_pattern_dup_literal(mg_strings_get(&source->trace->kinds, (MgKindId)(best - functions)));
    return (MgDefinition){MG_EXECUTION_FUNCTION, *pattern};
}

static int compare_times(const void *first, const void *second, void *data)
{
    const Function *a = (const Function *)data + *(const MgKindId *)first;
    const Function *b = (const Function *)data + *(const MgKindId *)second;
    return a->time != b->time ? (a->time > b->time ? -1 : 1) : a < b ? -1 : 1;
}

GStrv mg_definition_dup_suggestions(const MgTracePart *source, MgExecutionSort sort, size_t limit)
{
    const MgTrace *trace = source->trace;
    const MgRecords *events = &trace->records[MG_RECORD_EVENT];
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    g_autofree Function *functions =
        sort == MG_EXECUTION_EVENTS ? g_new0(Function, n_kinds + 1) : take_census(source).functions;
    for (MgRow row = 0; row < events->n_rows && sort == MG_EXECUTION_EVENTS; row++)
        functions[events->kind[row]].time++;
    g_autofree MgKindId *order = g_new0(MgKindId, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        order[kind] = kind;
    qsort_r(order, n_kinds, sizeof *order, compare_times, functions);
    GStrv names = g_new0(char *, limit + 1);
    for (size_t i = 0; i < MIN(n_kinds, limit) && functions[order[i]].time > 0; i++)
        names[i] = g_strdup(mg_strings_get(&trace->kinds, order[i]));
    return names;
}

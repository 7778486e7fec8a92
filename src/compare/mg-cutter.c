#include "compare/mg-cutter.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "compare/mg-call-lanes.h"
#include "compare/mg-tally.h"
#include "derive/mg-kind-names.h"
#include "trace/mg-builder.h"
#include "trace/mg-item.h"

#include <math.h>
#include <stdlib.h>

#define UNKNOWN_FRAME "[unknown]"

typedef struct {
    MgRow row;
    MgPathId path;
} Call;

typedef struct {
    MgTally *tally;
    uint32_t run;
    const MgTrace *trace;
    MgCallLanes lanes;
    const MgRecords *records;
    MgScope range; /* with its end set */
    MgExecutionSort sort;
    bool takes_rest;
    bool has_unfinished;
    MgStringId *names; /* these three are by kind; a name is MG_NONE until used */
    bool *begins;
    bool *ends;
    MG_VECTOR(Call) open;
    MG_VECTOR(MgKindId) frames;
    /* Of the lane under way: the states that began before row `passed` and may still be open. */
    MG_VECTOR(MgRow) around;
    MgRow passed;
    double sample_weight; /* the sum of weights, or for a profile their greatest common divisor */
    uint64_t n_samples;
} Cutter;

static MgPathId descend(Cutter *cutter, MgPathId parent, MgKindId kind)
{
    if (cutter->names[kind] == MG_NONE)
        cutter->names[kind] =
            mg_tally_get_name(cutter->tally, mg_strings_get(&cutter->trace->kinds, kind));
    return mg_tally_get_path(cutter->tally, parent, cutter->names[kind]);
}

/* Gives the time from `*now` up to `until` to the innermost open calls, and closes those that end.
 * One that ends just then stays open if it is above `depth`, for a callee of no length. */
static void pass_time(Cutter *cutter, MgTime *now, MgTime until, uint16_t depth)
{
    while (cutter->open.length > 0) {
        const Call top = mg_vector_last(&cutter->open);
        const MgTime end = MIN(cutter->records->end[top.row], until);
        mg_tally_get_cost(cutter->tally, top.path)->self += (double)MAX(end - *now, 0);
        *now = MAX(*now, end);
        if (cutter->records->end[top.row] + (cutter->records->depth[top.row] < depth) > until)
            break;
        cutter->open.length--;
    }
    *now = until;
}

static void open_call(Cutter *cutter, MgRow row, MgTime *now)
{
    const MgRecords *states = cutter->records;
    pass_time(cutter, now, MAX(states->start[row], *now), states->depth[row]);
    const MgPathId parent =
        cutter->open.length > 0 ? mg_vector_last(&cutter->open).path : MG_ROOT_PATH;
    const MgPathId path = descend(cutter, parent, states->kind[row]);
    mg_tally_get_cost(cutter->tally, path)->n_calls++;
    mg_vector_push(&cutter->open, (Call){row, path});
}

/* The states of a lane from `from` to `to`, with those around them. Spans come in order of start.
 */
static void add_states(Cutter *cutter, const MgLane *lane, MgTime from, MgTime to)
{
    const MgRecords *states = cutter->records;
    for (; cutter->passed < lane->end_row && states->start[cutter->passed] < from;
         cutter->passed++) {
        while (cutter->around.length > 0 && states->end[mg_vector_last(&cutter->around)] <= from)
            cutter->around.length--;
        mg_vector_push(&cutter->around, cutter->passed);
    }
    MgTime now = from;
    cutter->open.length = 0;
    for (size_t i = 0; i < cutter->around.length; i++) {
        if (states->end[cutter->around.items[i]] > from)
            open_call(cutter, cutter->around.items[i], &now);
    }
    for (MgRow row = cutter->passed;
         row < lane->end_row && mg_scope_touches(&(MgScope){from, to}, cutter->trace,
                                                 states->start[row], states->end[row]);
         row++)
        open_call(cutter, row, &now);
    pass_time(cutter, &now, to, 0);
}

/* With `is_rooted`, only from the outermost frame that begins an execution. Returns its weight. */
static double add_sample(Cutter *cutter, MgRow row, bool is_rooted)
{
    const MgTrace *trace = cutter->trace;
    double weight = 1;
    cutter->frames.length = 0;
    for (MgFieldsId field = cutter->records->fields != NULL ? cutter->records->fields[row]
                                                            : MG_NO_FIELDS;
         field != MG_NO_FIELDS; field = mg_fields_next(trace, field)) {
        const MgFieldKey key = trace->field_keys[field];
        if (key.type == MG_FIELD_REAL &&
            strcmp(mg_strings_get(&trace->strings, key.name), MG_WEIGHT_FIELD) == 0)
            weight = trace->field_values[field].real;
        for (MgStackId stack = trace->field_values[field].stack;
             key.type == MG_FIELD_STACK && stack != MG_NONE; stack = trace->frames[stack].caller) {
            /* Their number varies with what garbage lay on the stack, and would part like paths. */
            if (strcmp(mg_strings_get(&trace->kinds, trace->frames[stack].function),
                       UNKNOWN_FRAME) != 0)
                mg_vector_push(&cutter->frames, trace->frames[stack].function);
        }
    }
    if (cutter->frames.length == 0)
        mg_vector_push(&cutter->frames, cutter->records->kind[row]);
    while (is_rooted && cutter->frames.length > 0 &&
           !cutter->begins[mg_vector_last(&cutter->frames)])
        cutter->frames.length--;
    if (cutter->frames.length == 0 || weight <= 0)
        return 0;
    MgPathId path = MG_ROOT_PATH;
    while (cutter->frames.length > 0)
        path = descend(cutter, path, cutter->frames.items[--cutter->frames.length]);
    mg_tally_get_cost(cutter->tally, path)->self += weight;

    cutter->n_samples++;
    if (!mg_trace_is_profile(trace))
        cutter->sample_weight += weight;
    for (double other = weight; mg_trace_is_profile(trace) && other >= 1;) {
        const double rest = fmod(cutter->sample_weight, other);
        cutter->sample_weight = other;
        other = rest;
    }
    return weight;
}

/* Returns the time of the first sample taken, or MG_UNKNOWN_TIME. */
static MgTime add_samples(Cutter *cutter, const MgLane *lane, MgTime from, MgTime to)
{
    MgTime first = MG_UNKNOWN_TIME;
    const MgRow end = mg_lane_find_row(cutter->records, lane, to + (to == cutter->trace->duration));
    for (MgRow row = mg_lane_find_row(cutter->records, lane, from); row < end; row++) {
        if (add_sample(cutter, row, cutter->sort == MG_EXECUTION_FUNCTION) > 0 &&
            first == MG_UNKNOWN_TIME)
            first = cutter->records->start[row];
    }
    return first;
}

static bool is_sampled(const Cutter *cutter)
{
    return cutter->lanes.type == MG_RECORD_EVENT;
}

static MgTime round_time(double amount)
{
    return llround(MIN(amount, (double)MG_TIME_MAX));
}

/* An `end` of MG_UNKNOWN_TIME makes the duration that of the tree. */
static void end_execution(Cutter *cutter, MgResourceId resource, MgTime start, MgTime end,
                          MgTime cpu)
{
    MgExecutions *executions = cutter->tally->executions;
    const double total =
        mg_tally_end(cutter->tally, (MgExecution){cutter->run, resource, start, .cpu = cpu});
    MgExecution *execution = &mg_vector_last(&executions->list);
    MgPathCost *costs = executions->costs.items + execution->first_cost;
    execution->duration = end != MG_UNKNOWN_TIME ? end - start : round_time(total);
    if (cutter->sort == MG_EXECUTION_FUNCTION) {
        execution->self = execution->n_costs > 1 ? round_time(costs[1].self) : 0;
        execution->is_unfinished = cutter->has_unfinished && end == cutter->trace->duration;
    } else if (cutter->sort < MG_EXECUTION_TRACE && !is_sampled(cutter)) {
        /* Time in no call is the execution's own. */
        execution->self = execution->duration - round_time(total);
        costs[0].self = (double)execution->self;
        costs[0].total = (double)execution->duration;
    }
}

static void cut_calls(Cutter *cutter, const MgLane *lane)
{
    const MgRecords *states = cutter->records;
    for (MgRow first = mg_lane_find_row(states, lane, cutter->range.from);
         first < lane->end_row && mg_scope_touches(&cutter->range, cutter->trace,
                                                   states->start[first], states->start[first]);) {
        if (!cutter->begins[states->kind[first]]) {
            first++;
            continue;
        }
        const MgTime start = states->start[first];
        const MgTime end = states->end[first];
        MgTime now = start;
        cutter->open.length = 0;
        open_call(cutter, first, &now);
        /* One that overlaps this call, and outlasts it, is no part of it. */
        MgRow next = lane->end_row;
        MgRow row = first + 1;
        for (; row < lane->end_row && states->start[row] <= end &&
               (states->start[row] < end || states->depth[row] > states->depth[first]);
             row++) {
            if (states->end[row] <= end)
                open_call(cutter, row, &now);
            else
                next = MIN(next, row);
        }
        pass_time(cutter, &now, end, 0);
        end_execution(cutter, lane->resource, start, end,
                      mg_call_lanes_measure_cpu(&cutter->lanes, lane->resource, start, end,
                                                states->fields != NULL ? states->fields[first]
                                                                       : MG_NO_FIELDS));
        first = MIN(next, row);
    }
}

/* False if there is nothing in it. */
static bool add_span(Cutter *cutter, const MgLane *lane, MgTime from, MgTime to)
{
    if (lane != NULL && is_sampled(cutter))
        return add_samples(cutter, lane, from, to) != MG_UNKNOWN_TIME;
    if (lane != NULL && (to > from || cutter->trace->duration == 0))
        add_states(cutter, lane, from, to);
    return cutter->tally->executions->costs.length > cutter->tally->first_cost;
}

static void begin_lane(Cutter *cutter, const MgLane *lane)
{
    cutter->around.length = 0;
    cutter->passed = lane != NULL ? lane->first_row : 0;
}

typedef struct {
    MgResourceId resource;
    MgTime time;
    MgTime end; /* of a beginning: when it was ended, or MG_UNKNOWN_TIME */
    MgKindId kind;
} Marker;

static int compare_markers(const void *first, const void *second, void *unused)
{
    const Marker *a = first;
    const Marker *b = second;
    return a->resource != b->resource ? (a->resource < b->resource ? -1 : 1)
                                      : (a->time > b->time) - (a->time < b->time);
}

/* An end closes the latest beginning on its resource. An event that is both closes one and begins
 * the next. */
static void cut_between_events(Cutter *cutter)
{
    const MgRecords *events = &cutter->trace->records[MG_RECORD_EVENT];
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Marker));
    for (const MgLane *lane = events->lanes; lane < events->lanes + events->n_lanes; lane++) {
        for (MgRow row = lane->first_row;
             row < lane->end_row && mg_scope_has(&cutter->range, lane->resource); row++) {
            const Marker marker = {lane->resource, events->start[row], MG_UNKNOWN_TIME,
                                   events->kind[row]};
            if (cutter->begins[marker.kind] || cutter->ends[marker.kind])
                g_array_append_val(list, marker);
        }
    }
    g_array_sort_with_data(list, compare_markers, NULL);
    Marker *markers = (Marker *)(void *)list->data;
    g_autofree guint *open = g_new0(guint, list->len + 1);
    for (guint i = 0, depth = 0; i < list->len; i++) {
        depth = i > 0 && markers[i].resource == markers[i - 1].resource ? depth : 0;
        if (cutter->ends[markers[i].kind] && depth > 0)
            markers[open[--depth]].end = markers[i].time;
        if (cutter->begins[markers[i].kind])
            open[depth++] = i;
    }
    for (guint i = 0; i < list->len; i++) {
        const Marker *marker = &markers[i];
        const MgLane *lane = cutter->lanes.calls[marker->resource];
        if (i == 0 || marker->resource != marker[-1].resource)
            begin_lane(cutter, lane);
        if (marker->end == MG_UNKNOWN_TIME ||
            !mg_scope_touches(&cutter->range, cutter->trace, marker->time, marker->time))
            continue;
        add_span(cutter, lane, marker->time, marker->end);
        end_execution(cutter, marker->resource, marker->time, marker->end,
                      mg_call_lanes_measure_cpu(&cutter->lanes, marker->resource, marker->time,
                                                marker->end, MG_NO_FIELDS));
    }
}

/* Samples do not tell where one call ends and the next begins, so a function's samples on a thread
 * are one execution. */
static void cut_lane(Cutter *cutter, const MgLane *lane)
{
    const MgRecords *records = cutter->records;
    MgTime from = cutter->range.from;
    MgTime to = cutter->range.to;
    begin_lane(cutter, lane);
    if (cutter->sort == MG_EXECUTION_TRACE) {
        add_span(cutter, lane, from, to);
    } else if (cutter->sort == MG_EXECUTION_AREA) {
        if (!cutter->takes_rest || from > 0)
            add_span(cutter, lane, cutter->takes_rest ? 0 : from, cutter->takes_rest ? from : to);
        if (cutter->takes_rest && to < cutter->trace->duration)
            add_span(cutter, lane, to, cutter->trace->duration);
        end_execution(cutter, lane->resource, from, MG_UNKNOWN_TIME, MG_UNKNOWN_TIME);
    } else if (is_sampled(cutter)) {
        from = add_samples(cutter, lane, from, to);
        if (from != MG_UNKNOWN_TIME)
            end_execution(cutter, lane->resource, from, MG_UNKNOWN_TIME, MG_UNKNOWN_TIME);
    } else if (cutter->sort == MG_EXECUTION_FUNCTION) {
        cut_calls(cutter, lane);
    } else {
        MgTime last = 0;
        for (MgRow row = lane->first_row; row < lane->end_row; row++)
            last = MAX(last, records->end[row]);
        from = MAX(from, records->start[lane->first_row]);
        to = MIN(to, last);
        if (add_span(cutter, lane, from, to))
            end_execution(
                cutter, lane->resource, from, to,
                mg_call_lanes_measure_cpu(&cutter->lanes, lane->resource, from, to, MG_NO_FIELDS));
    }
}

static bool *match_kinds(const MgTrace *trace, const char *pattern)
{
    g_autofree char *wanted = mg_kind_dup_common_name(pattern != NULL ? pattern : "");
    bool *matches = g_new0(bool, mg_strings_count(&trace->kinds) + 1);
    for (MgKindId kind = 0; pattern != NULL && kind < mg_strings_count(&trace->kinds); kind++) {
        g_autofree char *key = mg_kind_dup_common_name(mg_strings_get(&trace->kinds, kind));
        matches[kind] = mg_pattern_matches(pattern, mg_strings_get(&trace->kinds, kind)) ||
                        strcmp(key, wanted) == 0;
    }
    return matches;
}

static void cut_run(MgTally *tally, const MgTracePart *source, const MgDefinition *definition,
                    const MgProgress *progress)
{
    MgExecutions *executions = tally->executions;
    const MgTrace *trace = source->trace;
    const size_t n_before = executions->list.length;
    const size_t n_kinds = mg_strings_count(&trace->kinds) + 1;
    Cutter cutter = {tally,
                     mg_tally_add_run(tally),
                     trace,
                     .range = {source->scope.from, mg_scope_get_end(&source->scope, trace),
                               source->scope.resources},
                     definition->sort,
                     source->takes_rest,
                     .names =
                         memset(g_new(MgStringId, n_kinds), 0xFF, n_kinds * sizeof(MgStringId)),
                     match_kinds(trace, definition->pattern),
                     match_kinds(trace, definition->end_pattern)};
    mg_call_lanes_init(&cutter.lanes, source);
    cutter.records = &trace->records[cutter.lanes.type];
    for (size_t i = 0; i < trace->repairs.length; i++)
        cutter.has_unfinished |=
            strcmp(trace->repairs.items[i].sort->id, mg_repair_unfinished.id) == 0;

    if (definition->sort == MG_EXECUTION_EVENTS)
        cut_between_events(&cutter);
    for (MgResourceId resource = 0;
         resource < trace->n_resources && definition->sort != MG_EXECUTION_EVENTS &&
         !mg_progress_is_cancelled(progress);
         resource++) {
        if (cutter.lanes.calls[resource] != NULL)
            cut_lane(&cutter, cutter.lanes.calls[resource]);
    }
    if (executions->costs.length > tally->first_cost)
        end_execution(&cutter, MG_ROOT, cutter.range.from,
                      is_sampled(&cutter) ? MG_UNKNOWN_TIME : cutter.range.to, MG_UNKNOWN_TIME);

    MgRunFacts *facts = &executions->runs[cutter.run];
    *facts = (MgRunFacts){
        mg_trace_ref(source->trace),
        cutter.sample_weight / (mg_trace_is_profile(trace) ? 1 : (double)MAX(cutter.n_samples, 1)),
        1, is_sampled(&cutter) ? trace->weight_unit : MG_WEIGHT_TIME, cutter.lanes.is_estimated};
    for (size_t i = n_before; i < executions->list.length; i++)
        facts->has_finished |= !executions->list.items[i].is_unfinished;
    mg_call_lanes_clear(&cutter.lanes);
    g_free(cutter.names);
    g_free(cutter.begins);
    g_free(cutter.ends);
    g_free(cutter.open.items);
    g_free(cutter.frames.items);
    g_free(cutter.around.items);
}

static int compare_executions(const void *first, const void *second)
{
    const MgExecution *a = first;
    const MgExecution *b = second;
    if (a->run != b->run || a->start != b->start)
        return a->run < b->run || (a->run == b->run && a->start < b->start) ? -1 : 1;
    return a->first_cost < b->first_cost ? -1 : 1;
}

static bool refuse(const MgTrace *trace, const MgDefinition *definition, GError **error)
{
    g_autofree char *pattern =
        mg_text_dup_excerpt(mg_span(definition->pattern != NULL ? definition->pattern : ""));
    if (definition->sort == MG_EXECUTION_FUNCTION)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no call of “%s” there. “margay-cli stats” lists its functions; "
                         "--track chooses another track."),
                       trace->name, pattern);
    if (definition->sort == MG_EXECUTION_EVENTS)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no event “%s” that is followed by its end. “margay-cli stats "
                         "--measure events” lists its events."),
                       trace->name, pattern);
    return mg_fail(
        error, MG_ERROR_INPUT,
        _("%s has no calls, states or stacks there. Widen the range, or choose another --track."),
        trace->name);
}

MgExecutions *mg_executions_new(const MgTracePart *sources, uint32_t n_runs,
                                const MgDefinition *definition, MgProgress *progress,
                                GError **error)
{
    mg_progress_begin(progress, _("Finding the executions"));
    g_auto(MgTally) tally = {0};
    mg_tally_init(&tally, definition);
    for (uint32_t run = 0; run < n_runs; run++) {
        const size_t n_before = tally.executions->list.length;
        cut_run(&tally, &sources[run], definition, progress);
        if (!mg_progress_check(progress, error) || (tally.executions->list.length == n_before &&
                                                    !refuse(sources[run].trace, definition, error)))
            return NULL;
    }
    if (tally.executions->list.length > 1)
        qsort(tally.executions->list.items, tally.executions->list.length, sizeof(MgExecution),
              compare_executions);
    return mg_tally_steal(&tally);
}

#include "workspace/mg-comparison.h"

#include "compare/mg-proposal.h"
#include "requests/mg-request-executions.h"
#include "workspace/mg-phase-choices.h"

static bool has_track(const MgTrace *trace, const char *track)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const MgStringId name = mg_strings_find(&trace->strings, mg_span(track));
    for (uint32_t i = 0; i < states->n_lanes; i++) {
        if (states->lanes[i].track == name)
            return true;
    }
    return trace->n_samples > 0 && strcmp(track, MG_SAMPLE_TRACK) == 0;
}

MgTracePart mg_choices_make_source(const MgChoices *choices, MgTrace *trace, const MgScope *scope)
{
    const char *track = choices->model.track;
    MgTracePart source = {trace, .track = track != NULL && has_track(trace, track) ? track : NULL};
    mg_scope_assign(&source.scope, scope);
    mg_scope_filter(&source.scope, trace, choices->model.resources,
                    choices->model.hidden_resources);
    return source;
}

MgRequests *mg_choices_find_requests(const MgChoices *choices, MgTrace *trace, MgProgress *progress,
                                     GError **error)
{
    g_autoptr(MgRules) rules =
        mg_rules_new((const char *const *)choices->texts[MG_SET_RULES], error);
    const MgScope *range = &choices->model.scope;
    return rules != NULL ? mg_requests_new(trace, rules, range->from, range->to, progress, error)
                         : NULL;
}

static MgExecutions *find_requests(const MgChoices *choices, const MgTracePart *sources,
                                   uint32_t n_runs, MgProgress *progress, GError **error)
{
    g_autoptr(MgRequests) first =
        mg_choices_find_requests(choices, sources[0].trace, progress, error);
    g_autoptr(MgRequests) second =
        first != NULL && n_runs > 1
            ? mg_choices_find_requests(choices, sources[1].trace, progress, error)
            : NULL;
    if (first == NULL || (n_runs > 1 && second == NULL) || !mg_requests_check_any(first, error) ||
        (second != NULL && !mg_requests_check_any(second, error)))
        return NULL;
    return mg_requests_make_executions((const MgRequests *[]){first, second}, n_runs);
}

/* A function that is proposed for one run may be missing from the other. */
static MgExecutions *find_as_proposed(const MgTracePart *sources, uint32_t n_runs,
                                      MgProgress *progress, GError **error)
{
    g_autofree char *pattern = NULL;
    const MgDefinition definition = mg_definition_propose(sources, &pattern);
    MgExecutions *executions =
        pattern != NULL ? mg_executions_new(sources, n_runs, &definition, progress, NULL) : NULL;
    return executions != NULL
               ? executions
               : mg_executions_new(sources, n_runs,
                                   pattern != NULL ? &(MgDefinition){MG_EXECUTION_TRACE}
                                                   : &definition,
                                   progress, error);
}

/* Clears the sources. NULL for `definition` takes the one proposed. */
static MgExecutions *find_and_reshape(const MgChoices *choices, const MgDefinition *definition,
                                      MgTracePart *sources, uint32_t n_runs, MgProgress *progress,
                                      GError **error)
{
    const MgCompareOptions *options = &choices->compare;
    g_autoptr(MgExecutions) executions =
        definition == NULL ? find_as_proposed(sources, n_runs, progress, error)
        : definition->sort == MG_EXECUTION_REQUEST
            ? find_requests(choices, sources, n_runs, progress, error)
            : mg_executions_new(sources, n_runs, definition, progress, error);
    if (executions != NULL && executions->definition.sort < MG_EXECUTION_TRACE)
        mg_executions_add_anomaly_degrees(executions);
    for (uint32_t run = 0; run < n_runs; run++)
        mg_scope_clear(&sources[run].scope);
    if (executions == NULL || !(options->inverts || options->folds_recursion))
        return g_steal_pointer(&executions);
    return mg_executions_reshape(executions, options->folds_recursion, options->inverts);
}

MgExecutions *mg_choices_find_executions(const MgChoices *choices, MgTrace *trace, MgTrace *other,
                                         MgProgress *progress, GError **error)
{
    const MgScope range = {choices->model.scope.from, choices->model.scope.to};
    MgTracePart sources[MG_MAX_RUNS] = {mg_choices_make_source(choices, trace, &range)};
    if (other != NULL)
        sources[1] = mg_choices_make_source(choices, other, &range);
    g_autoptr(MgExecutions) executions = find_and_reshape(
        choices, choices->compare.has_definition ? &choices->compare.definition : NULL, sources,
        other != NULL ? 2 : 1, progress, error);
    return executions == NULL || !choices->compare.uses_phases ||
                   mg_choices_mark_phases(choices, executions, progress, error)
               ? g_steal_pointer(&executions)
               : NULL;
}

static MgTime measure(const MgScope *scope, const MgTrace *trace)
{
    return mg_scope_get_end(scope, trace) - scope->from;
}

static double find_mean(const MgExecutions *executions, uint32_t run)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < executions->list.length; i++) {
        sum +=
            executions->list.items[i].run == run ? (double)executions->list.items[i].duration : 0;
        count += executions->list.items[i].run == run;
    }
    return sum / (double)count;
}

/* By the time in calls, since a thread may have lived through only part of the reference. Samples
 * do not tell that, so they go by the clock. 0 if the reference has nothing. */
static double find_scale(const MgExecutions *executions, const MgAreaPair *areas)
{
    const MgTime own = measure(&areas->reference, areas->trace);
    const MgTime length = areas->takes_rest ? areas->trace->duration - own : own;
    const double reference = find_mean(executions, 0);
    const double area = find_mean(executions, 1);
    if (reference == 0 || length == 0)
        return 0;
    return executions->runs[0].sample_weight == 0 && area > 0
               ? area / reference
               : (double)measure(&areas->scope, areas->trace) / (double)length;
}

MgDifference *mg_choices_compare_areas(const MgChoices *choices, const MgAreaPair *areas,
                                       MgProgress *progress, GError **error)
{
    MgTracePart sources[] = {
        mg_choices_make_source(choices, areas->reference_trace, &areas->reference),
        mg_choices_make_source(choices, areas->trace, &areas->scope)};
    sources->takes_rest = areas->takes_rest;
    g_autoptr(MgExecutions) executions =
        find_and_reshape(choices, &(MgDefinition){MG_EXECUTION_AREA}, sources,
                         G_N_ELEMENTS(sources), progress, error);
    if (executions == NULL)
        return NULL;
    if (areas->reference_trace == areas->trace)
        executions->runs[0].scale = find_scale(executions, areas);
    g_autoptr(MgGroups) groups = mg_groups_new(
        executions, (const char *[]){executions->runs[0].scale > 0 ? NULL : "none", NULL}, false);
    return mg_difference_new(groups);
}

void mg_area_pair_clear(MgAreaPair *areas)
{
    g_clear_pointer(&areas->trace, mg_trace_unref);
    g_clear_pointer(&areas->reference_trace, mg_trace_unref);
    mg_scope_clear(&areas->scope);
    mg_scope_clear(&areas->reference);
}

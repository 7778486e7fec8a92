#include "study/results/mg-execution-results.h"

#include "base/mg-i18n.h"
#include "compare/mg-cutter.h"
#include "compare/mg-merge.h"
#include "compare/mg-proposal.h"
#include "compare/mg-renames.h"
#include "compare/mg-reshape.h"
#include "derive/mg-span-forest.h"
#include "phases/mg-signatures.h"
#include "requests/mg-request-executions.h"
#include "study/mg-batch.h"
#include "study/results/mg-phase-results.h"
#include "study/results/mg-request-results.h"
#include "study/results/mg-shape-results.h"

#define N_SUGGESTIONS 20

const MgSetting mg_function_setting = {"function", MG_SETTING_TEXT, N_("PATTERN"),
                                       N_("An execution is an outermost call of this function"),
                                       .displaced = {&mg_begin_setting, &mg_each_setting}};

const MgSetting mg_begin_setting = {"begin", MG_SETTING_TEXT, N_("PATTERN"),
                                    N_("An execution begins at this event"),
                                    .displaced = {&mg_function_setting, &mg_each_setting}};

/* Its words follow MgExecutionSort, from MG_EXECUTION_THREAD. */
const MgSetting mg_each_setting = {"each",
                                   MG_SETTING_WORD,
                                   N_("WHOLE"),
                                   N_("An execution is each thread, trace or request"),
                                   .words =
                                       (const char *const[]){"thread", "trace", "request", NULL},
                                   .displaced = {&mg_function_setting, &mg_begin_setting}};

const MgSetting mg_end_setting = {"end", MG_SETTING_TEXT, N_("PATTERN"),
                                  N_("It ends at this event (the next that begins one)")};

const MgSetting mg_invert_setting = {"invert", MG_SETTING_SWITCH,
                                     .help = N_("Start each path at its innermost function")};

const MgSetting mg_fold_recursion_setting = {
    "fold-recursion", MG_SETTING_SWITCH,
    .help = N_("Count a function that calls itself as one frame")};

static bool check_filter(const MgStudy *study, const char *const *texts, GError **error)
{
    MgFilter filter = mg_filter_new();
    return mg_filter_parse(&filter, *texts, NULL, error);
}

const MgSetting mg_a_setting = {
    "a", MG_SETTING_TEXT, N_("FILTER"),
    N_("Group A, as in 'duration<1.5ms,start>2s'; or all, rest or none"), .check = check_filter};

const MgSetting mg_b_setting = {"b", MG_SETTING_TEXT, N_("FILTER"),
                                N_("Group B, as in 'duration>p95'"), .check = check_filter};

const MgSetting mg_filter_setting = {"filter", MG_SETTING_TEXT, N_("FILTER"),
                                     N_("List only these, as in 'duration>1.5ms'"),
                                     .check = check_filter};

const MgSetting mg_run_points_setting = {"run-points", MG_SETTING_SWITCH};

static void *compute_definition(const MgInputs *inputs, GError **error)
{
    const char *function = mg_get_text(inputs, &mg_function_setting);
    const char *begin = mg_get_text(inputs, &mg_begin_setting);
    const char *end = mg_get_text(inputs, &mg_end_setting);
    if (function != NULL)
        return MG_BOX(MgDefinition, MG_EXECUTION_FUNCTION, function);
    if (begin != NULL)
        return MG_BOX(MgDefinition, MG_EXECUTION_EVENTS, begin, end != NULL ? end : begin);
    return mg_is_set(inputs, &mg_each_setting)
               ? MG_BOX(MgDefinition, MG_EXECUTION_THREAD + mg_get_count(inputs, &mg_each_setting))
               : NULL;
}

const MgResultType mg_definition_result = {
    "definition",
    .reads.settings = {&mg_function_setting, &mg_begin_setting, &mg_each_setting, &mg_end_setting},
    .compute = compute_definition,
    .free = g_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

static void *compute_uses_phases(const MgInputs *inputs, GError **error)
{
    bool uses_phases = false;
    for (const MgSetting *const *setting =
             (const MgSetting *[]){&mg_a_setting, &mg_b_setting, &mg_filter_setting, NULL};
         *setting != NULL; setting++) {
        MgFilter filter = mg_filter_new();
        if (mg_is_set(inputs, *setting))
            mg_filter_parse(&filter, mg_get_text(inputs, *setting), NULL, NULL);
        uses_phases |= mg_filter_limits(&filter, MG_METRIC_PHASE);
    }
    return GINT_TO_POINTER(uses_phases);
}

/* Finding phases takes time, so executions get theirs only if a filter asks. Through this result, a
 * filter that changes otherwise leaves the executions as they are. */
static const MgResultType uses_phases_result = {
    "use of phases",
    .reads.settings = {&mg_a_setting, &mg_b_setting, &mg_filter_setting},
    .compute = compute_uses_phases,
    .is_of_all_runs = true,
    .is_quick = true,
};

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

MgTracePart mg_make_trace_part(const MgInputs *inputs, const MgScope *scope)
{
    g_return_val_if_fail(inputs != NULL && scope != NULL, (MgTracePart){0});
    MgTrace *trace = mg_get_trace(inputs);
    const char *track = mg_get_text(inputs, &mg_track_setting);
    MgTracePart part = {trace, .track = track != NULL && has_track(trace, track) ? track : NULL};
    mg_scope_assign(&part.scope, scope);
    mg_scope_filter(&part.scope, trace, mg_get_texts(inputs, &mg_resource_setting),
                    mg_get_texts(inputs, &mg_hide_resource_setting));
    return part;
}

MgExecutions *mg_executions_take_shape(MgExecutions *executions, const MgInputs *inputs)
{
    const bool inverts = mg_get_switch(inputs, &mg_invert_setting);
    const bool folds = mg_get_switch(inputs, &mg_fold_recursion_setting);
    if (executions == NULL || !(inverts || folds))
        return executions;
    g_autoptr(MgExecutions) plain = executions;
    return mg_executions_reshape(plain, folds, inverts);
}

static MgExecutions *find_requests(const MgInputs *inputs, GError **error)
{
    const uint32_t n_runs = mg_count_runs(inputs);
    g_autofree const MgRequests **runs = g_new(const MgRequests *, n_runs);
    for (MgRunId run = 0; run < n_runs; run++) {
        runs[run] = mg_inputs_need(MG_IN_RUN(inputs, run), &mg_requests_result, error);
        if (runs[run] == NULL || !mg_requests_check_any(runs[run], error))
            return NULL;
    }
    return mg_requests_make_executions(runs, n_runs, mg_get_switch(inputs, &mg_off_path_setting));
}

/* A function that is proposed for the first run may be missing from another. */
static MgExecutions *find_as_proposed(const MgTracePart *parts, uint32_t n_runs,
                                      MgProgress *progress, GError **error)
{
    g_autofree char *pattern = NULL;
    const MgDefinition proposed = mg_definition_propose(parts, &pattern);
    if (pattern == NULL)
        return mg_executions_new(parts, n_runs, &proposed, progress, error);
    MgExecutions *executions = mg_executions_new(parts, n_runs, &proposed, progress, NULL);
    return executions != NULL
               ? executions
               : mg_executions_new(parts, n_runs, &(MgDefinition){MG_EXECUTION_TRACE}, progress,
                                   error);
}

/* `definition` may be NULL. */
static MgExecutions *find_in_traces(const MgInputs *inputs, const MgDefinition *definition,
                                    GError **error)
{
    const uint32_t n_runs = mg_count_runs(inputs);
    const MgScope range = mg_get_range(inputs);
    g_autofree MgTracePart *parts = g_new(MgTracePart, n_runs);
    for (MgRunId run = 0; run < n_runs; run++)
        parts[run] = mg_make_trace_part(MG_IN_RUN(inputs, run), &range);
    MgExecutions *executions =
        definition != NULL ? mg_executions_new(parts, n_runs, definition, inputs->progress, error)
                           : find_as_proposed(parts, n_runs, inputs->progress, error);
    for (MgRunId run = 0; run < n_runs; run++)
        mg_scope_clear(&parts[run].scope);
    if (executions != NULL && executions->definition.sort < MG_EXECUTION_TRACE)
        mg_executions_add_anomaly_degrees(executions);
    return executions;
}

static void mark_run(MgExecutions *executions, MgRunId run, const MgPhaseMaps *maps,
                     const MgTimeWindows *windows)
{
    const MgTime from = mg_time_windows_get(windows, 0)->start;
    size_t judged = SIZE_MAX;
    MgVerdict verdict = {0};
    for (size_t i = 0; i < executions->list.length; i++) {
        MgExecution *execution = &executions->list.items[i];
        const size_t window = (size_t)((execution->start - from) / maps->space.length);
        if (execution->run != run || execution->start < from || window >= windows->len)
            continue;
        if (window != judged)
            verdict = mg_phase_maps_judge(maps, mg_time_windows_get(windows, window));
        judged = window;
        execution->phase = verdict.oddity == MG_ORDINARY ? (int32_t)verdict.phase + 1 : 0;
    }
}

/* Gives each execution the phase in which it starts. All runs are judged by the first's maps. */
static bool mark_phases(const MgInputs *inputs, MgExecutions *executions, GError **error)
{
    const MgPhases *phases = mg_inputs_need(MG_IN_RUN(inputs, 0), &mg_phases_result, error);
    if (phases == NULL)
        return false;
    mark_run(executions, 0, phases->maps, phases->windows);
    const MgScope range = mg_get_range(inputs);
    for (MgRunId run = 1; run < executions->n_runs; run++) {
        g_auto(MgWindowing) windowing = mg_windowing_copy(&phases->windowing);
        g_autoptr(MgTimeWindows) windows =
            mg_trace_cut_windows(executions->runs[run].trace, range.from, range.to, 1, &windowing,
                                 inputs->progress, error);
        if (windows == NULL)
            return false;
        mark_run(executions, run, phases->maps, windows);
    }
    return true;
}

static void *detach(void *executions)
{
    return mg_executions_detach(executions);
}

/* Unasked, each run of a batch is one execution: a proposal could differ from run to run. */
static void *compute_batch_executions(const MgInputs *inputs, GError **error)
{
    static const MgHarvestType type = {&mg_executions_result, detach,
                                       (GDestroyNotify)mg_executions_unref};
    if (!mg_is_set(inputs, &mg_batch_setting))
        return NULL;
    const MgDefinition *asked = mg_get_definition(inputs);
    const MgDefinition definition = asked != NULL ? *asked : (MgDefinition){MG_EXECUTION_TRACE};
    g_autoptr(MgStudy) model = mg_study_new();
    if (definition.sort >= MG_EXECUTION_THREAD)
        mg_study_set_text(model, &mg_each_setting,
                          mg_each_setting.words[definition.sort - MG_EXECUTION_THREAD], NULL);
    else
        mg_study_set_text(model,
                          definition.sort == MG_EXECUTION_EVENTS ? &mg_begin_setting
                                                                 : &mg_function_setting,
                          definition.pattern, NULL);
    mg_study_set_text(model, &mg_end_setting, definition.end_pattern, NULL);
    return mg_batch_harvest(inputs, mg_batch_executions_result.reads.settings, model, &type, error);
}

const MgResultType mg_batch_executions_result = {
    "executions of the batch",
    .reads = {{&mg_definition_result},
              {&mg_batch_setting, &mg_format_setting, &mg_time_unit_setting, &mg_symbols_setting,
               &mg_keep_clocks_setting, &mg_strict_setting, &mg_no_cache_setting, &mg_track_setting,
               &mg_resource_setting, &mg_hide_resource_setting, &mg_rules_setting, &mg_from_setting,
               &mg_to_setting, &mg_sample_type_setting, &mg_off_path_setting}},
    .compute = compute_batch_executions,
    .free = (GDestroyNotify)mg_harvest_free,
    .is_of_all_runs = true,
};

static MgExecutions *find_plain(const MgInputs *inputs, const char *sides, GError **error)
{
    const MgHarvest *harvest = mg_inputs_get(inputs, &mg_batch_executions_result);
    const MgDefinition *definition = mg_get_definition(inputs);
    if (!mg_batch_check(harvest, sides, error))
        return NULL;
    if (harvest == NULL)
        return (definition != NULL ? definition->sort == MG_EXECUTION_REQUEST
                                   : mg_trace_has_spans(mg_get_trace(MG_IN_RUN(inputs, 0))))
                   ? find_requests(inputs, error)
                   : find_in_traces(inputs, definition, error);
    if (mg_inputs_get(inputs, &uses_phases_result) != NULL) {
        g_set_error(error, MG_ERROR, MG_ERROR_USAGE,
                    _("Groups of runs have no phases. Take “phase” out of the filters."));
        return NULL;
    }
    return mg_executions_join((MgExecutions *const *)harvest->values,
                              mg_get_texts(inputs, &mg_batch_setting), harvest->n_runs);
}

static void *compute_executions(const MgInputs *inputs, GError **error)
{
    if (!mg_range_check(inputs, mg_get_trace(MG_IN_RUN(inputs, 0)), error))
        return NULL;
    g_autofree char *sides = mg_batch_dup_sides(inputs);
    MgExecutions *plain = find_plain(inputs, sides, error);
    if (plain == NULL)
        return NULL;
    if (plain->n_runs > 1 && (mg_batch_has_sides(inputs) || mg_is_set(inputs, &mg_batch_setting)))
        plain->sides = g_steal_pointer(&sides);
    g_autoptr(MgExecutions) executions =
        mg_executions_take_shape(mg_executions_match_names(plain), inputs);
    if (mg_inputs_get(inputs, &uses_phases_result) != NULL &&
        !mark_phases(inputs, executions, error))
        return NULL;
    return g_steal_pointer(&executions);
}

const MgResultType mg_executions_result = {
    "executions",
    .reads = {{&mg_trace_result, &mg_definition_result, &uses_phases_result,
               &mg_batch_executions_result},
              {&mg_track_setting, &mg_resource_setting, &mg_hide_resource_setting,
               &mg_invert_setting, &mg_fold_recursion_setting, &mg_from_setting, &mg_to_setting,
               &mg_batch_setting, &mg_sides_setting, &mg_off_path_setting}},
    .may_read = {&mg_requests_result, &mg_phases_result},
    .compute = compute_executions,
    .free = (GDestroyNotify)mg_executions_unref,
    .is_of_all_runs = true,
};

static void *compute_groups(const MgInputs *inputs, GError **error)
{
    return mg_groups_new(
        mg_get_executions(inputs),
        (const char *[]){mg_get_text(inputs, &mg_a_setting), mg_get_text(inputs, &mg_b_setting)});
}

const MgResultType mg_groups_result = {
    "groups",
    .reads = {{&mg_executions_result}, {&mg_a_setting, &mg_b_setting}},
    .compute = compute_groups,
    .free = (GDestroyNotify)mg_groups_unref,
    .is_of_all_runs = true,
    .lingers = true,
};

/* The bins serve every grouping of the same executions. */
static void *compute_grouping(const MgInputs *inputs, GError **error)
{
    MgGroups *groups = mg_get_groups(inputs);
    const MgGrouping *earlier = mg_inputs_get_earlier(inputs);
    g_autoptr(MgBinning) binning =
        earlier != NULL && earlier->binning->executions == groups->executions
            ? mg_binning_ref(earlier->binning)
            : mg_binning_new(groups->executions);
    return mg_grouping_new(binning, groups);
}

const MgResultType mg_grouping_result = {
    "grouping",
    .reads.results = {&mg_groups_result},
    .compute = compute_grouping,
    .free = (GDestroyNotify)mg_grouping_free,
    .is_of_all_runs = true,
    .lingers = true,
};

static void *compute_difference(const MgInputs *inputs, GError **error)
{
    return mg_difference_new(mg_get_groups(inputs));
}

const MgResultType mg_difference_result = {
    "difference",
    .reads.results = {&mg_groups_result},
    .compute = compute_difference,
    .free = (GDestroyNotify)mg_difference_unref,
    .is_of_all_runs = true,
    .lingers = true,
};

static void *compute_filtered(const MgInputs *inputs, GError **error)
{
    const char *filter = mg_get_text(inputs, &mg_filter_setting);
    MgGroups *groups = mg_groups_new(mg_get_executions(inputs),
                                     (const char *[]){filter != NULL ? filter : "none", "none"});
    if (filter == NULL) {
        groups->counts[MG_GROUP_A] = groups->executions->list.length;
        memset(groups->members[MG_GROUP_A], true, groups->counts[MG_GROUP_A]);
    }
    return groups;
}

const MgResultType mg_filtered_result = {
    "filtered executions",       .reads = {{&mg_executions_result}, {&mg_filter_setting}},
    .compute = compute_filtered, .free = (GDestroyNotify)mg_groups_unref,
    .is_of_all_runs = true,
};

static void *compute_suggestions(const MgInputs *inputs, GError **error)
{
    MgTracePart part = mg_make_trace_part(inputs, &(MgScope){0});
    MgSuggestions *suggestions = MG_BOX(
        MgSuggestions, mg_definition_dup_suggestions(&part, MG_EXECUTION_FUNCTION, N_SUGGESTIONS),
        mg_definition_dup_suggestions(&part, MG_EXECUTION_EVENTS, N_SUGGESTIONS));
    mg_scope_clear(&part.scope);
    return suggestions;
}

static void suggestions_free(void *data)
{
    MgSuggestions *suggestions = data;
    g_strfreev(suggestions->functions);
    g_strfreev(suggestions->events);
    g_free(suggestions);
}

const MgResultType mg_suggestions_result = {
    "suggestions",
    .reads = {{&mg_trace_result},
              {&mg_track_setting, &mg_resource_setting, &mg_hide_resource_setting}},
    .compute = compute_suggestions,
    .free = suggestions_free,
};

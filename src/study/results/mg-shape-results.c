#include "study/results/mg-shape-results.h"

#include "aggregate/mg-sources.h"
#include "base/mg-i18n.h"
#include "causes/mg-wait-amounts.h"
#include "trace/mg-builder.h"

const MgSetting mg_slices_setting = {
    "slices",
    MG_SETTING_COUNT,
    N_("N"),
    N_("Cut time into N slices (100; fewer for very many resources)"),
    .has_integer_action = true,
    .least = 1,
    .most = MG_MAX_SLICES};

/* Its words follow MgMeasure, from MG_MEASURE_STATE. */
const MgSetting mg_measure_setting = {"measure", MG_SETTING_WORD, N_("MEASURE"),
                                      N_("state, mean-state, events, variable, waiting or delay"),
                                      .words = (const char *const[]){"state", "mean-state",
                                                                     "events", "variable",
                                                                     "waiting", "delay", NULL}};

const MgSetting mg_track_setting = {"track", MG_SETTING_TEXT, N_("NAME"),
                                    N_("Use only this track, as dump names it")};

const MgSetting mg_depth_setting = {
    "depth", MG_SETTING_COUNT, N_("N"),
    N_("Count nested states at depth N, from 0, not at the innermost"), .most = MG_MAX_STATE_DEPTH};

static bool check_groups(const MgStudy *study, const char *const *texts, GError **error)
{
    for (; *texts != NULL; texts++) {
        const char *sign = strchr(*texts, '=');
        if (sign == NULL || sign == *texts || sign[1] == '\0' || !g_utf8_validate(*texts, -1, NULL))
            return mg_setting_reject(&mg_group_setting, *texts,
                                     _("a name and a pattern, as in communication=MPI_*"), error);
    }
    return true;
}

const MgSetting mg_group_setting = {"group",
                                    MG_SETTING_TEXT,
                                    N_("NAME=PATTERN"),
                                    N_("Merge kinds, as in 'communication=MPI_*'; may be repeated"),
                                    .is_list = true,
                                    .check = check_groups};

const MgSetting mg_kind_setting = {"kind", MG_SETTING_TEXT, N_("PATTERN"),
                                   N_("Count only these kinds; may be repeated"), .is_list = true};

const MgSetting mg_hide_kind_setting = {"hide-kind", MG_SETTING_TEXT, N_("PATTERN"),
                                        N_("Leave out these kinds; may be repeated"),
                                        .is_list = true};

const MgSetting mg_resource_setting = {
    "resource", MG_SETTING_TEXT, N_("PATTERN"),
    N_("Use only these resources, by name or path; may be repeated"), .is_list = true};

const MgSetting mg_hide_resource_setting = {"hide-resource", MG_SETTING_TEXT, N_("PATTERN"),
                                            N_("Leave out these resources; may be repeated"),
                                            .is_list = true};

/* Its words follow MgHierarchy. */
const MgSetting mg_hierarchy_setting = {
    "hierarchy", MG_SETTING_WORD, N_("SOURCE"), N_("trace (the default), names or behaviour"),
    .words = (const char *const[]){"trace", "names", "behaviour", NULL}};

const MgSetting mg_name_pattern_setting = {
    "name-pattern", MG_SETTING_TEXT, N_("REGEX"),
    N_("Group resources by what REGEX captures in their names"), .check = mg_setting_check_regex};

/* Its words follow MgMode. */
const MgSetting mg_mode_setting = {
    "mode",      MG_SETTING_WORD,
    N_("MODE"),  N_("spacetime (the default), time or space"),
    "spacetime", .words = (const char *const[]){"spacetime", "time", "space", NULL}};

const MgSetting mg_opening_setting = {
    "opening", MG_SETTING_SWITCH,
    .help = N_("Choose the slices, complexity and p that suit the trace, as the window does")};

const MgSetting mg_keep_slices_setting = {"keep-slices", MG_SETTING_SWITCH};

static void drop_what_it_lacks(MgModelOptions *options, const MgTrace *trace)
{
    if (!mg_measure_applies(options->measure, trace))
        options->measure = MG_MEASURE_DEFAULT;
    g_auto(GStrv) tracks = mg_sources_dup_tracks(trace, options->measure);
    if (options->track != NULL && !g_strv_contains((const char *const *)tracks, options->track))
        options->track = NULL;
}

static void *compute_shape(const MgInputs *inputs, GError **error)
{
    const char *name_pattern = mg_get_text(inputs, &mg_name_pattern_setting);
    g_autofree MgModelOptions *options = MG_BOX(
        MgModelOptions,
        .measure = mg_is_set(inputs, &mg_measure_setting)
                       ? MG_MEASURE_STATE + mg_get_count(inputs, &mg_measure_setting)
                       : MG_MEASURE_DEFAULT,
        .n_slices = mg_get_count(inputs, &mg_slices_setting),
        .track = mg_get_text(inputs, &mg_track_setting),
        .n_depths = mg_get_count(inputs, &mg_depth_setting) + mg_is_set(inputs, &mg_depth_setting),
        .groups = mg_get_texts(inputs, &mg_group_setting),
        .kinds = mg_get_texts(inputs, &mg_kind_setting),
        .hidden_kinds = mg_get_texts(inputs, &mg_hide_kind_setting),
        .resources = mg_get_texts(inputs, &mg_resource_setting),
        .hidden_resources = mg_get_texts(inputs, &mg_hide_resource_setting),
        .hierarchy = name_pattern != NULL && !mg_is_set(inputs, &mg_hierarchy_setting)
                         ? MG_HIERARCHY_NAMES
                         : mg_get_count(inputs, &mg_hierarchy_setting),
        .name_pattern = name_pattern, .suits_trace = mg_get_switch(inputs, &mg_opening_setting));
    if (inputs->run == 0)
        return g_steal_pointer(&options);
    const MgTrace *trace = mg_inputs_need(inputs, &mg_trace_result, error);
    if (trace == NULL)
        return NULL;
    drop_what_it_lacks(options, trace);
    return g_steal_pointer(&options);
}

const MgResultType mg_shape_result = {
    "shape",
    .reads.settings = {&mg_slices_setting, &mg_measure_setting, &mg_track_setting,
                       &mg_depth_setting, &mg_group_setting, &mg_kind_setting,
                       &mg_hide_kind_setting, &mg_resource_setting, &mg_hide_resource_setting,
                       &mg_hierarchy_setting, &mg_name_pattern_setting, &mg_opening_setting},
    .may_read = {&mg_trace_result},
    .compute = compute_shape,
    .free = g_free,
    .is_quick = true,
};

bool mg_shape_find_amounts(const MgInputs *inputs, MgModelOptions *options, GError **error)
{
    g_return_val_if_fail(inputs != NULL && options != NULL, false);
    if (!mg_measure_needs_amounts(options->measure))
        return true;
    const MgGraph *graph = mg_inputs_need(inputs, &mg_graph_result, error);
    if (graph == NULL)
        return false;
    if (!mg_graph_has_dependencies(graph))
        return inputs->run > 0 || mg_fail(error, MG_ERROR_INPUT,
                                          _("%s does not say who waits for whom. Name its waits "
                                            "(--wait-kind), or try --measure state."),
                                          graph->trace->name);
    if (options->measure == MG_MEASURE_WAITING) {
        options->amounts = mg_graph_get_waiting_amounts(graph);
        return true;
    }
    const MgWaits *waits = mg_inputs_need(inputs, &mg_located_waits_result, error);
    options->amounts = mg_waits_get_delay_amounts(waits);
    return waits != NULL;
}

MgModel *mg_shape_make_model(const MgInputs *inputs, const MgScope *scope, bool drops_empty,
                             GError **error)
{
    g_return_val_if_fail(inputs != NULL && scope != NULL, NULL);
    MgModelOptions options = *mg_get_shape(inputs);
    options.scope = *scope;
    options.drops_empty = drops_empty;
    options.fit = mg_get_switch(inputs, &mg_keep_slices_setting)
                      ? MG_FIT_NEVER
                      : mg_mode_get_fit(mg_get_count(inputs, &mg_mode_setting));
    if (!mg_shape_find_amounts(inputs, &options, error))
        return NULL;
    MgModel *earlier = mg_inputs_get_earlier_but_for(inputs, &mg_mode_setting);
    return earlier != NULL && mg_model_suits(earlier, options.fit)
               ? mg_model_ref(earlier)
               : mg_model_new(mg_get_trace(inputs), &options, inputs->progress, error);
}

static void *compute_whole(const MgInputs *inputs, GError **error)
{
    return mg_shape_make_model(inputs, &(MgScope){0}, false, error);
}

const MgResultType mg_whole_result = {
    "whole",
    .reads = {{&mg_trace_result, &mg_shape_result}, {&mg_mode_setting, &mg_keep_slices_setting}},
    .may_read = {MG_AMOUNT_RESULTS},
    .compute = compute_whole,
    .free = (GDestroyNotify)mg_model_unref,
};

#include "aggregate/mg-model-private.h"

#include "aggregate/mg-cost.h"
#include "aggregate/mg-iterations.h"
#include "aggregate/mg-tree.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <math.h>
#include <stdlib.h>

/* Leaves get unequal room when there are this many, and the busiest have this many times the
 * median's amount. */
#define CROWDED_LEAVES 48
#define UNEVEN_RATIO 8

static void model_clear(void *data)
{
    MgModel *model = data;
    mg_trace_unref(model->trace);
    for (uint32_t kind = 0; kind < model->n_kinds + model->n_hidden_kinds; kind++)
        g_free(model->kinds[kind].name);
    g_free(model->kinds);
    g_free(model->bounds);
    g_free(model->nodes);
    mg_strings_clear(&model->names);
    g_free(model->leaves);
    g_free(model->leaf_of_resource);
    g_free(model->lane_of_resource);
    g_free(model->leaf_edges);
    mg_kind_map_clear(&model->kind_map);
    g_free(model->series_kinds);
    free(model->values);
    free(model->prefixes);
}

MgModel *mg_model_ref(MgModel *model)
{
    g_return_val_if_fail(model != NULL, NULL);
    return g_atomic_rc_box_acquire(model);
}

void mg_model_unref(MgModel *model)
{
    g_return_if_fail(model != NULL);
    g_atomic_rc_box_release_full(model, model_clear);
}

static MgMeasure choose_measure(const MgTrace *trace)
{
    if (mg_measure_applies(MG_MEASURE_STATE, trace))
        return MG_MEASURE_STATE;
    return trace->records[MG_RECORD_EVENT].n_rows >= trace->records[MG_RECORD_VARIABLE].n_rows
               ? MG_MEASURE_EVENTS
               : MG_MEASURE_VARIABLE;
}

static bool settle_measure(MgModel *model, const MgModelOptions *options, GError **error)
{
    const MgMeasure wanted =
        mg_measure_needs_amounts(options->measure) && options->amounts.give == NULL
            ? MG_MEASURE_STATE
            : options->measure;
    const MgTrace *trace = model->trace;
    if (mg_trace_is_table(trace)) {
        model->measure = MG_MEASURE_TABLE;
        return true;
    }
    const MgMeasure usual = choose_measure(trace);
    model->measure = wanted != MG_MEASURE_DEFAULT ? wanted : usual;
    if (!mg_measure_applies(usual, trace))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no states, events or variables to aggregate. Check that the "
                         "tracer was set to record some."),
                       trace->name);
    return mg_measure_applies(model->measure, trace) ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no records for the measure “%s”. Try --measure %s."), trace->name,
                   mg_measure_get_name(model->measure), mg_measure_get_name(usual));
}

static bool refuse_emptiness(const MgModel *model, const char *track, GError **error)
{
    g_auto(GStrv) tracks = mg_sources_dup_tracks(model->trace, model->measure);
    if (track == NULL || g_strv_contains((const char *const *)tracks, track))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no records on the resources chosen. Widen the choice (--resource, "
                         "--hide-resource)."),
                       model->trace->name);
    g_autofree char *joined = g_strjoinv(", ", tracks);
    g_autofree char *choices = mg_text_dup_printable(joined);
    return mg_fail(error, MG_ERROR_INPUT, _("%s has no track “%s”. Choose one of: %s."),
                   model->trace->name, track, choices);
}

static MgShape measure_tree(const MgTree *tree, uint32_t n_slices)
{
    MgShape shape = {(uint32_t)tree->branches.length, 0, n_slices};
    for (size_t i = 0; i < tree->branches.length; i++)
        shape.n_inner += tree->branches.items[i].first_child != MG_NONE;
    return shape;
}

/* The number of slices that fits the memory. If solving would be too slow anyway, the number is
 * left as it is, and mg_quality_new() refuses it. */
static uint32_t fit_slices(MgShape shape, MgFit fit)
{
    return fit == MG_FIT_TABLES && mg_cost_count_steps(shape) <= MG_MAX_SOLVE_STEPS
               ? mg_cost_fit_slices(shape)
               : shape.n_slices;
}

bool mg_model_suits(const MgModel *model, MgFit fit)
{
    g_return_val_if_fail(model != NULL, false);
    const MgShape shape = {model->n_nodes, model->n_nodes - model->n_leaves,
                           model->n_wanted_slices};
    return fit_slices(shape, fit) == model->n_slices;
}

static void cut_slices(MgModel *model, MgTime from, MgTime to, MgTime count)
{
    const MgTime length = to - from;
    model->n_slices = (uint32_t)count;
    model->bounds = g_renew(MgTime, model->bounds, model->n_slices + 1);
    for (MgTime i = 0; i <= count; i++)
        model->bounds[i] = from + length / count * i + length % count * i / count;
}

static bool plan_slices(MgModel *model, const MgModelOptions *options, const MgTree *tree,
                        const MgSources *sources, GError **error)
{
    const MgTrace *trace = model->trace;
    const MgTime from = MAX(options->scope.from, 0);
    const MgTime to = mg_scope_get_end(&options->scope, trace);
    if (from >= to && from > 0) {
        g_autofree char *duration = mg_time_format(trace->duration);
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s lasts %s, so nothing of it lies in that range. Choose an earlier "
                         "start (--from)."),
                       trace->name, duration);
    }
    uint32_t wanted = options->n_slices > 0
                          ? options->n_slices
                          : mg_cost_choose_slices((uint32_t)tree->branches.length);
    if (options->suits_trace && options->n_slices == 0 && !mg_trace_is_table(trace) &&
        mg_measure_get_record_type(model->measure) == MG_RECORD_STATE) {
        const MgTime step_length = mg_find_step_length(trace, sources, from, to);
        const uint32_t fitting = mg_fit_slices_to_steps(to - from, step_length, wanted);
        model->step_length = fitting > 0 ? step_length : 0;
        wanted = fitting > 0 ? fitting : wanted;
    }
    /* No slice is shorter than a nanosecond. A table has as many slices as nanoseconds. */
    const MgTime most = mg_trace_is_table(trace) ? MG_MAX_SLICES : MIN(wanted, MG_MAX_SLICES);
    model->n_wanted_slices = (uint32_t)MAX(MIN(to - from, most), 1);
    cut_slices(model, from, to,
               fit_slices(measure_tree(tree, model->n_wanted_slices), options->fit));
    return true;
}

static int compare_totals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sets `leaf_edges`. The exponent keeps a leaf with a hundredth of another's amount in sight, at a
 * fiftieth of its room. */
static void share_out_room(MgModel *model)
{
    const uint32_t count = model->n_leaves;
    if (count < CROWDED_LEAVES)
        return;
    g_autofree double *edges = g_new0(double, count + 1);
    for (uint32_t leaf = 0; leaf < count; leaf++)
        edges[leaf + 1] = mg_model_get_total(model, model->leaves[leaf]);
    g_autofree double *sorted = g_memdup2(edges + 1, count * sizeof *edges);
    qsort(sorted, count, sizeof *sorted, compare_totals);
    const double busy = sorted[count - 3];
    if (busy <= UNEVEN_RATIO * sorted[count / 2])
        return;
    for (uint32_t leaf = 0; leaf < count; leaf++)
        edges[leaf + 1] = edges[leaf] + pow(CLAMP(edges[leaf + 1] / busy, 1e-4, 1), 0.85);
    for (uint32_t leaf = 1; leaf <= count; leaf++)
        edges[leaf] /= edges[count];
    model->leaf_edges = g_steal_pointer(&edges);
}

static bool shape_tree(MgTree *tree, const MgModelOptions *options, const MgSeriesSet *sets,
                       MgProgress *progress, GError **error)
{
    MgModel *model = tree->model;
    /* A model with nothing in it keeps its rows, so that there is still a picture to go back from.
     */
    if ((options->drops_empty || model->n_hidden_kinds > 0) && model->n_kinds > 0) {
        g_autofree bool *has_amounts = g_new0(bool, model->trace->n_resources);
        for (MgResourceId resource = 0; resource < model->trace->n_resources; resource++)
            has_amounts[resource] = sets[resource].keys.length > 0;
        mg_tree_clear(tree);
        mg_tree_init(tree, model, has_amounts);
    }
    if (options->hierarchy == MG_HIERARCHY_BEHAVIOUR)
        mg_tree_group_by_behaviour(tree, sets, progress);
    if (options->hierarchy == MG_HIERARCHY_NAMES &&
        !mg_tree_group_by_name(tree, options->name_pattern, error))
        return false;
    if (options->suits_trace && options->hierarchy == MG_HIERARCHY_TRACE)
        mg_tree_group_into_ranges(tree);
    mg_tree_settle(tree);
    return mg_progress_check(progress, error);
}

static bool fill(MgModel *model, const MgModelOptions *options, MgSeriesMaker slicing,
                 uint32_t most_slices, MgProgress *progress, GError **error)
{
    const MgTrace *trace = model->trace;
    g_auto(MgSources) sources = {0};
    mg_sources_init(&sources, trace, model->measure, options);
    g_autofree bool *has_records = g_new0(bool, trace->n_resources);
    model->lane_of_resource = g_new(uint32_t, trace->n_resources);
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        has_records[resource] = mg_sources_has(&sources, resource);
        model->lane_of_resource[resource] =
            has_records[resource] ? (uint32_t)sources.items[sources.starts[resource]] : MG_NONE;
    }
    g_auto(MgTree) tree = {0};
    mg_tree_init(&tree, model, has_records);
    if (tree.branches.length == 0)
        return refuse_emptiness(model, options->track, error);
    if (!plan_slices(model, options, &tree, &sources, error))
        return false;
    if (most_slices < model->n_slices)
        cut_slices(model, model->bounds[0], model->bounds[model->n_slices], most_slices);

    MgSeriesSet *sets = slicing.slice != NULL
                            ? slicing.slice(model, &sources, slicing.data, progress, error)
                            : mg_series_slice(model, &sources, &options->amounts, progress, error);
    if (sets != NULL)
        mg_series_list_kinds(model, sets);
    const bool is_filled = sets != NULL && shape_tree(&tree, options, sets, progress, error) &&
                           mg_series_add_up(model, sets, error);
    mg_series_free(model, sets);
    return is_filled;
}

/* The number of series is known only once the trace is sliced, so a model that is too large is made
 * again with half the slices. */
static MgModel *make_within(MgTrace *trace, const MgModelOptions *options, MgSeriesMaker slicing,
                            uint32_t most_slices, MgProgress *progress, GError **error)
{
    mg_progress_begin(progress, _("Cutting the trace into slices"));
    g_autoptr(MgModel) model = g_atomic_rc_box_new0(MgModel);
    model->trace = mg_trace_ref(trace);
    model->n_depths = mg_model_options_get_depths(options);
    mg_kind_map_init(&model->kind_map, trace, options->amounts.kinds, options->groups,
                     options->kinds, options->hidden_kinds);
    GError *failure = NULL;
    if (settle_measure(model, options, &failure) &&
        fill(model, options, slicing, most_slices, progress, &failure)) {
        share_out_room(model);
        return g_steal_pointer(&model);
    }
    const uint32_t fewer = model->n_slices / 2;
    if (options->fit == MG_FIT_NEVER || failure->code != MG_ERROR_LIMIT || fewer == 0) {
        g_propagate_error(error, failure);
        return NULL;
    }
    g_error_free(failure);
    g_clear_pointer(&model, mg_model_unref);
    return make_within(trace, options, slicing, fewer, progress, error);
}

MgModel *mg_model_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error)
{
    return mg_model_new_with(trace, options, (MgSeriesMaker){0}, progress, error);
}

MgModel *mg_model_new_with(MgTrace *trace, const MgModelOptions *options, MgSeriesMaker slicing,
                           MgProgress *progress, GError **error)
{
    g_return_val_if_fail(trace != NULL && options != NULL, NULL);
    return make_within(trace, options, slicing, MG_MAX_SLICES, progress, error);
}

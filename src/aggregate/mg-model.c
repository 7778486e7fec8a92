#include "aggregate/mg-model.h"

#include "aggregate/mg-series.h"
#include "aggregate/mg-slicer.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <math.h>
#include <stdlib.h>

#define USUAL_SLICES 100
#define FEWEST_DEFAULT_SLICES 20
/* A solve costs nodes × slices³. Past this many nodes, the default slices shrink to hold it. */
#define NODES_AT_USUAL_SLICES 2000.0
/* Not translated: the name goes into paths that scripts read. */
#define SELF_NAME "(self)"

static const char *const measure_names[] = {
    [MG_MEASURE_DEFAULT] = "default",       [MG_MEASURE_STATE] = "state",
    [MG_MEASURE_MEAN_STATE] = "mean-state", [MG_MEASURE_EVENTS] = "events",
    [MG_MEASURE_VARIABLE] = "variable",     [MG_MEASURE_TABLE] = "table",
};

const char *mg_measure_get_name(MgMeasure measure)
{
    return measure_names[measure];
}

bool mg_measure_parse(const char *name, MgMeasure *measure)
{
    for (*measure = MG_MEASURE_STATE; *measure <= MG_MEASURE_VARIABLE; ++*measure) {
        if (strcmp(name, measure_names[*measure]) == 0)
            return true;
    }
    return false;
}

bool mg_measure_applies(MgMeasure measure, const MgTrace *trace)
{
    if (measure == MG_MEASURE_TABLE)
        return mg_trace_is_table(trace);
    return trace->records[mg_measure_get_record_type(measure)].n_rows > 0;
}

static void model_clear(void *data)
{
    MgModel *model = data;
    mg_trace_unref(model->trace);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        g_free(model->kinds[kind].name);
    g_free(model->kinds);
    g_free(model->bounds);
    g_free(model->nodes);
    g_free(model->series_kinds);
    free(model->values);
    free(model->prefixes);
}

MgModel *mg_model_ref(MgModel *model)
{
    return g_atomic_rc_box_acquire(model);
}

void mg_model_unref(MgModel *model)
{
    g_atomic_rc_box_release_full(model, model_clear);
}

const char *mg_model_get_node_name(const MgModel *model, MgNodeId node)
{
    if (model->nodes[node].is_self)
        return SELF_NAME;
    return mg_trace_get_resource_name(model->trace, model->nodes[node].resource);
}

char *mg_model_dup_path(const MgModel *model, MgNodeId node)
{
    const MgResourceId resource = model->nodes[node].resource;
    g_autofree char *path = mg_trace_dup_path(model->trace, resource);
    if (!model->nodes[node].is_self)
        return g_steal_pointer(&path);
    return g_strconcat(resource == MG_ROOT ? "" : path, "/" SELF_NAME, NULL);
}

static MgMeasure choose_measure(const MgTrace *trace)
{
    if (mg_measure_applies(MG_MEASURE_STATE, trace))
        return MG_MEASURE_STATE;
    return trace->records[MG_RECORD_EVENT].n_rows >= trace->records[MG_RECORD_VARIABLE].n_rows
               ? MG_MEASURE_EVENTS
               : MG_MEASURE_VARIABLE;
}

static bool settle_measure(MgModel *model, MgMeasure wanted, GError **error)
{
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
                   measure_names[model->measure], measure_names[usual]);
}

typedef struct {
    const MgTrace *trace;
    const MgSources *sources;
    MG_VECTOR(MgNode) nodes;
    uint32_t n_leaves;
} Tree;

/* Adds the nodes for `resource` and all below it, or none if there is no record among them. */
static void add_subtree(Tree *tree, MgResourceId resource, MgNodeId parent, uint16_t depth)
{
    const MgNodeId id = (MgNodeId)tree->nodes.length;
    const uint32_t first_leaf = tree->n_leaves;
    const bool has_records = mg_sources_has(tree->sources, resource);
    mg_vector_push(&tree->nodes, (MgNode){resource, false, depth, parent, 0, first_leaf});
    if (has_records)
        mg_vector_push(&tree->nodes,
                       (MgNode){resource, true, depth + 1, id, id + 2, tree->n_leaves++, 1});
    for (MgResourceId child = tree->trace->resources[resource].first_child; child != MG_NONE;
         child = tree->trace->resources[child].next_sibling)
        add_subtree(tree, child, id, depth + 1);

    /* With no child to set it apart from, the resource is its own leaf. */
    if (has_records && tree->nodes.length == id + 2)
        tree->nodes.length--;
    tree->nodes.items[id].end = (MgNodeId)tree->nodes.length;
    tree->nodes.items[id].n_leaves = tree->n_leaves - first_leaf;
    if (tree->n_leaves == first_leaf)
        tree->nodes.length = id;
}

static bool build_nodes(MgModel *model, const MgSources *sources, const char *track, GError **error)
{
    Tree tree = {model->trace, sources};
    add_subtree(&tree, MG_ROOT, MG_NONE, 0);
    model->nodes = tree.nodes.items;
    model->n_nodes = (uint32_t)tree.nodes.length;
    if (model->n_nodes > 0)
        return true;
    g_auto(GStrv) tracks = mg_sources_dup_tracks(model->trace, model->measure);
    g_autofree char *joined = g_strjoinv(", ", tracks);
    g_autofree char *choices = mg_text_dup_printable(joined);
    return mg_fail(error, MG_ERROR_INPUT, _("%s has no track “%s”. Choose one of: %s."),
                   model->trace->name, track, choices);
}

static uint32_t choose_slices(uint32_t n_nodes)
{
    const double slices = USUAL_SLICES * cbrt(NODES_AT_USUAL_SLICES / n_nodes);
    return CLAMP((uint32_t)(slices / 10) * 10, FEWEST_DEFAULT_SLICES, USUAL_SLICES);
}

static bool cut_slices(MgModel *model, const MgModelOptions *options, GError **error)
{
    const MgTrace *trace = model->trace;
    const MgTime from = MAX(options->from, 0);
    const MgTime to = options->to > 0 ? MIN(options->to, trace->duration) : trace->duration;
    if (from >= to && from > 0) {
        g_autofree char *duration = mg_time_format(trace->duration);
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s lasts %s, so nothing of it lies in that range. Choose an earlier "
                         "start (--from)."),
                       trace->name, duration);
    }
    const MgTime length = to - from;
    const uint32_t wanted =
        options->n_slices > 0 ? options->n_slices : choose_slices(model->n_nodes);
    /* No slice is shorter than a nanosecond. A table has as many slices as nanoseconds. */
    const MgTime most = mg_trace_is_table(trace) ? MG_MAX_SLICES : MIN(wanted, MG_MAX_SLICES);
    const MgTime count = MAX(MIN(length, most), 1);
    model->n_slices = (uint32_t)count;
    model->bounds = g_new(MgTime, model->n_slices + 1);
    for (MgTime i = 0; i <= count; i++)
        model->bounds[i] = from + length / count * i + length % count * i / count;
    return true;
}

MgModel *mg_model_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error)
{
    mg_progress_begin(progress, _("Cutting the trace into slices"));
    g_autoptr(MgModel) model = g_atomic_rc_box_new0(MgModel);
    model->trace = mg_trace_ref(trace);
    if (mg_trace_is_table(trace) && (options->from != 0 || options->to != 0)) {
        g_set_error(
            error, MG_ERROR, MG_ERROR_INPUT,
            _("%s has no clock, so it cannot be cut to a range. Leave out --from and --to."),
            trace->name);
        return NULL;
    }
    if (!settle_measure(model, options->measure, error))
        return NULL;

    g_auto(MgSources) sources = {0};
    mg_sources_init(&sources, trace, model->measure, options->track);
    if (!build_nodes(model, &sources, options->track, error) ||
        !cut_slices(model, options, error) ||
        !mg_model_fill_series(model, &sources, progress, error))
        return NULL;
    return g_steal_pointer(&model);
}

#include "study/results/mg-cause-results.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

const MgSetting mg_wait_kind_setting = {
    "wait-kind", MG_SETTING_TEXT, N_("PATTERN"),
    N_("Take the states of these kinds for waits, not work; may be repeated"), .is_list = true};

static void *compute_graph(const MgInputs *inputs, GError **error)
{
    return mg_graph_new(mg_get_trace(inputs), mg_get_texts(inputs, &mg_wait_kind_setting),
                        inputs->progress, error);
}

static void add_graph_notes(const MgInputs *inputs, const void *value, GPtrArray *notes)
{
    const MgGraph *graph = value;
    g_autofree char *count = mg_text_format_count(graph->n_dropped);
    if (graph->n_dropped > 0)
        g_ptr_array_add(notes, g_strdup_printf(_("Some waits lead round in a circle, so they were "
                                                 "not followed. Dependencies left out: %s."),
                                               count));
}

const MgResultType mg_graph_result = {
    "graph",
    .reads = {{&mg_trace_result}, {&mg_wait_kind_setting}},
    .compute = compute_graph,
    .free = (GDestroyNotify)mg_graph_free,
    .add_notes = add_graph_notes,
};

static void *compute_bursts(const MgInputs *inputs, GError **error)
{
    return mg_bursts_new(mg_get_graph(inputs));
}

const MgResultType mg_bursts_result = {
    "bursts",
    .reads.results = {&mg_graph_result},
    .compute = compute_bursts,
    .free = (GDestroyNotify)mg_bursts_free,
};

static void *compute_causes(const MgInputs *inputs, GError **error)
{
    return mg_causes_new(mg_get_bursts(inputs), &mg_get_zoom(inputs)->scope, inputs->progress,
                         error);
}

const MgResultType mg_causes_result = {
    "causes",
    .reads.results = {&mg_bursts_result, &mg_zoom_result},
    .compute = compute_causes,
    .free = (GDestroyNotify)mg_causes_free,
};

static void *compute_waits(const MgInputs *inputs, GError **error)
{
    return mg_waits_new(mg_get_graph(inputs), mg_get_zoomed_time(inputs), inputs->progress, error);
}

const MgResultType mg_waits_result = {
    "waits",
    .reads.results = {&mg_graph_result, &mg_zoom_result},
    .compute = compute_waits,
    .free = (GDestroyNotify)mg_waits_free,
};

static void *compute_run_path(const MgInputs *inputs, GError **error)
{
    MgRunPath *path = mg_run_path_new(mg_get_graph(inputs), mg_get_zoomed_time(inputs));
    mg_run_path_simplify(path);
    return path;
}

const MgResultType mg_run_path_result = {
    "critical path",
    .reads.results = {&mg_graph_result, &mg_zoom_result},
    .compute = compute_run_path,
    .free = (GDestroyNotify)mg_run_path_free,
};

static void *compute_efficiency(const MgInputs *inputs, GError **error)
{
    const MgEfficiency efficiency =
        mg_efficiency_measure(mg_get_graph(inputs), &mg_get_scope(inputs)->scope);
    return g_memdup2(&efficiency, sizeof efficiency);
}

const MgResultType mg_efficiency_result = {
    "efficiency",
    .reads.results = {&mg_graph_result, &mg_scope_result},
    .compute = compute_efficiency,
    .free = g_free,
};

#include "study/results/mg-cause-results.h"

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
    return mg_waits_new(mg_get_graph(inputs), mg_get_zoomed_time(inputs), false, inputs->progress,
                        error);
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

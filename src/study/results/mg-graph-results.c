#include "study/results/mg-graph-results.h"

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

static void *compute_located_waits(const MgInputs *inputs, GError **error)
{
    const MgGraph *graph = mg_get_graph(inputs);
    return mg_waits_new(graph, (MgInterval){0, graph->trace->duration}, true, inputs->progress,
                        error);
}

const MgResultType mg_located_waits_result = {
    "located waits",
    .reads.results = {&mg_graph_result},
    .compute = compute_located_waits,
    .free = (GDestroyNotify)mg_waits_free,
};

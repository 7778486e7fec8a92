#include "aggregate/mg-model-data.h"

#include "trace/mg-labels.h"
#include "trace/mg-path.h"

/* Not translated: the name goes into paths that scripts read. */
#define SELF_NAME "(self)"

static const char *get_node_name(const MgModel *model, MgNodeId node)
{
    if (model->nodes[node].is_self)
        return SELF_NAME;
    if (model->nodes[node].name != MG_NONE)
        return mg_strings_get(&model->names, model->nodes[node].name);
    return mg_trace_get_resource_name(model->trace, model->nodes[node].resource);
}

const char *mg_model_get_node_label(const MgModel *model, MgNodeId node)
{
    return model->nodes[node].is_self || model->nodes[node].name != MG_NONE
               ? get_node_name(model, node)
               : mg_trace_get_label(model->trace, model->nodes[node].resource);
}

static void append_path(GString *path, const MgModel *model, MgNodeId node)
{
    if (node == 0)
        return;
    MgNodeId parent = model->nodes[node].parent;
    while (model->nodes[parent].is_range)
        parent = model->nodes[parent].parent;
    append_path(path, model, parent);
    mg_path_append(path, get_node_name(model, node));
}

char *mg_model_dup_path(const MgModel *model, MgNodeId node)
{
    g_return_val_if_fail(model != NULL && node < model->n_nodes, NULL);
    GString *path = g_string_new(node == 0 ? "/" : "");
    append_path(path, model, node);
    return g_string_free(path, FALSE);
}

uint32_t *mg_model_dup_kinds_by_total(const MgModel *model)
{
    g_return_val_if_fail(model != NULL, NULL);
    const uint32_t count = model->n_kinds + model->n_hidden_kinds;
    uint32_t *order = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0, shown = 0, hidden = model->n_kinds; i < count; i++) {
        const bool takes_shown =
            hidden == count ||
            (shown < model->n_kinds && model->kinds[shown].total >= model->kinds[hidden].total);
        order[i] = takes_shown ? shown++ : hidden++;
    }
    return order;
}

uint32_t mg_model_find_slice(const MgModel *model, MgTime time)
{
    uint32_t low = 0;
    for (uint32_t high = model->n_slices - 1; low < high;) {
        const uint32_t middle = (low + high + 1) / 2;
        if (model->bounds[middle] <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

double mg_model_get_total(const MgModel *model, MgNodeId node)
{
    double total = 0;
    for (uint32_t i = 0; i < model->nodes[node].n_series; i++)
        total += mg_model_get_prefixes(model, model->nodes[node].first_series + i)[model->n_slices];
    return total;
}

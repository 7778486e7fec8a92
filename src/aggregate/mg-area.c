#include "aggregate/mg-area.h"

#include <stdlib.h>

static inline bool precedes(MgAmount a, MgAmount b)
{
    return a.amount > b.amount || (a.amount == b.amount && a.kind < b.kind);
}

/* `place_of_kind` is never reset: an entry counts only if the amount it points at is of its kind.
 */
static inline void add_amount(MgMix *mix, MgAmount amount)
{
    const uint32_t place = mix->place_of_kind.items[amount.kind];
    if (place < mix->amounts.length && mix->amounts.items[place].kind == amount.kind) {
        mix->amounts.items[place].amount += amount.amount;
        return;
    }
    mix->place_of_kind.items[amount.kind] = (uint32_t)mix->amounts.length;
    mg_vector_push(&mix->amounts, amount);
}

void mg_mix_fill(MgMix *mix, const MgModel *model, MgArea area)
{
    mg_vector_cover(&mix->place_of_kind, model->n_kinds, MG_NONE);
    mix->amounts.length = 0;
    mix->n_leaves = 0;
    for (MgNodeId id = area.node; id < area.end; id = model->nodes[id].end) {
        const MgNode *node = &model->nodes[id];
        mix->n_leaves += node->n_leaves;
        for (size_t series = node->first_series; series < node->first_series + node->n_series;
             series++) {
            const double *prefixes = mg_model_get_prefixes(model, series);
            const double amount = prefixes[area.last_slice + 1] - prefixes[area.first_slice];
            if (amount > 0)
                add_amount(mix, (MgAmount){model->series_kinds[series], amount});
        }
    }

    mix->total = 0;
    mix->dominant = (MgAmount){MG_NONE, 0};
    for (size_t i = 0; i < mix->amounts.length; i++) {
        mix->total += mix->amounts.items[i].amount;
        if (precedes(mix->amounts.items[i], mix->dominant))
            mix->dominant = mix->amounts.items[i];
    }
}

double mg_model_find_fullest_slice(const MgModel *model, MgMix *mix)
{
    double fullest = 0;
    for (uint32_t slice = 0; slice < model->n_slices; slice++) {
        mg_mix_fill(mix, model, (MgArea){0, model->n_nodes, slice, slice});
        fullest = MAX(fullest, mix->total);
    }
    return fullest > 0 ? fullest : 1;
}

static int compare_amounts(const void *first, const void *second)
{
    const MgAmount *a = first;
    const MgAmount *b = second;
    return precedes(*b, *a) - precedes(*a, *b);
}

void mg_mix_sort(MgMix *mix)
{
    if (mix->amounts.length > 1)
        qsort(mix->amounts.items, mix->amounts.length, sizeof(MgAmount), compare_amounts);
}

void mg_mix_clear(MgMix *mix)
{
    g_free(mix->amounts.items);
    g_free(mix->place_of_kind.items);
    *mix = (MgMix){0};
}

MgLeafRun mg_area_get_leaves(const MgModel *model, MgArea area)
{
    return (MgLeafRun){model->nodes[area.node].first_leaf, area.end < model->n_nodes
                                                               ? model->nodes[area.end].first_leaf
                                                               : model->n_leaves};
}

void mg_model_find_leaves(const MgModel *model, const MgScope *scope, MgLeafRuns *runs)
{
    runs->length = 0;
    for (uint32_t leaf = 0; leaf < model->n_leaves; leaf++) {
        if (!mg_scope_has(scope, model->nodes[model->leaves[leaf]].resource))
            continue;
        if (runs->length > 0 && mg_vector_last(runs).end == leaf)
            mg_vector_last(runs).end++;
        else
            mg_vector_push(runs, (MgLeafRun){leaf, leaf + 1});
    }
}

void mg_model_cover_leaves(const MgModel *model, MgLeafRun run, MgSiblingsFunc visit, void *data)
{
    const MgNode *nodes = model->nodes;
    while (run.first < run.end) {
        MgNodeId first = model->leaves[run.first];
        while (first > 0 && nodes[nodes[first].parent].first_leaf == run.first &&
               nodes[nodes[first].parent].n_leaves <= run.end - run.first)
            first = nodes[first].parent;
        MgNodeId last = first;
        while (first > 0 && nodes[last].end < nodes[nodes[first].parent].end &&
               nodes[nodes[last].end].first_leaf + nodes[nodes[last].end].n_leaves <= run.end)
            last = nodes[last].end;
        visit(model, first, last, data);
        run.first = nodes[last].first_leaf + nodes[last].n_leaves;
    }
}

static void add_subtrees(const MgModel *model, MgNodeId first, MgNodeId last, void *set)
{
    for (MgNodeId node = first; node < model->nodes[last].end; node++) {
        if (model->nodes[node].resource != MG_NONE)
            mg_resource_set_add(set, model->nodes[node].resource);
    }
}

MgScope mg_model_make_scope(const MgModel *model, const MgLeafRun *runs, size_t n_runs,
                            uint32_t first_slice, uint32_t last_slice)
{
    MgResourceSet set = mg_resource_set_new(model->trace);
    for (size_t i = 0; i < n_runs; i++)
        mg_model_cover_leaves(model, runs[i], add_subtrees, &set);
    MgScope scope = {model->bounds[first_slice], model->bounds[last_slice + 1]};
    mg_scope_take_resources(&scope, set);
    return scope;
}

MgScope mg_area_make_scope(const MgModel *model, MgArea area)
{
    const MgLeafRun run = mg_area_get_leaves(model, area);
    return mg_model_make_scope(model, &run, 1, area.first_slice, area.last_slice);
}

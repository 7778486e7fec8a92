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

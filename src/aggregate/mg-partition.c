#include "aggregate/mg-partition.h"

#include "aggregate/mg-sum.h"

/* Rounding can leave a hair either side of none or all. */
static double tidy(const MgQuality *quality, double amount, double full)
{
    if (amount <= quality->penalty)
        return 0;
    return amount >= full - quality->penalty ? full : amount;
}

MgPartition *mg_partition_new(const MgQuality *quality, double p, const MgPart *parts,
                              size_t n_parts)
{
    MgPartition *partition = g_atomic_rc_box_alloc(sizeof(MgPartition) + n_parts * sizeof(MgPart));
    MgSum entropy = {0};
    MgSum weight = {0};
    for (size_t i = 0; i < n_parts; i++) {
        const MgPart part = parts[i];
        mg_sum_add(&entropy,
                   mg_quality_get_entropy(quality, part.node, part.first_slice, part.last_slice));
        mg_sum_add(&weight,
                   mg_quality_get_weight(quality, part.node, part.first_slice, part.last_slice));
        partition->parts[i] =
            (MgPart){quality->units[part.node].node, part.first_slice, part.last_slice};
    }

    const bool is_by_count = quality->complexity == MG_COMPLEXITY_COUNT;
    const double exact_loss = mg_sum_get(weight) - (mg_sum_get(entropy) - quality->base);
    const double n_merges = quality->n_cells - (double)n_parts;
    const double exact_gain =
        is_by_count ? n_merges * quality->gain_per_merge : mg_sum_get(entropy) - quality->base;
    const double gain = tidy(quality, exact_gain, quality->full_gain);
    const double loss = tidy(quality, exact_loss, quality->full_loss);
    const double raw_gain = is_by_count ? n_merges : gain / quality->scale;
    partition->p = p;
    partition->merit = (MgMerit){
        .n_parts = n_parts,
        .gain = quality->is_raw ? raw_gain : gain / quality->full_gain,
        .loss = loss / (quality->is_raw ? quality->scale : quality->full_loss),
        .complexity = 1 - gain / quality->full_gain,
        .information = 1 - loss / quality->full_loss,
        .entropy = is_by_count ? exact_gain : mg_sum_get(entropy),
        .weight = is_by_count ? exact_gain + exact_loss : mg_sum_get(weight),
    };
    return partition;
}

MgPartition *mg_partition_ref(MgPartition *partition)
{
    return g_atomic_rc_box_acquire(partition);
}

void mg_partition_unref(MgPartition *partition)
{
    g_atomic_rc_box_release(partition);
}

const MgPart *mg_partition_seek(const MgPartition *partition, MgNodeId node, uint32_t slice)
{
    const MgPart *low = partition->parts;
    for (const MgPart *high = low + partition->merit.n_parts; low < high;) {
        const MgPart *middle = low + (high - low) / 2;
        if (middle->node < node || (middle->node == node && middle->last_slice < slice))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

MgPart mg_partition_find(const MgPartition *partition, const MgModel *model, MgNodeId leaf,
                         uint32_t slice)
{
    for (MgNodeId node = leaf;; node = model->nodes[node].parent) {
        const MgPart *part = mg_partition_seek(partition, node, slice);
        if (part < partition->parts + partition->merit.n_parts && part->node == node &&
            part->first_slice <= slice)
            return *part;
    }
}

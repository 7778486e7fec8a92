#include "trace/mg-index.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"

#include <stdlib.h>

typedef struct {
    MgIndex *index;
    MgProgress *progress;
    MgStripeScratch *scratches[MG_MAX_THREADS];
} Indexing;

static size_t count_lanes(const MgIndex *index)
{
    return index->lane_starts[index->trace->n_resources];
}

static void sort_lanes(MgIndex *index)
{
    const MgTrace *trace = index->trace;
    size_t *starts = index->lane_starts = g_new0(size_t, trace->n_resources + 1);
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        for (uint32_t i = 0; i < trace->records[type].n_lanes; i++)
            starts[trace->records[type].lanes[i].resource]++;
    }
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++)
        starts[resource + 1] += starts[resource];
    index->lanes = g_new0(MgIndexedLane, count_lanes(index) + 1);
    for (int type = MG_N_LANE_RECORDS; type-- > 0;) {
        for (uint32_t i = trace->records[type].n_lanes; i-- > 0;) {
            const MgLane *lane = &trace->records[type].lanes[i];
            index->lanes[--starts[lane->resource]] = (MgIndexedLane){type, i, lane};
        }
    }
}

static void split_by_depth(MgIndexedLane *indexed, const MgRecords *records)
{
    const MgLane *lane = indexed->lane;
    const uint32_t count = (uint32_t)(lane->end_row - lane->first_row);
    const uint16_t *depths = records->depth != NULL ? records->depth + lane->first_row : NULL;
    uint16_t deepest = 0;
    for (uint32_t i = 0; depths != NULL && i < count; i++)
        deepest = MAX(deepest, depths[i]);
    indexed->n_stripes = deepest + 1U;
    MgStripe *stripes = indexed->stripes = g_new0(MgStripe, indexed->n_stripes);
    for (uint32_t i = 0; deepest > 0 && i < count; i++)
        stripes[depths[i]].count++;
    for (uint32_t depth = 0; depth <= deepest; depth++)
        stripes[depth] = (MgStripe){records, lane->first_row, deepest > 0 ? 0 : count,
                                    g_new(uint32_t, stripes[depth].count)};
    for (uint32_t i = 0; deepest > 0 && i < count; i++)
        stripes[depths[i]].offsets[stripes[depths[i]].count++] = i;
}

static void index_lane(size_t number, uint32_t worker, void *data)
{
    Indexing *indexing = data;
    const MgTrace *trace = indexing->index->trace;
    if (mg_progress_is_cancelled(indexing->progress))
        return;
    mg_progress_set(indexing->progress, (double)number / (double)count_lanes(indexing->index));
    if (indexing->scratches[worker] == NULL)
        indexing->scratches[worker] = mg_stripe_scratch_new(trace);

    MgIndexedLane *lane = &indexing->index->lanes[number];
    const MgRecords *records = &trace->records[lane->type];
    split_by_depth(lane, records);
    for (MgStripe *stripe = lane->stripes; stripe < lane->stripes + lane->n_stripes; stripe++) {
        mg_stripe_summarise(stripe, indexing->scratches[worker]);
        if (stripe->count > 0)
            lane->end = MAX(lane->end, records->end[mg_stripe_get_row(stripe, stripe->count - 1)]);
    }
}

static int compare_by_time(const void *first, const void *second, void *column)
{
    const MgTime *times = column;
    const MgRow a = *(const MgRow *)first;
    const MgRow b = *(const MgRow *)second;
    return times[a] != times[b] ? (times[a] < times[b] ? -1 : 1) : (a > b) - (a < b);
}

static void index_links(size_t end, uint32_t worker, void *data)
{
    MgIndex *index = data;
    const MgLinks *links = &index->trace->links;
    const uint32_t n_resources = index->trace->n_resources;
    MgRow *starts = index->link_starts[end] = g_new0(MgRow, n_resources + 1);
    MgRow *rows = index->links[end] = g_new0(MgRow, links->n_rows + 1);
    for (MgRow row = 0; row < links->n_rows; row++)
        starts[mg_link_get_resource(links, row, end)]++;
    for (MgResourceId resource = 0; resource < n_resources; resource++)
        starts[resource + 1] += starts[resource];
    for (MgRow row = links->n_rows; row-- > 0;)
        rows[--starts[mg_link_get_resource(links, row, end)]] = row;

    MgTime *times = end == MG_LINK_SOURCE ? links->start : links->end;
    for (MgResourceId resource = 0; resource < n_resources; resource++) {
        MgRow at = starts[resource] + 1;
        while (at < starts[resource + 1] && times[rows[at - 1]] <= times[rows[at]])
            at++;
        if (at < starts[resource + 1])
            qsort_r(rows + starts[resource], starts[resource + 1] - starts[resource], sizeof *rows,
                    compare_by_time, times);
    }
}

MgIndex *mg_index_new(MgTrace *trace, MgProgress *progress, GError **error)
{
    mg_progress_begin(progress, _("Indexing the records"));
    g_autoptr(MgIndex) index = g_atomic_rc_box_new0(MgIndex);
    index->trace = mg_trace_ref(trace);
    sort_lanes(index);
    Indexing indexing = {index, progress};
    mg_parallel_for(count_lanes(index), index_lane, &indexing);
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        g_clear_pointer(&indexing.scratches[i], mg_stripe_scratch_free);
    mg_parallel_for(MG_N_LINK_ENDS, index_links, index);
    return mg_progress_check(progress, error) ? g_steal_pointer(&index) : NULL;
}

static void index_clear(void *data)
{
    MgIndex *index = data;
    for (size_t i = 0; i < count_lanes(index); i++) {
        for (uint32_t depth = 0; depth < index->lanes[i].n_stripes; depth++)
            mg_stripe_clear(&index->lanes[i].stripes[depth]);
        g_free(index->lanes[i].stripes);
    }
    for (int end = 0; end < MG_N_LINK_ENDS; end++) {
        g_free(index->links[end]);
        g_free(index->link_starts[end]);
    }
    g_free(index->lanes);
    g_free(index->lane_starts);
    mg_trace_unref(index->trace);
}

MgIndex *mg_index_ref(MgIndex *index)
{
    return g_atomic_rc_box_acquire(index);
}

void mg_index_unref(MgIndex *index)
{
    g_atomic_rc_box_release_full(index, index_clear);
}

const MgIndexedLane *mg_index_get_lane(const MgIndex *index, MgItem item)
{
    const MgLane *wanted = &index->trace->records[item.type - MG_ITEM_STATE].lanes[item.lane];
    const MgIndexedLane *lane = &index->lanes[index->lane_starts[wanted->resource]];
    while (lane->lane != wanted)
        lane++;
    return lane;
}

static MgRow find_link(const MgIndex *index, MgLinkEnd end, MgResourceId resource, MgTime time)
{
    MgRow low = index->link_starts[end][resource];
    for (MgRow high = index->link_starts[end][resource + 1]; low < high;) {
        const MgRow middle = low + (high - low) / 2;
        if (mg_link_get_time(&index->trace->links, index->links[end][middle], end) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

MgLinkRun mg_index_find_links(const MgIndex *index, MgLinkEnd end, MgResourceId resource,
                              MgTime from, MgTime to)
{
    const MgRow first = find_link(index, end, resource, from);
    return (MgLinkRun){index->links[end] + first, find_link(index, end, resource, to + 1) - first};
}

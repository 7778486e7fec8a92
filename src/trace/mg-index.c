#include "trace/mg-index.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "base/mg-store.h"
#include "trace/mg-cache.h"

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

/* NULL where the records have none. */
static const uint16_t *get_depths(const MgIndex *index, const MgIndexedLane *lane)
{
    const uint16_t *column = index->trace->records[lane->type].depth;
    return column != NULL ? column + lane->lane->first_row : NULL;
}

static uint32_t count_rows(const MgIndexedLane *lane)
{
    return (uint32_t)(lane->lane->end_row - lane->lane->first_row);
}

static void count_stripes(size_t number, uint32_t worker, void *data)
{
    MgIndex *index = data;
    const uint16_t *depths = get_depths(index, &index->lanes[number]);
    const uint32_t n_depths = depths != NULL ? count_rows(&index->lanes[number]) : 0;
    uint16_t deepest = 0;
    for (uint32_t i = 0; i < n_depths; i++)
        deepest = MAX(deepest, depths[i]);
    index->arrays.stripe_counts[number] = deepest + 1U;
}

static void deal_stripes(MgIndex *index)
{
    MgIndexArrays *arrays = &index->arrays;
    arrays->n_stripes = 0;
    for (size_t i = 0; i < arrays->n_lanes; i++)
        arrays->n_stripes += arrays->stripe_counts[i];
    MgStripe *next = index->stripes = g_new(MgStripe, arrays->n_stripes + 1);
    for (size_t i = 0; i < arrays->n_lanes; i++) {
        index->lanes[i].stripes = next;
        next += index->lanes[i].n_stripes = arrays->stripe_counts[i];
    }
}

static void count_records(size_t number, uint32_t worker, void *data)
{
    MgIndex *index = data;
    const MgIndexedLane *lane = &index->lanes[number];
    const uint16_t *depths = get_depths(index, lane);
    uint32_t *counts = index->arrays.record_counts + (lane->stripes - index->stripes);
    counts[0] = lane->n_stripes == 1 ? count_rows(lane) : 0;
    for (uint32_t i = 0; lane->n_stripes > 1 && i < count_rows(lane); i++)
        counts[depths[i]]++;
}

static void *take_room(void *array, size_t item_size, size_t *n_used, size_t count)
{
    *n_used += count;
    return array != NULL && count > 0 ? (char *)array + (*n_used - count) * item_size : NULL;
}

/* Gives each stripe its share of the arrays. Before they exist, it only measures them. */
static void deal_arrays(MgIndex *index)
{
    MgIndexArrays *arrays = &index->arrays;
    arrays->n_offsets = arrays->n_oddities = arrays->n_summaries = 0;
    const uint32_t *count = arrays->record_counts;
    for (const MgIndexedLane *lane = index->lanes; lane < index->lanes + arrays->n_lanes; lane++) {
        for (uint32_t depth = 0; depth < lane->n_stripes; depth++, count++) {
            const uint32_t n_summaries = mg_stripe_count_summaries(*count);
            const bool has_oddities = n_summaries > 0 && lane->type != MG_RECORD_VARIABLE;
            lane->stripes[depth] = (MgStripe){
                &index->trace->records[lane->type],
                lane->lane->first_row,
                *count,
                take_room(arrays->offsets, sizeof(uint32_t), &arrays->n_offsets,
                          lane->n_stripes > 1 ? *count : 0),
                take_room(arrays->oddities, 1, &arrays->n_oddities, has_oddities ? *count : 0),
                take_room(arrays->summaries, sizeof(MgSummary), &arrays->n_summaries, n_summaries)};
        }
    }
}

static void index_lane(size_t number, uint32_t worker, void *data)
{
    Indexing *indexing = data;
    if (mg_progress_is_cancelled(indexing->progress))
        return;
    mg_progress_set(indexing->progress, (double)number / (double)count_lanes(indexing->index));
    if (indexing->scratches[worker] == NULL)
        indexing->scratches[worker] = mg_stripe_scratch_new(indexing->index->trace);

    const MgIndexedLane *lane = &indexing->index->lanes[number];
    const uint16_t *depths = get_depths(indexing->index, lane);
    MgStripe *stripes = lane->stripes;
    for (uint32_t depth = 0; lane->n_stripes > 1 && depth < lane->n_stripes; depth++)
        stripes[depth].count = 0;
    for (uint32_t i = 0; lane->n_stripes > 1 && i < count_rows(lane); i++)
        stripes[depths[i]].offsets[stripes[depths[i]].count++] = i;
    for (uint32_t depth = 0; depth < lane->n_stripes; depth++)
        mg_stripe_summarise(&stripes[depth], indexing->scratches[worker]);
}

static void find_ends(MgIndex *index)
{
    for (MgIndexedLane *lane = index->lanes; lane < index->lanes + count_lanes(index); lane++) {
        for (const MgStripe *stripe = lane->stripes; stripe < lane->stripes + lane->n_stripes;
             stripe++) {
            if (stripe->count > 0)
                lane->end = MAX(lane->end,
                                stripe->records->end[mg_stripe_get_row(stripe, stripe->count - 1)]);
        }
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
    MgRow *starts = index->arrays.link_starts[end] = g_new0(MgRow, n_resources + 1);
    MgRow *rows = index->arrays.links[end] = mg_store_alloc(links->n_rows, sizeof(MgRow));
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

static void fill_arrays(MgIndex *index, MgProgress *progress)
{
    mg_progress_begin(progress, _("Indexing the records"));
    MgIndexArrays *arrays = &index->arrays;
    *arrays = (MgIndexArrays){count_lanes(index), .n_resources = index->trace->n_resources,
                              .n_links = index->trace->links.n_rows};
    arrays->stripe_counts = g_new(uint32_t, arrays->n_lanes + 1);
    mg_parallel_for(arrays->n_lanes, count_stripes, index);
    deal_stripes(index);
    arrays->record_counts = g_new0(uint32_t, arrays->n_stripes + 1);
    mg_parallel_for(arrays->n_lanes, count_records, index);
    deal_arrays(index);
    const size_t sizes[] = {arrays->n_offsets * sizeof *arrays->offsets, arrays->n_oddities,
                            arrays->n_summaries * sizeof *arrays->summaries};
    void *memories[G_N_ELEMENTS(sizes)];
    mg_store_alloc_together(sizes, G_N_ELEMENTS(sizes), index->trace->cache_key != NULL, memories);
    arrays->offsets = memories[0];
    arrays->oddities = memories[1];
    arrays->summaries = memories[2];
    deal_arrays(index);

    Indexing indexing = {index, progress};
    mg_parallel_for(arrays->n_lanes, index_lane, &indexing);
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        g_clear_pointer(&indexing.scratches[i], mg_stripe_scratch_free);
    mg_parallel_for(MG_N_LINK_ENDS, index_links, index);
}

static void list_sections(void *data, MgSections *sections)
{
    MgIndexArrays *arrays = data;
    mg_sections_add(sections, arrays->stripe_counts, arrays->n_lanes);
    mg_sections_add(sections, arrays->record_counts, arrays->n_stripes);
    mg_sections_add(sections, arrays->offsets, arrays->n_offsets);
    mg_sections_add(sections, arrays->oddities, arrays->n_oddities);
    mg_sections_add(sections, arrays->summaries, arrays->n_summaries);
    for (int end = 0; end < MG_N_LINK_ENDS; end++) {
        mg_sections_add(sections, arrays->links[end], arrays->n_links);
        mg_sections_add(sections, arrays->link_starts[end], arrays->n_resources + 1);
    }
}

MgIndex *mg_index_new(MgTrace *trace, MgProgress *progress, GError **error)
{
    g_autoptr(MgIndex) index = g_new0(MgIndex, 1);
    index->trace = mg_trace_ref(trace);
    sort_lanes(index);
    const MgBundle bundle = {&index->arrays, sizeof index->arrays, list_sections};
    g_autofree char *key =
        trace->cache_key != NULL ? g_strconcat(trace->cache_key, MG_INDEX_SUFFIX, NULL) : NULL;
    index->file = key != NULL ? mg_cache_find(key, bundle, progress) : NULL;
    if (index->file != NULL) {
        deal_stripes(index);
        deal_arrays(index);
    } else {
        fill_arrays(index, progress);
    }
    if (!mg_progress_check(progress, error))
        return NULL;
    find_ends(index);
    if (key != NULL && index->file == NULL)
        mg_cache_store(key, bundle, progress);
    return g_steal_pointer(&index);
}

void mg_index_free(MgIndex *index)
{
    MgSections sections = {0};
    if (index->file == NULL)
        list_sections(&index->arrays, &sections);
    for (size_t i = 0; i < sections.length; i++)
        mg_store_free(*sections.items[i].data);
    g_free(sections.items);
    g_clear_pointer(&index->file, g_mapped_file_unref);
    g_free(index->stripes);
    g_free(index->lanes);
    g_free(index->lane_starts);
    mg_trace_unref(index->trace);
    g_free(index);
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
    MgRow low = index->arrays.link_starts[end][resource];
    for (MgRow high = index->arrays.link_starts[end][resource + 1]; low < high;) {
        const MgRow middle = low + (high - low) / 2;
        if (mg_link_get_time(&index->trace->links, index->arrays.links[end][middle], end) < time)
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
    return (MgLinkRun){index->arrays.links[end] + first,
                       find_link(index, end, resource, to + 1) - first};
}

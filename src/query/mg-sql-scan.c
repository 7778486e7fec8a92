#include "query/mg-sql-scan.h"

#include "study/results/mg-trace-results.h"

#include <stdlib.h>

static const MgRecords *get_records(const MgScan *scan)
{
    return &scan->context->trace->records[scan->type - MG_ITEM_STATE];
}

static int compare_kinds(const void *first, const void *second, void *kinds)
{
    return strcmp(mg_strings_get(kinds, *(const MgKindId *)first),
                  mg_strings_get(kinds, *(const MgKindId *)second));
}

/* A counting sort, which spares SQLite a sort of whole rows by their text. */
static MgRow *sort_by_name(const MgTrace *trace, const MgRecords *records)
{
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    g_autofree MgKindId *kinds = g_new(MgKindId, n_kinds + 1);
    g_autofree MgRow *places = g_new0(MgRow, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        kinds[kind] = kind;
    qsort_r(kinds, n_kinds, sizeof *kinds, compare_kinds, (void *)&trace->kinds);
    for (MgRow row = 0; row < records->n_rows; row++)
        places[records->kind[row]]++;
    MgRow place = 0;
    for (uint32_t i = 0; i < n_kinds; i++) {
        const MgRow count = places[kinds[i]];
        places[kinds[i]] = place;
        place += count;
    }
    MgRow *rows = g_new(MgRow, records->n_rows + 1);
    for (MgRow row = 0; row < records->n_rows; row++)
        rows[places[records->kind[row]]++] = row;
    return rows;
}

static MgRow find_first_to_end(const MgIndexedLane *lane, MgTime time)
{
    MgRow first = lane->lane->end_row;
    for (const MgStripe *stripe = lane->stripes; stripe < lane->stripes + lane->n_stripes;
         stripe++) {
        const uint32_t position = mg_stripe_find(stripe, time);
        first = position < stripe->count ? MIN(first, mg_stripe_get_row(stripe, position)) : first;
    }
    return first;
}

static void enter_lane(MgScan *scan, size_t number)
{
    const MgScanBounds *bounds = &scan->bounds;
    const MgTrace *trace = scan->context->trace;
    const MgRecords *records = get_records(scan);
    if (bounds->resource != MG_NONE) {
        if (scan->index->lanes[number].type + MG_ITEM_STATE != scan->type)
            return;
        number = scan->index->lanes[number].number;
    }
    const MgLane *lane = &records->lanes[number];
    if (scan->takes_samples_only &&
        !g_str_has_prefix(mg_strings_get(&trace->strings, lane->track), MG_SAMPLE_TRACK))
        return;
    scan->item.lane = (uint32_t)number;
    scan->at = mg_lane_find_row(records, lane, bounds->first_start);
    scan->end = mg_lane_find_row(records, lane, bounds->last_start + 1);
    if (scan->index != NULL && bounds->first_end > 0)
        scan->at = MAX(scan->at, find_first_to_end(mg_index_get_lane(scan->index, scan->item),
                                                   bounds->first_end));
}

void mg_scan_advance(MgScan *scan)
{
    const MgTrace *trace = scan->context->trace;
    const MgScope *range = &scan->context->range;
    const bool is_link = scan->type == MG_ITEM_LINK;
    const MgKindId *kinds = is_link ? trace->links.kind : get_records(scan)->kind;
    const MgTime *starts = is_link ? trace->links.start : get_records(scan)->start;
    const MgTime *ends = is_link ? trace->links.end : get_records(scan)->end;
    const bool is_whole = range->from <= 0 && range->to == 0;
    for (;;) {
        while (scan->at < scan->end) {
            const MgRow row = scan->item.row = scan->rows != NULL ? scan->rows[scan->at] : scan->at;
            scan->at++;
            if ((scan->bounds.kind == MG_NONE || kinds[row] == scan->bounds.kind) &&
                (is_whole || mg_scope_touches(range, trace, MIN(starts[row], ends[row]),
                                              MAX(starts[row], ends[row]))))
                return;
        }
        if (scan->next_lane >= scan->end_lane)
            break;
        enter_lane(scan, scan->next_lane++);
    }
    scan->item.type = MG_ITEM_NONE;
}

static void choose_rows(MgScan *scan)
{
    const MgScanBounds *bounds = &scan->bounds;
    const MgTrace *trace = scan->context->trace;
    if (scan->type == MG_ITEM_LINK && bounds->resource != MG_NONE) {
        const MgLinkRun run = mg_index_find_links(scan->index, MG_LINK_SOURCE, bounds->resource,
                                                  bounds->first_start, bounds->last_start);
        scan->rows = run.rows;
        scan->end = run.count;
    } else if (scan->type == MG_ITEM_LINK) {
        scan->end = trace->links.n_rows;
    } else if (bounds->goes_by_name) {
        scan->by_name =
            scan->by_name != NULL ? scan->by_name : sort_by_name(trace, get_records(scan));
        scan->rows = scan->by_name;
        scan->end = get_records(scan)->n_rows;
    } else if (bounds->resource != MG_NONE) {
        g_assert(scan->index != NULL);
        scan->next_lane = scan->index->lane_starts[bounds->resource];
        scan->end_lane = scan->index->lane_starts[bounds->resource + 1];
    } else {
        scan->end_lane = get_records(scan)->n_lanes;
    }
}

bool mg_scan_start(MgScan *scan, MgScanBounds bounds)
{
    MgSqlContext *context = scan->context;
    *scan = (MgScan){context,
                     scan->type,
                     scan->takes_samples_only,
                     bounds,
                     {scan->type, MG_NONE},
                     scan->index,
                     .by_name = scan->by_name};
    if (scan->index == NULL && (bounds.resource != MG_NONE || bounds.first_end > 0)) {
        g_clear_error(&context->failure);
        scan->index = mg_inputs_need(&context->inputs, &mg_index_result, &context->failure);
        if (scan->index == NULL)
            return false;
    }
    if (!bounds.is_empty && bounds.first_start <= bounds.last_start)
        choose_rows(scan);
    mg_scan_advance(scan);
    return true;
}

static int compare_row_to_lane(const void *row, const void *lane)
{
    return (*(const MgRow *)row >= ((const MgLane *)lane)->end_row) -
           (*(const MgRow *)row < ((const MgLane *)lane)->first_row);
}

MgItem mg_scan_get_item(MgScan *scan)
{
    if (scan->type == MG_ITEM_LINK || !scan->bounds.goes_by_name)
        return scan->item;
    const MgRecords *records = get_records(scan);
    if (scan->item.lane == MG_NONE ||
        compare_row_to_lane(&scan->item.row, &records->lanes[scan->item.lane]) != 0) {
        const MgLane *lane = bsearch(&scan->item.row, records->lanes, records->n_lanes,
                                     sizeof *lane, compare_row_to_lane);
        scan->item.lane = (uint32_t)(lane - records->lanes);
    }
    return scan->item;
}

void mg_scan_clear(MgScan *scan)
{
    g_clear_pointer(&scan->by_name, g_free);
}

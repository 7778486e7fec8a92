#include "draw/gantt/mg-gantt-rows.h"

#include "base/mg-text.h"

#include <stdlib.h>

#define FEW_RESOURCES 4

typedef struct {
    MgResourceId resource;
    uint64_t rank; /* lowest first */
    const char *name;
} Row;

typedef struct {
    MgGanttRows *rows;
    const MgIndex *index;
    const MgModel *model;
    MgTime from;
    MgTime to;
} Listing;

static bool is_in_range(const Listing *listing, const MgStripe *stripe)
{
    const uint32_t position = mg_stripe_find(stripe, listing->from);
    return position < stripe->count &&
           stripe->records->start[mg_stripe_get_row(stripe, position)] <= listing->to;
}

static bool has_records(const Listing *listing, const MgIndexedLane *lane)
{
    return lane->end >= listing->from &&
           listing->index->trace->records[lane->type].start[lane->lane->first_row] <= listing->to;
}

/* The one that the model counts, or else the first. NULL if the resource has none. */
static const MgIndexedLane *get_main_lane(const MgIndex *index, const MgModel *model,
                                          MgResourceId resource)
{
    const MgIndexedLane *first = index->lanes + index->lane_starts[resource];
    const MgIndexedLane *end = index->lanes + index->lane_starts[resource + 1];
    for (const MgIndexedLane *lane = first; lane < end; lane++) {
        if (lane->type == mg_measure_get_record_type(model->measure) &&
            lane->number == model->lane_of_resource[resource])
            return lane;
    }
    return first < end ? first : NULL;
}

static void add_lane(const Listing *listing, const MgIndexedLane *lane, size_t first_line)
{
    MgGanttRows *rows = listing->rows;
    const size_t first_of_lane = rows->lines.length;
    for (uint32_t depth = 0; depth < lane->n_stripes; depth++) {
        const MgGanttLine line = {lane->lane->resource,
                                  lane,
                                  depth,
                                  rows->lines.length == first_line,
                                  rows->lines.length == first_of_lane,
                                  true};
        if (is_in_range(listing, &lane->stripes[depth]))
            mg_vector_push(&rows->lines, line);
    }
}

static void add_resource(const Listing *listing, MgResourceId resource, bool is_folded)
{
    const MgIndex *index = listing->index;
    const MgIndexedLane *main = get_main_lane(index, listing->model, resource);
    if (main == NULL)
        return;
    const size_t first_line = listing->rows->lines.length;
    const bool can_unfold =
        main->n_stripes > 1 || index->lane_starts[resource + 1] - index->lane_starts[resource] > 1;
    if (can_unfold && !is_folded) {
        add_lane(listing, main, first_line);
        for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++) {
            if (&index->lanes[i] != main)
                add_lane(listing, &index->lanes[i], first_line);
        }
    }
    if (listing->rows->lines.length == first_line)
        mg_vector_push(&listing->rows->lines,
                       (MgGanttLine){resource, main, MG_FOLDED, true, true, can_unfold});
}

/* False if the resource has nothing to show. */
static bool rank_row(const Listing *listing, Row *row, MgRowOrder order)
{
    const MgIndex *index = listing->index;
    bool is_shown = false;
    uint64_t n_records = 0;
    for (size_t i = index->lane_starts[row->resource]; i < index->lane_starts[row->resource + 1];
         i++) {
        const MgIndexedLane *lane = &index->lanes[i];
        const MgRecords *records = &index->trace->records[lane->type];
        is_shown |= has_records(listing, lane);
        if (order == MG_ORDER_ACTIVITY)
            n_records += mg_lane_find_row(records, lane->lane, listing->to) -
                         mg_lane_find_row(records, lane->lane, listing->from);
    }
    /* Resources that are no leaves, such as hosts with variables, come after the leaves. */
    row->rank = order == MG_ORDER_ACTIVITY ? UINT64_MAX - n_records
                : order == MG_ORDER_NAME
                    ? 0
                    : mg_pair_key(listing->model->leaf_of_resource[row->resource], row->resource);
    return is_shown;
}

static int compare_rows(const void *first, const void *second)
{
    const Row *a = first;
    const Row *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    const int by_name = mg_text_compare_naturally(a->name, b->name);
    return by_name != 0 ? by_name : a->resource < b->resource ? -1 : 1;
}

static bool is_folded(const MgRowChoices *choices, MgResourceId resource, size_t n_leaves)
{
    const uint32_t exception = mg_int_map_get(&choices->is_folded, resource);
    if (exception != MG_NONE)
        return exception != 0;
    return choices->folding == MG_FOLD_MANY ? n_leaves > FEW_RESOURCES
                                            : choices->folding == MG_FOLD_ALL;
}

static size_t find_pin(const MgRowChoices *choices, MgResourceId resource)
{
    size_t at = 0;
    while (at < choices->pins.length && choices->pins.items[at] != resource)
        at++;
    return at;
}

void mg_gantt_rows_list(MgGanttRows *rows, const MgIndex *index, const MgModel *model,
                        const MgScope *scope, const MgRowChoices *choices)
{
    const MgTrace *trace = index->trace;
    const Listing listing = {rows, index, model, scope->from, mg_scope_get_end(scope, trace)};
    g_autofree Row *sorted = g_new(Row, trace->n_resources);
    size_t count = 0;
    size_t n_leaves = 0;
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        const bool is_leaf = model->leaf_of_resource[resource] != MG_NONE;
        sorted[count] = (Row){resource, 0, mg_trace_get_resource_name(trace, resource)};
        if ((scope->resources != NULL ? mg_scope_has(scope, resource) : is_leaf) &&
            find_pin(choices, resource) == choices->pins.length &&
            rank_row(&listing, &sorted[count], choices->order)) {
            count++;
            n_leaves += is_leaf;
        }
    }
    qsort(sorted, count, sizeof *sorted, compare_rows);

    rows->lines.length = 0;
    rows->follows_hierarchy = choices->order == MG_ORDER_HIERARCHY;
    for (size_t i = 0; i < choices->pins.length; i++)
        add_resource(&listing, choices->pins.items[i],
                     is_folded(choices, choices->pins.items[i], n_leaves));
    rows->n_pinned = rows->lines.length;
    for (size_t i = 0; i < count; i++)
        add_resource(&listing, sorted[i].resource,
                     is_folded(choices, sorted[i].resource, n_leaves));
}

size_t mg_gantt_rows_find(const MgGanttRows *rows, const MgIndex *index, MgItem item)
{
    const MgResourceId resource = mg_item_get_facts(index->trace, item).resource;
    const MgIndexedLane *lane = item.type != MG_ITEM_LINK ? mg_index_get_lane(index, item) : NULL;
    const uint32_t depth =
        item.type == MG_ITEM_STATE ? index->trace->records[MG_RECORD_STATE].depth[item.row] : 0;
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < rows->lines.length; i++) {
        const MgGanttLine *line = &rows->lines.items[i];
        if (line->resource == resource &&
            (found == SIZE_MAX || (line->lane == lane && line->depth == depth)))
            found = i;
    }
    return found;
}

MgItem mg_gantt_pick_in_line(const MgGanttLine *line, MgTime time, MgTime reach)
{
    const bool is_folded = line->depth == MG_FOLDED;
    MgItem best = {0};
    MgTime least = reach;
    for (uint32_t depth = is_folded ? 0 : line->depth;
         depth < (is_folded ? line->lane->n_stripes : line->depth + 1); depth++) {
        const MgStripe *stripe = &line->lane->stripes[depth];
        const uint32_t next = mg_stripe_find(stripe, time);
        for (uint32_t position = MAX(next, 1) - 1; position <= next && position < stripe->count;
             position++) {
            const MgRow row = mg_stripe_get_row(stripe, position);
            const MgTime distance =
                MAX(MAX(stripe->records->start[row] - time, time - stripe->records->end[row]), 0);
            if (distance <= least)
                best = mg_item_in_lane(line->lane->type, line->lane->number, row);
            least = MIN(least, distance);
        }
    }
    return best;
}

void mg_gantt_rows_clear(MgGanttRows *rows)
{
    g_free(rows->lines.items);
    *rows = (MgGanttRows){0};
}

void mg_row_choices_clear(MgRowChoices *choices)
{
    mg_int_map_clear(&choices->is_folded);
    g_free(choices->pins.items);
    *choices = (MgRowChoices){0};
}

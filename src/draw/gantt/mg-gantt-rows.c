#include "draw/gantt/mg-gantt-rows.h"

#include "base/mg-text.h"
#include "trace/mg-labels.h"

#include <stdlib.h>

#define FEW_RESOURCES 4
#define TALL_LINES 3
/* More counters than this would crowd out the folded rows that they are under. */
#define FEW_COUNTERS 3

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
    const MgRowChoices *choices;
} Listing;

static bool is_in_range(const Listing *listing, const MgStripe *stripe)
{
    const uint32_t position = mg_stripe_find(stripe, listing->from);
    return position < stripe->count &&
           stripe->records->start[mg_stripe_get_row(stripe, position)] <= listing->to;
}

static bool has_records(const Listing *listing, const MgIndexedLane *lane)
{
    const MgRow end = lane->lane->end_row;
    if (listing->choices->only != NULL)
        return mg_search_find(listing->choices->only, lane->type, lane->lane->first_row, end) < end;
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

static void add_line(const Listing *listing, MgGanttLine line)
{
    const bool is_tall = mg_int_map_get(&listing->choices->is_tall, line.resource) != MG_NONE;
    for (int i = 0; i < (is_tall ? TALL_LINES : 1); i++) {
        mg_vector_push(&listing->rows->lines, line);
        line.begins_resource = line.begins_lane = false;
        line.continues = true;
    }
}

static size_t count_counters(const MgIndex *index, MgResourceId resource)
{
    size_t count = 0;
    for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++)
        count += index->lanes[i].type == MG_RECORD_VARIABLE;
    return count;
}

static void add_lanes_with_hits(const Listing *listing, MgResourceId resource)
{
    const MgIndex *index = listing->index;
    const size_t first_line = listing->rows->lines.length;
    for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++) {
        if (has_records(listing, &index->lanes[i]))
            add_line(listing, (MgGanttLine){resource, &index->lanes[i], MG_FOLDED,
                                            listing->rows->lines.length == first_line, true});
    }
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
            add_line(listing, line);
    }
}

static void add_resource(const Listing *listing, MgResourceId resource, bool is_folded)
{
    const MgIndex *index = listing->index;
    const MgIndexedLane *main = get_main_lane(index, listing->model, resource);
    if (listing->choices->only != NULL)
        add_lanes_with_hits(listing, resource);
    if (main == NULL || listing->choices->only != NULL)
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
    if (listing->rows->lines.length > first_line)
        return;
    add_line(listing, (MgGanttLine){resource, main, MG_FOLDED, true, true, can_unfold});
    const MgRowChoices *choices = listing->choices;
    if (choices->folding != MG_FOLD_MANY ||
        mg_int_map_get(&choices->is_folded, resource) != MG_NONE ||
        count_counters(index, resource) > FEW_COUNTERS)
        return;
    for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++) {
        const MgIndexedLane *lane = &index->lanes[i];
        if (lane->type == MG_RECORD_VARIABLE && lane != main)
            add_line(listing, (MgGanttLine){resource, lane, MG_FOLDED, false, true, can_unfold});
    }
}

/* False if the resource has nothing to show. */
static bool rank_row(const Listing *listing, Row *row, MgNodeId leaf)
{
    const MgRowOrder order = listing->choices->order;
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
    /* One that is no leaf comes after the leaf that it is given. */
    const bool is_leaf = listing->model->leaf_of_resource[row->resource] != MG_NONE;
    row->rank = order == MG_ORDER_ACTIVITY ? UINT64_MAX - n_records
                : order == MG_ORDER_NAME
                    ? 0
                    : mg_pair_key(leaf, is_leaf ? 0 : UINT32_MAX - row->resource);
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

/* By resource: the last leaf in the scope that is, or is below, that resource; or MG_NONE. */
static MgNodeId *dup_last_leaves(const MgModel *model, const MgScope *scope)
{
    const MgTrace *trace = model->trace;
    MgNodeId *leaves =
        memset(g_new(MgNodeId, trace->n_resources), 0xFF, trace->n_resources * sizeof(MgNodeId));
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        const MgNodeId leaf =
            mg_scope_has(scope, resource) ? model->leaf_of_resource[resource] : MG_NONE;
        for (MgResourceId at = resource;
             leaf != MG_NONE && at != MG_NONE && (leaves[at] == MG_NONE || leaves[at] < leaf);
             at = trace->resources[at].parent)
            leaves[at] = leaf;
    }
    return leaves;
}

/* SimGrid, for one, gives each host and link a speed that is set once, and tells nothing. */
static bool has_moving_counter(const MgIndex *index, MgResourceId resource)
{
    for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++) {
        const MgIndexedLane *lane = &index->lanes[i];
        if (lane->type == MG_RECORD_VARIABLE && lane->lane->end_row - lane->lane->first_row > 1)
            return true;
    }
    return false;
}

/* The leaf that a row is, or goes under: the counters of a host or a process go under its own. */
static MgNodeId find_leaf(const Listing *listing, const MgNodeId *last_leaves,
                          MgResourceId resource)
{
    const MgNodeId own = listing->model->leaf_of_resource[resource];
    const MgResourceId parent = listing->index->trace->resources[resource].parent;
    if (own != MG_NONE || !has_moving_counter(listing->index, resource))
        return own;
    return last_leaves[resource] != MG_NONE || parent == MG_NONE || parent == MG_ROOT
               ? last_leaves[resource]
               : last_leaves[parent];
}

static void move_row(Row *rows, size_t count, MgResourceId moved, MgResourceId target)
{
    size_t from = count;
    size_t to = count;
    for (size_t i = 0; i < count; i++) {
        from = rows[i].resource == moved ? i : from;
        to = rows[i].resource == target ? i : to;
    }
    if (from == count || to == count)
        return;
    const Row row = rows[from];
    memmove(&rows[from < to ? from : to + 1], &rows[from < to ? from + 1 : to],
            (MAX(from, to) - MIN(from, to)) * sizeof row);
    rows[to] = row;
}

void mg_gantt_rows_list(MgGanttRows *rows, const MgIndex *index, const MgModel *model,
                        const MgScope *scope, const MgRowChoices *choices)
{
    const MgTrace *trace = index->trace;
    const Listing listing = {rows,   index, model, scope->from, mg_scope_get_end(scope, trace),
                             choices};
    g_autofree Row *sorted = g_new(Row, trace->n_resources);
    g_autofree MgNodeId *last_leaves = dup_last_leaves(model, scope);
    size_t count = 0;
    size_t n_leaves = 0;
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        const bool is_leaf = model->leaf_of_resource[resource] != MG_NONE;
        const MgNodeId leaf = find_leaf(&listing, last_leaves, resource);
        const bool is_chosen = scope->resources != NULL && mg_scope_has(scope, resource);
        sorted[count] = (Row){resource, 0, mg_trace_get_label(trace, resource)};
        if ((is_chosen || (is_leaf ? scope->resources == NULL : leaf != MG_NONE)) &&
            mg_int_map_get(&choices->is_hidden, resource) == MG_NONE &&
            find_pin(choices, resource) == choices->pins.length &&
            rank_row(&listing, &sorted[count], leaf)) {
            count++;
            n_leaves += is_leaf;
        }
    }
    qsort(sorted, count, sizeof *sorted, compare_rows);
    for (size_t i = 0; i + 1 < choices->moves.length; i += 2)
        move_row(sorted, count, choices->moves.items[i], choices->moves.items[i + 1]);

    rows->lines.length = 0;
    rows->follows_hierarchy = choices->order == MG_ORDER_HIERARCHY && choices->moves.length == 0;
    rows->shows_only_hits = choices->only != NULL;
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
        if (line->resource == resource && !line->continues &&
            (found == SIZE_MAX ||
             (line->lane == lane && (line->depth == depth || line->depth == MG_FOLDED))))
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
    mg_int_map_clear(&choices->is_hidden);
    mg_int_map_clear(&choices->is_tall);
    g_free(choices->moves.items);
    g_free(choices->pins.items);
    *choices = (MgRowChoices){0};
}

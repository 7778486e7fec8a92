#include "trace/mg-listing.h"

/* Each lane is sorted, and so are each resource's links; a heap merges them. */
typedef struct {
    MgItem item;
    MgRow end_row;
    const MgRow *links; /* those still to come */
} ListingCursor;

typedef struct {
    const MgTrace *trace;
    const MgScope *scope;
    const MgSearch *search;
    MG_VECTOR(ListingCursor) heap;
} Merge;

static void sift_down(const Merge *merge, size_t at)
{
    ListingCursor *heap = merge->heap.items;
    for (size_t child; (child = 2 * at + 1) < merge->heap.length; at = child) {
        child += child + 1 < merge->heap.length &&
                 mg_item_compare(merge->trace, heap[child + 1].item, heap[child].item) < 0;
        if (mg_item_compare(merge->trace, heap[at].item, heap[child].item) < 0)
            return;
        const ListingCursor upper = heap[at];
        heap[at] = heap[child];
        heap[child] = upper;
    }
}

/* Stays on the cursor's record if that is wanted. False at the end. */
static bool settle(const Merge *merge, ListingCursor *cursor)
{
    if (cursor->links != NULL) {
        cursor->item.row = cursor->end_row > 0 ? *cursor->links : 0;
        return cursor->end_row > 0;
    }
    if (merge->search != NULL)
        cursor->item.row = mg_search_find(merge->search, cursor->item.type - MG_ITEM_STATE,
                                          cursor->item.row, cursor->end_row);
    return cursor->item.row < cursor->end_row;
}

static bool advance(const Merge *merge, ListingCursor *cursor)
{
    if (cursor->links != NULL) {
        cursor->links++;
        cursor->end_row--;
    } else {
        cursor->item.row++;
    }
    return settle(merge, cursor);
}

static void add_cursor(Merge *merge, ListingCursor cursor)
{
    if (settle(merge, &cursor))
        mg_vector_push(&merge->heap, cursor);
}

static void add_lane(Merge *merge, const MgIndexedLane *lane, MgTime last)
{
    const MgRecords *records = &merge->trace->records[lane->type];
    const MgTime from = merge->scope->from;
    /* What is under way when the range begins: at most one record at each depth. */
    for (const MgStripe *stripe = lane->stripes; stripe < lane->stripes + lane->n_stripes;
         stripe++) {
        const uint32_t position = mg_stripe_find(stripe, from + 1);
        const MgRow row = position < stripe->count ? mg_stripe_get_row(stripe, position) : 0;
        if (position < stripe->count && records->start[row] < from)
            add_cursor(merge,
                       (ListingCursor){mg_item_in_lane(lane->type, lane->number, row), row + 1});
    }
    add_cursor(merge, (ListingCursor){mg_item_in_lane(lane->type, lane->number,
                                                      mg_lane_find_row(records, lane->lane, from)),
                                      mg_lane_find_row(records, lane->lane, last + 1)});
}

void mg_listing_init(MgListing *listing, const MgIndex *index, const MgScope *scope,
                     const MgSearch *search, size_t limit, const MgProgress *progress)
{
    const MgTrace *trace = index->trace;
    const MgTime to = mg_scope_get_end(scope, trace);
    const MgTime last = to == trace->duration ? to : to - 1;
    Merge merge = {trace, scope, search};
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        if (!mg_scope_has(scope, resource))
            continue;
        for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++)
            add_lane(&merge, &index->lanes[i], last);
        const MgLinkRun run =
            mg_index_find_links(index, MG_LINK_SOURCE, resource, scope->from, last);
        if (search == NULL)
            add_cursor(&merge, (ListingCursor){{MG_ITEM_LINK}, run.count, run.rows});
    }
    for (size_t at = merge.heap.length / 2; at-- > 0;)
        sift_down(&merge, at);

    *listing = (MgListing){0};
    while (merge.heap.length > 0 && listing->items.length < limit &&
           !mg_progress_is_cancelled(progress)) {
        mg_vector_push(&listing->items, merge.heap.items[0].item);
        if (!advance(&merge, &merge.heap.items[0]))
            merge.heap.items[0] = merge.heap.items[--merge.heap.length];
        sift_down(&merge, 0);
    }
    listing->is_cut_short = merge.heap.length > 0;
    g_free(merge.heap.items);
}

size_t mg_listing_find(const MgListing *listing, const MgTrace *trace, MgItem item)
{
    g_return_val_if_fail(listing != NULL && trace != NULL, SIZE_MAX);
    for (size_t low = 0, high = item.type != MG_ITEM_NONE ? listing->items.length : 0;
         low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = mg_item_compare(trace, listing->items.items[middle], item);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return SIZE_MAX;
}

#include "requests/mg-stages.h"

#include <stdlib.h>

static int compare_starts(const void *first, const void *second, void *list)
{
    const MgRequestId a = *(const MgRequestId *)first;
    const MgRequestId b = *(const MgRequestId *)second;
    const MgRequest *requests = list;
    return requests[a].start != requests[b].start ? (requests[a].start < requests[b].start ? -1 : 1)
                                                  : (a > b) - (a < b);
}

/* The stitcher leaves the time of the answer in `end`. */
static void find_bounds(MgRequests *requests)
{
    for (size_t i = 0; i < requests->list.length; i++) {
        requests->list.items[i].start = INT64_MAX;
        requests->list.items[i].latency = requests->list.items[i].end;
    }
    for (size_t i = 0; i < requests->slices.length; i++) {
        const MgSlice *slice = &requests->slices.items[i];
        if (slice->request == MG_NONE)
            continue;
        MgRequest *request = &requests->list.items[slice->request];
        request->start = MIN(request->start, slice->start);
        request->end = MAX(request->end, slice->end);
        request->end_slice++;
    }
}

static bool meets_gap(const MgRequests *requests, const MgSlice *slice, const MgGap *gaps)
{
    const MgTime offset = mg_requests_get_caller(requests, slice->caller)->offset;
    const MgRequest *request = &requests->list.items[slice->request];
    size_t low = 0;
    for (size_t high = requests->calls->trace->n_gaps; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (gaps[middle].end + offset >= request->start)
            high = middle;
        else
            low = middle + 1;
    }
    return low < requests->calls->trace->n_gaps && gaps[low].start + offset <= request->end;
}

/* Returns each request's new id, or MG_NONE. */
static MgRequestId *order_requests(MgRequests *requests, MgTime from, MgTime to)
{
    const size_t count = requests->list.length;
    MgRequestId *new_ids = g_new0(MgRequestId, count + 1);
    g_autofree MgRequestId *order = g_new(MgRequestId, count + 1);
    size_t n_kept = 0;
    for (MgRequestId id = 0; id < count; id++) {
        const MgRequest *request = &requests->list.items[id];
        new_ids[id] = MG_NONE;
        if (request->last_slice != MG_NONE && (from == 0 || request->start >= from) &&
            (to == 0 || request->start < to))
            order[n_kept++] = id;
    }
    qsort_r(order, n_kept, sizeof *order, compare_starts, requests->list.items);
    MgRequest *list = g_new0(MgRequest, n_kept + 1);
    MgSliceId n_slices = 0;
    for (MgRequestId id = 0; id < n_kept; id++) {
        const MgSliceId own = requests->list.items[order[id]].end_slice;
        new_ids[order[id]] = id;
        list[id] = requests->list.items[order[id]];
        list[id].latency = MAX(list[id].latency - list[id].start, 0);
        list[id].first_slice = list[id].end_slice = n_slices;
        n_slices += own;
    }
    g_free(requests->list.items);
    requests->list.items = list;
    requests->list.length = requests->list.capacity = n_kept;
    return new_ids;
}

/* Returns each slice's new id, or MG_NONE. */
static MgSliceId *order_slices(MgRequests *requests, const MgRequestId *request_ids)
{
    const MgSystemCalls *calls = requests->calls;
    const size_t count = requests->slices.length;
    MgSliceId *new_ids = g_new0(MgSliceId, count + 1);
    MgSlice *slices = g_new0(MgSlice, count + 1);
    g_autofree MgGap *gaps = mg_trace_dup_merged_gaps(calls->trace);
    requests->slices.length = 0;
    for (MgSliceId id = 0; id < count; id++) {
        MgSlice slice = requests->slices.items[id];
        slice.request = slice.request != MG_NONE ? request_ids[slice.request] : MG_NONE;
        new_ids[id] = MG_NONE;
        if (slice.request == MG_NONE)
            continue;
        const MgCaller *caller = &calls->callers.items[slice.caller];
        slice.first_call = mg_caller_find_call(calls, caller, slice.start);
        slice.end_call = slice.first_call;
        while (slice.end_call < caller->end_call &&
               calls->list.items[slice.end_call].end <= slice.end)
            slice.end_call++;
        requests->list.items[slice.request].is_partial |= meets_gap(requests, &slice, gaps);
        new_ids[id] = requests->list.items[slice.request].end_slice++;
        slices[new_ids[id]] = slice;
        requests->slices.length++;
    }
    g_free(requests->slices.items);
    requests->slices.items = slices;
    requests->slices.capacity = count + 1;

    g_autofree MgSliceId *latest = g_new0(MgSliceId, calls->callers.length + 1);
    for (MgSliceId id = 0; id < requests->slices.length; id++) {
        const MgSliceId last = latest[slices[id].caller];
        const bool is_own = last < id && slices[last].request == slices[id].request &&
                            slices[last].caller == slices[id].caller;
        slices[id].earlier = is_own ? last : MG_NONE;
        latest[slices[id].caller] = id;
    }
    return new_ids;
}

static void order_arrows(MgRequests *requests, const MgSliceId *slice_ids)
{
    MgRequest *list = requests->list.items;
    size_t count = 0;
    for (size_t i = 0; i < requests->arrows.length; i++) {
        MgArrow arrow = requests->arrows.items[i];
        arrow.from = slice_ids[arrow.from];
        arrow.to = slice_ids[arrow.to];
        if (arrow.from == MG_NONE || arrow.to == MG_NONE)
            continue;
        requests->arrows.items[count++] = arrow;
        list[requests->slices.items[arrow.to].request].end_arrow++;
    }
    for (size_t id = 0, first = 0; id < requests->list.length; id++) {
        const size_t own = list[id].end_arrow;
        list[id].first_arrow = list[id].end_arrow = first;
        list[id].last_slice = slice_ids[list[id].last_slice];
        first += own;
    }
    MgArrow *arrows = g_new(MgArrow, count + 1);
    for (size_t i = 0; i < count; i++)
        arrows[list[requests->slices.items[requests->arrows.items[i].to].request].end_arrow++] =
            requests->arrows.items[i];
    g_free(requests->arrows.items);
    requests->arrows.items = arrows;
    requests->arrows.length = requests->arrows.capacity = count;
}

void mg_requests_arrange(MgRequests *requests, MgTime from, MgTime to)
{
    find_bounds(requests);
    g_autofree MgRequestId *request_ids = order_requests(requests, from, to);
    g_autofree MgSliceId *slice_ids = order_slices(requests, request_ids);
    order_arrows(requests, slice_ids);
}

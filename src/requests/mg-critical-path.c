/* The path is walked backwards from the answer. It leaves a thread by the last arrow that the
 * thread had been waiting for, and goes on in the sender. */
#include "requests/mg-stages.h"

#define MAX_WAKERS 4

static MgSpending get_spending(const MgCaller *caller, const MgStall *stall, bool is_in_call)
{
    if (stall != NULL)
        return stall->sort == MG_STALL_BLOCKED    ? MG_SPENT_BLOCKED
               : stall->sort == MG_STALL_RUNNABLE ? MG_SPENT_RUNNABLE
                                                  : MG_SPENT_IN_CALL;
    return !is_in_call            ? MG_SPENT_COMPUTING
           : caller->knows_stalls ? MG_SPENT_IN_CALL
                                  : MG_SPENT_BLOCKED;
}

void mg_caller_walk(const MgSystemCalls *calls, MgCallerId id, MgTime from, MgTime to,
                    MgStretchFunc func, void *data)
{
    const MgCaller *caller = &calls->callers.items[id];
    MgCallId call = mg_caller_find_call(calls, caller, from);
    size_t stall = mg_caller_find_stall(calls, caller, from);
    while (from < to) {
        while (call < caller->end_call && calls->list.items[call].end <= from)
            call++;
        while (stall < caller->end_stall && calls->stalls.items[stall].end <= from)
            stall++;
        const MgSystemCall *next_call = call < caller->end_call ? &calls->list.items[call] : NULL;
        const MgStall *next_stall = stall < caller->end_stall ? &calls->stalls.items[stall] : NULL;
        const bool is_in_call = next_call != NULL && next_call->start <= from;
        const bool is_stalled = next_stall != NULL && next_stall->start <= from;
        MgTime end = to;
        if (next_call != NULL)
            end = MIN(end, is_in_call ? next_call->end : next_call->start);
        if (next_stall != NULL)
            end = MIN(end, is_stalled ? next_stall->end : next_stall->start);
        func(&(MgStretch){from, end, id, is_in_call ? call : MG_NONE,
                          is_stalled ? next_stall->waker : MG_NONE,
                          get_spending(caller, is_stalled ? next_stall : NULL, is_in_call)},
             data);
        from = end;
    }
}

typedef struct {
    MgRequests *requests;
    MgTime busy;
    bool is_in_slice;
    bool is_on_its_way; /* the request has been sent to the thread, which has yet to take it up */
    const MgStretch *blocked;
    uint32_t n_wakers;
} Walker;

static void add_if_busy(const MgStretch *stretch, void *data)
{
    Walker *walker = data;
    if (stretch->spending != MG_SPENT_RUNNABLE &&
        (stretch->call == MG_NONE ||
         !(walker->requests->call_flags[stretch->call] & MG_CALL_WAITS)))
        walker->busy += stretch->end - stretch->start;
}

static bool was_awaited(MgRequests *requests, const MgArrow *arrow)
{
    if (arrow->asked == MG_NOT_ASKED || arrow->asked >= arrow->sent)
        return arrow->asked == MG_NOT_ASKED;
    Walker walker = {requests};
    mg_caller_walk(requests->calls, requests->slices.items[arrow->to].caller, arrow->asked,
                   arrow->sent, add_if_busy, &walker);
    return 2 * walker.busy <= arrow->sent - arrow->asked;
}

/* When the receiver was woken, if that was during the sender's call. */
static MgTime find_handover(const MgRequests *requests, const MgArrow *arrow)
{
    const MgSystemCalls *calls = requests->calls;
    const MgSlice *slice = &requests->slices.items[arrow->to];
    const MgCaller *caller = &calls->callers.items[slice->caller];
    const MgTime latest = MIN(arrow->delivered, arrow->received);
    for (size_t stall = mg_caller_find_stall(calls, caller, arrow->sent);
         stall < caller->end_stall && calls->stalls.items[stall].end <= latest; stall++) {
        if (calls->stalls.items[stall].sort == MG_STALL_BLOCKED)
            return calls->stalls.items[stall].end;
    }
    /* A child does not exist before its slice. */
    return arrow->asked == MG_NOT_ASKED ? CLAMP(slice->start, arrow->sent, latest) : arrow->sent;
}

/* To wait for a thread that is waiting for a CPU is to wait for a CPU. */
static void add_wakers_stretch(const MgStretch *stretch, void *data)
{
    const Walker *walker = data;
    if (stretch->waker != MG_NONE && walker->n_wakers < MAX_WAKERS) {
        Walker deeper = *walker;
        deeper.n_wakers++;
        mg_caller_walk(walker->requests->calls, stretch->waker, stretch->start, stretch->end,
                       add_wakers_stretch, &deeper);
        return;
    }
    MgStretch own = *walker->blocked;
    own.start = stretch->start;
    own.end = stretch->end;
    own.spending = stretch->spending == MG_SPENT_RUNNABLE ? MG_SPENT_RUNNABLE : own.spending;
    if (own.start > walker->blocked->start &&
        mg_vector_last(&walker->requests->stretches).spending == own.spending)
        mg_vector_last(&walker->requests->stretches).end = own.end;
    else
        mg_vector_push(&walker->requests->stretches, own);
}

static void add_stretch(const MgStretch *stretch, void *data)
{
    Walker *walker = data;
    MgStretch own = *stretch;
    if (!walker->is_in_slice && own.spending != MG_SPENT_RUNNABLE &&
        (own.spending != MG_SPENT_BLOCKED || walker->is_on_its_way))
        own = (MgStretch){own.start, own.end, own.caller, MG_NONE, own.waker, MG_SPENT_QUEUED};
    if (stretch->waker != MG_NONE) {
        walker->blocked = &own;
        mg_caller_walk(walker->requests->calls, stretch->waker, stretch->start, stretch->end,
                       add_wakers_stretch, walker);
        walker->blocked = NULL;
    } else {
        mg_vector_push(&walker->requests->stretches, own);
    }
}

static void reverse_from(MgRequests *requests, size_t first)
{
    MgStretch *stretches = requests->stretches.items;
    for (size_t end = requests->stretches.length; first + 1 < end; first++, end--) {
        const MgStretch kept = stretches[first];
        stretches[first] = stretches[end - 1];
        stretches[end - 1] = kept;
    }
}

/* Appends the time of the slice's thread, latest first. `was_sent`: an arrow leaves at `from`. */
static void walk_back(MgRequests *requests, MgSliceId id, MgTime from, MgTime to, bool was_sent)
{
    const MgSlice *slices = requests->slices.items;
    const MgCallerId caller = slices[id].caller;
    while (from < to) {
        while (id != MG_NONE && slices[id].start >= to)
            id = slices[id].earlier;
        Walker walker = {requests, .is_in_slice = id != MG_NONE && slices[id].end >= to};
        const MgTime start = id == MG_NONE        ? from
                             : walker.is_in_slice ? MAX(from, slices[id].start)
                                                  : MAX(from, slices[id].end);
        const size_t first = requests->stretches.length;
        walker.is_on_its_way = was_sent && start == from;
        mg_caller_walk(requests->calls, caller, start, to, add_stretch, &walker);
        reverse_from(requests, first);
        to = start;
    }
}

static void find_path(MgRequests *requests, MgRequest *request)
{
    const MgSlice *slices = requests->slices.items;
    MgSliceId slice = request->last_slice;
    MgTime now = request->start + request->latency;
    request->first_stretch = requests->stretches.length;
    for (size_t i = request->end_arrow; i-- > request->first_arrow;) {
        const MgArrow *arrow = &requests->arrows.items[i];
        if (slices[arrow->to].caller != slices[slice].caller || arrow->received > now ||
            !was_awaited(requests, arrow))
            continue;
        const MgTime handover = CLAMP(find_handover(requests, arrow), request->start, now);
        walk_back(requests, slice, handover, now, true);
        slice = arrow->from;
        now = handover;
    }
    walk_back(requests, slice, request->start, now, false);
    reverse_from(requests, request->first_stretch);
    request->end_stretch = requests->stretches.length;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        request->spent[stretch->spending] += stretch->end - stretch->start;
    }
}

void mg_requests_find_paths(MgRequests *requests)
{
    mg_vector_reserve(&requests->stretches, 1);
    for (size_t i = 0; i < requests->list.length; i++)
        find_path(requests, &requests->list.items[i]);
}

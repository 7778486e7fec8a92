/* The path is walked backwards from the answer. It leaves a thread by the last arrow that the
 * thread had been waiting for, and goes on in the sender. */
#include "requests/mg-stages.h"

#include "trace/mg-scope.h"

#define MAX_WAKERS 4
/* A thread that makes more calls than this between two slices of a request is serving others. */
#define MAX_CALLS_BETWEEN_SLICES 64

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

static MgTime measure_busy(MgRequests *requests, MgCallerId caller, MgTime from, MgTime to)
{
    Walker walker = {requests};
    mg_caller_walk(requests->calls, caller, from, to, add_if_busy, &walker);
    return walker.busy;
}

/* By call: how long its thread has been busy, from the end of its first call to the end of this. */
static MgTime *sum_up_busy(MgRequests *requests)
{
    const MgSystemCalls *calls = requests->calls;
    MgTime *sums = g_new0(MgTime, calls->list.length + 1);
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        const MgCaller *caller = &calls->callers.items[id];
        for (MgCallId call = caller->first_call + 1; call < caller->end_call; call++)
            sums[call] =
                sums[call - 1] + measure_busy(requests, id, calls->list.items[call - 1].end,
                                              calls->list.items[call].end);
    }
    return sums;
}

static bool was_awaited(MgRequests *requests, const MgTime *busy_sums, const MgArrow *arrow)
{
    if (arrow->asked == MG_NOT_ASKED || arrow->asked >= arrow->sent)
        return arrow->asked == MG_NOT_ASKED;
    const MgSystemCalls *calls = requests->calls;
    const MgCallerId id = requests->slices.items[arrow->to].caller;
    const MgCallId first = mg_caller_find_call(calls, &calls->callers.items[id], arrow->asked);
    const MgCallId end = mg_caller_find_call(calls, &calls->callers.items[id], arrow->sent);
    const MgTime busy =
        first >= end ? measure_busy(requests, id, arrow->asked, arrow->sent)
                     : measure_busy(requests, id, arrow->asked, calls->list.items[first].end) +
                           busy_sums[end - 1] - busy_sums[first] +
                           measure_busy(requests, id, calls->list.items[end - 1].end, arrow->sent);
    return 2 * busy <= arrow->sent - arrow->asked;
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

static size_t count_calls(const MgSystemCalls *calls, MgCallerId id, MgTime from, MgTime to)
{
    const MgCaller *caller = &calls->callers.items[id];
    return mg_caller_find_call(calls, caller, to) - mg_caller_find_call(calls, caller, from);
}

/* The call or else the stall at `time`; or an empty range. */
static MgScope find_piece(const MgSystemCalls *calls, const MgCaller *caller, MgTime time)
{
    const MgCallId call = mg_caller_find_call(calls, caller, time);
    if (call < caller->end_call && calls->list.items[call].start <= time)
        return (MgScope){calls->list.items[call].start, calls->list.items[call].end};
    const size_t stall = mg_caller_find_stall(calls, caller, time);
    return stall < caller->end_stall && calls->stalls.items[stall].start <= time
               ? (MgScope){calls->stalls.items[stall].start, calls->stalls.items[stall].end}
               : (MgScope){time, time};
}

static void add_queueing(const Walker *walker, MgCallerId caller, MgTime from, MgTime to)
{
    if (from < to)
        mg_vector_push(&walker->requests->stretches,
                       (MgStretch){from, to, caller, MG_NONE, MG_NONE, MG_SPENT_QUEUED});
}

/* If each request listed all the others' calls, the cost would be requests times clients. So only
 * calls and stalls that last a step or more are listed, and the rest is queueing. */
static void walk_crowd(Walker *walker, MgCallerId id, MgTime from, MgTime to)
{
    const MgSystemCalls *calls = walker->requests->calls;
    const MgTime step = (to - from) / MAX_CALLS_BETWEEN_SLICES + 1;
    for (MgTime time = from; time < to; time += step) {
        const MgScope piece = find_piece(calls, &calls->callers.items[id], time);
        const MgTime start = MAX(piece.from, from);
        const MgTime end = MIN(piece.to, to);
        if (end - start < step)
            continue;
        add_queueing(walker, id, from, start);
        mg_caller_walk(calls, id, start, end, add_stretch, walker);
        from = end;
    }
    add_queueing(walker, id, from, to);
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
        if (!walker.is_in_slice &&
            count_calls(requests->calls, caller, start, to) > MAX_CALLS_BETWEEN_SLICES)
            walk_crowd(&walker, caller, start, to);
        else
            mg_caller_walk(requests->calls, caller, start, to, add_stretch, &walker);
        reverse_from(requests, first);
        to = start;
    }
}

static void find_path(MgRequests *requests, const MgTime *busy_sums, MgRequest *request)
{
    const MgSlice *slices = requests->slices.items;
    MgSliceId slice = request->last_slice;
    MgTime now = request->start + request->latency;
    request->first_stretch = requests->stretches.length;
    for (size_t i = request->end_arrow; i-- > request->first_arrow;) {
        const MgArrow *arrow = &requests->arrows.items[i];
        if (slices[arrow->to].caller != slices[slice].caller || arrow->received > now ||
            !was_awaited(requests, busy_sums, arrow))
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
    g_autofree MgTime *busy_sums = sum_up_busy(requests);
    for (size_t i = 0; i < requests->list.length; i++)
        find_path(requests, busy_sums, &requests->list.items[i]);
}

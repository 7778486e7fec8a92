#include "requests/mg-slicing.h"

void mg_slicing_init(MgSlicing *slicing, MgRequests *requests)
{
    const size_t count = requests->calls->callers.length;
    *slicing = (MgSlicing){requests, g_new0(MgWorker, count + 1)};
    for (size_t i = 0; i < count; i++)
        slicing->workers[i] = (MgWorker){MG_NONE,         MG_NONE,
                                         .duty = MG_NONE, .tied = -MG_TIME_MAX,
                                         -MG_TIME_MAX,    MG_NEVER,
                                         MG_NEVER,        MG_NEVER,
                                         MG_NONE,         .last_pause_end = -MG_TIME_MAX};
    requests->list.length = requests->slices.length = requests->arrows.length = 0;
}

void mg_slicing_clear(MgSlicing *slicing)
{
    g_free(slicing->workers);
}

MgRequestId mg_slicing_get_request(const MgSlicing *slicing, MgCallerId caller)
{
    const MgSliceId slice = slicing->workers[caller].slice;
    return slice != MG_NONE ? slicing->requests->slices.items[slice].request : MG_NONE;
}

static bool follows_idleness(const MgWorker *worker, const MgStep *step)
{
    return worker->idle_start != MG_NEVER && step->call != MG_NONE &&
           step->call - worker->idle_call <= 1;
}

void mg_slicing_pause(MgSlicing *slicing, const MgStep *step)
{
    MgWorker *worker = &slicing->workers[step->caller];
    worker->first_pause = MIN(worker->first_pause, step->start);
    worker->last_pause_end = step->end;
    worker->has_rested |= step->action == MG_DOES_REST;
    if (step->action == MG_DOES_REST)
        return;
    worker->idle_start = follows_idleness(worker, step) ? worker->idle_start : step->start;
    worker->idle_end = step->end;
    worker->idle_call = step->call;
}

void mg_slicing_tie(MgSlicing *slicing, const MgStep *step)
{
    MgWorker *worker = &slicing->workers[step->caller];
    worker->tied = step->end;
    worker->first_pause = worker->idle_start = MG_NEVER;
    worker->has_rested = false;
}

/* Whether the thread got its new work out of its last wait, and not later in the call itself. */
static bool comes_from_idleness(const MgWorker *worker, const MgStep *step, MgToken token)
{
    return worker->idle_start != MG_NEVER &&
           (token.slice == MG_NONE || token.start <= step->start || follows_idleness(worker, step));
}

MgTime mg_slicing_find_start(const MgSlicing *slicing, const MgStep *step, MgToken token)
{
    const MgSystemCalls *calls = slicing->requests->calls;
    const MgCaller *caller = &calls->callers.items[step->caller];
    const MgWorker *worker = &slicing->workers[step->caller];
    if (step->call == MG_NONE)
        return step->start;
    const bool was_idle = comes_from_idleness(worker, step, token);
    MgTime start = was_idle ? worker->idle_start : step->start;
    if (token.slice != MG_NONE)
        start = MAX(start, token.start);
    else if (!caller->knows_stalls)
        start = was_idle ? worker->idle_end : step->end;
    for (size_t stall = mg_caller_find_stall(calls, caller, start);
         stall < caller->end_stall && calls->stalls.items[stall].end <= step->end; stall++) {
        if (calls->stalls.items[stall].sort == MG_STALL_BLOCKED)
            start = calls->stalls.items[stall].end;
    }
    /* A slice has the calls that end in it, and this call is one. */
    return MIN(start, step->end - 1);
}

void mg_slicing_close(MgSlicing *slicing, const MgStep *step, MgToken token, bool is_done)
{
    MgWorker *worker = &slicing->workers[step->caller];
    if (worker->slice == MG_NONE)
        return;
    MgSlice *slice = &slicing->requests->slices.items[worker->slice];
    const MgTime end = worker->part == MG_AS_CLIENT               ? worker->tied
                       : is_done                                  ? worker->first_pause
                       : comes_from_idleness(worker, step, token) ? worker->idle_start
                                                                  : step->start;
    slice->end = MAX(MIN(end, step->start), slice->start);
    if (worker->part == MG_AS_GUEST)
        slice->request = MG_NONE;
    else
        worker->last_slice = worker->slice;
    worker->slice = MG_NONE;
}

void mg_slicing_open(MgSlicing *slicing, MgCallerId caller, MgRequestId request, MgTime start)
{
    MgRequests *requests = slicing->requests;
    MgWorker *worker = &slicing->workers[caller];
    if (worker->last_slice != MG_NONE)
        start = MAX(start, requests->slices.items[worker->last_slice].end);
    worker->slice = (MgSliceId)requests->slices.length;
    worker->asked = start;
    mg_vector_push(&requests->slices, (MgSlice){request, caller, start, start});
}

void mg_slicing_add_arrow(MgSlicing *slicing, const MgStep *step, MgToken token, bool opens)
{
    MgRequests *requests = slicing->requests;
    const MgWorker *worker = &slicing->workers[step->caller];
    if (token.slice != MG_NONE && requests->slices.items[token.slice].caller != step->caller)
        mg_vector_push(&requests->arrows,
                       (MgArrow){token.slice, worker->slice, MIN(token.start, step->end), token.end,
                                 step->end, opens ? MG_NOT_ASKED : worker->asked});
}

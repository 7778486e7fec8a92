#include "requests/mg-stitcher.h"

MgRequestId mg_stitcher_begin_request(MgStitcher *stitcher, const MgStep *step, bool has_client)
{
    mg_vector_push(
        &stitcher->stories,
        (MgStory){step->caller, step->action <= MG_DOES_RECEIVE ? step->target : MG_NONE});
    mg_vector_push(&stitcher->requests->list,
                   (MgRequest){.last_slice = MG_NONE, .has_client = has_client});
    return (MgRequestId)stitcher->stories.length - 1;
}

bool mg_stitcher_is_done(const MgStitcher *stitcher, MgCallerId caller)
{
    const MgWorker *worker = &stitcher->slicing.workers[caller];
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, caller);
    if (request == MG_NONE || worker->part == MG_AS_CLIENT)
        return request == MG_NONE || stitcher->stories.items[request].is_answered;
    if (worker->duty == MG_NONE || worker->part != MG_AS_WORKER)
        return false;
    const MgDialogue *duty = &stitcher->dialogues[worker->duty];
    return !duty->is_owed || duty->request != request || duty->handler != caller;
}

bool mg_stitcher_is_live(const MgStitcher *stitcher, MgCallerId caller)
{
    const MgWorker *worker = &stitcher->slicing.workers[caller];
    return worker->slice != MG_NONE &&
           (worker->first_pause == MG_NEVER || !mg_stitcher_is_done(stitcher, caller));
}

void mg_stitcher_switch(MgStitcher *stitcher, const MgStep *step, MgRequestId request,
                        MgToken token, MgTime start)
{
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    MgStory *story = &stitcher->stories.items[request];
    mg_slicing_close(&stitcher->slicing, step, token, mg_stitcher_is_done(stitcher, step->caller));
    mg_slicing_open(&stitcher->slicing, step->caller, request, start);
    mg_slicing_add_arrow(&stitcher->slicing, step, token, true);
    mg_slicing_tie(&stitcher->slicing, step);
    worker->duty = MG_NONE;
    worker->part = story->origin != step->caller                        ? MG_AS_WORKER
                   : stitcher->requests->list.items[request].has_client ? MG_AS_CLIENT
                   : story->root == MG_NONE                             ? MG_AS_MARKED
                                                                        : MG_AS_WORKER;
}

static void confirm(MgStitcher *stitcher, const MgStep *step)
{
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    worker->part = worker->part == MG_AS_GUEST ? MG_AS_WORKER : worker->part;
    mg_slicing_tie(&stitcher->slicing, step);
}

bool mg_stitcher_join(MgStitcher *stitcher, const MgStep *step, MgRequestId request, MgToken token)
{
    const MgWorker *worker = &stitcher->slicing.workers[step->caller];
    const bool has_waited =
        worker->first_pause != MG_NEVER || (token.slice != MG_NONE && token.start > step->start);
    if (mg_slicing_get_request(&stitcher->slicing, step->caller) != request ||
        (worker->part == MG_AS_WORKER && has_waited &&
         mg_stitcher_is_done(stitcher, step->caller))) {
        mg_stitcher_switch(stitcher, step, request, token,
                           mg_slicing_find_start(&stitcher->slicing, step, token));
        return true;
    }
    mg_slicing_add_arrow(&stitcher->slicing, step, token, false);
    confirm(stitcher, step);
    return false;
}

MgToken mg_stitcher_emit(MgStitcher *stitcher, const MgStep *step)
{
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    confirm(stitcher, step);
    worker->asked = step->start;
    return (MgToken){worker->slice, step->start, step->end};
}

void mg_stitcher_note_answer(MgStitcher *stitcher, const MgStep *step)
{
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, step->caller);
    stitcher->stories.items[request].is_answered = true;
    stitcher->stories.items[request].answered = step->end;
    stitcher->requests->list.items[request].last_slice =
        stitcher->slicing.workers[step->caller].slice;
}

/* A thread that was still at work when the trace ended leaves its request partial. */
static void close_last_slice(MgStitcher *stitcher, MgCallerId id)
{
    const MgSystemCalls *calls = stitcher->requests->calls;
    const MgCaller *caller = &calls->callers.items[id];
    const MgWorker *worker = &stitcher->slicing.workers[id];
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, id);
    if (request == MG_NONE)
        return;
    const MgSystemCall *last =
        caller->end_call > caller->first_call ? &calls->list.items[caller->end_call - 1] : NULL;
    const bool has_exited =
        last != NULL && g_str_has_prefix(mg_system_calls_get_name(calls, last->name), "exit");
    const bool is_done = mg_stitcher_is_done(stitcher, id);
    const bool waits_for_work = worker->idle_start != MG_NEVER && worker->duty == MG_NONE;
    if (!is_done && !has_exited && !waits_for_work && worker->part != MG_AS_GUEST &&
        worker->part != MG_AS_CLIENT && !stitcher->stories.items[request].is_answered)
        stitcher->requests->list.items[request].is_partial = true;
    const MgTime end = MAX(last != NULL ? last->end : 0, worker->tied);
    mg_slicing_close(&stitcher->slicing, &(MgStep){.start = end, .end = end, .caller = id, MG_NONE},
                     MG_NO_TOKEN, is_done || !has_exited);
}

static bool awaits_answer(const MgStitcher *stitcher, MgRequestId request)
{
    const MgStory *story = &stitcher->stories.items[request];
    if (story->is_answered || story->root == MG_NONE)
        return false;
    const MgEnd *root = &stitcher->ends[story->root];
    const MgDialogue *dialogue = &stitcher->dialogues[story->root];
    const MgMessage *unread =
        root->peer != MG_NONE ? mg_mailbox_peek(&stitcher->mailbox, root->peer) : NULL;
    const bool is_one_way =
        root->sort != MG_END_SOCKET || (story->has_spoken && root->role == MG_ROLE_CLIENT &&
                                        !root->receives && root->peer == MG_NONE);
    return (unread != NULL && unread->topic <= request) ||
           (!is_one_way && dialogue->request == request && !dialogue->is_closed);
}

static void conclude(MgStitcher *stitcher)
{
    MgRequests *requests = stitcher->requests;
    for (MgCallerId id = 0; id < requests->calls->callers.length; id++)
        close_last_slice(stitcher, id);
    for (MgSliceId id = 0; id < requests->slices.length; id++) {
        const MgSlice *slice = &requests->slices.items[id];
        if (slice->request == MG_NONE)
            continue;
        MgStory *story = &stitcher->stories.items[slice->request];
        MgRequest *request = &requests->list.items[slice->request];
        story->is_shared |= slice->caller != story->origin;
        if (!story->is_answered &&
            (request->last_slice == MG_NONE || slice->end > story->answered)) {
            request->last_slice = id;
            story->answered = slice->end;
        }
    }
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        const MgStory *story = &stitcher->stories.items[id];
        MgRequest *request = &requests->list.items[id];
        /* A server that calls on others before it has been seen to take work was in mid-request. */
        request->is_partial =
            (request->is_partial && (!request->has_client || !story->is_answered ||
                                     stitcher->histories[story->origin].serves)) ||
            awaits_answer(stitcher, id);
        request->end = story->answered;
        request->is_on_socket =
            story->root != MG_NONE && stitcher->ends[story->root].sort == MG_END_SOCKET;
        /* A line in a log, or a connection that failed, is no request. */
        if (request->has_client && !story->is_answered && !story->is_shared)
            request->last_slice = MG_NONE;
    }
}

static void run_pass(MgStitcher *stitcher, size_t n_ends)
{
    const MgTrace *trace = stitcher->requests->calls->trace;
    mg_slicing_init(&stitcher->slicing, stitcher->requests);
    mg_mailbox_init(&stitcher->mailbox, n_ends);
    for (size_t i = 0; i < n_ends; i++)
        stitcher->dialogues[i] =
            (MgDialogue){MG_NONE, MG_NO_TOKEN, MG_NO_TOKEN, MG_NO_TOKEN, MG_NONE, MG_NONE};
    for (size_t i = 0; i < stitcher->requests->calls->callers.length; i++)
        stitcher->histories[i] =
            (MgHistory){MG_NO_TOKEN, .is_source = stitcher->histories[i].is_source, MG_NONE,
                        .child_slice = MG_NONE, MG_NONE};
    stitcher->stories.length = stitcher->pending.length = 0;
    stitcher->last_loss = -MG_TIME_MAX;
    g_autofree MgGap *gaps = mg_trace_dup_merged_gaps(trace);
    for (size_t i = 0, gap = 0; i < stitcher->steps->list.length; i++) {
        const MgStep *step = &stitcher->steps->list.items[i];
        for (; gap < trace->n_gaps && gaps[gap].start <= step->time; gap++)
            stitcher->last_loss = MAX(stitcher->last_loss, gaps[gap].end);
        if (step->action > MG_DOES_RECEIVE)
            mg_stitcher_follow_thread(stitcher, step);
        else if (step->target != MG_NONE)
            mg_stitcher_follow_channel(stitcher, step);
    }
    conclude(stitcher);
    mg_slicing_clear(&stitcher->slicing);
    mg_mailbox_clear(&stitcher->mailbox);
    mg_int_map_clear(&stitcher->pending_by_key);
}

void mg_requests_stitch(MgRequests *requests, const MgSteps *steps, const MgChannels *channels,
                        const MgEvidence *evidence)
{
    g_autofree MgDialogue *dialogues = g_new(MgDialogue, channels->ends.length);
    g_autofree MgHistory *histories = g_new0(MgHistory, requests->calls->callers.length + 1);
    MgStitcher stitcher = {requests, steps, channels->ends.items, evidence, .dialogues = dialogues,
                           histories};
    mg_vector_reserve(&stitcher.stories, 1);
    run_pass(&stitcher, channels->ends.length);
    if (stitcher.has_new_sources)
        run_pass(&stitcher, channels->ends.length);
    g_free(stitcher.stories.items);
    g_free(stitcher.pending.items);
}

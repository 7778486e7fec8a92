/* How requests pass through sockets and pipes. A client's end sends questions and a server's end
 * answers; a pipe only asks. */
#include "requests/mg-stitcher.h"

/* A thread that calls on others this often, over such a part of the trace, is not serving the one
 * request in which it was started: it is a load generator run from a shell. */
#define SOURCE_EXCHANGES 16
#define SOURCE_SHARE_OF_TRACE 4

static void use(MgStitcher *stitcher, const MgStep *step, MgToken token)
{
    MgDialogue *dialogue = &stitcher->dialogues[step->target];
    dialogue->request = mg_stitcher_read_token(stitcher, token);
    dialogue->last_use = token;
    dialogue->handler = step->caller;
    dialogue->handlers_duty = stitcher->slicing.workers[step->caller].duty;
}

static void take_duty(MgStitcher *stitcher, const MgStep *step)
{
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    /* A client that serves itself, or a child that is fed, keeps its own part. */
    if (worker->part != MG_AS_CLIENT)
        worker->duty = step->target;
    use(stitcher, step, (MgToken){worker->slice, step->end, step->end});
    stitcher->dialogues[step->target].is_owed = true;
    stitcher->dialogues[step->target].has_answered = false;
    stitcher->histories[step->caller].serves = true;
}

static bool continues_own_request(const MgStitcher *stitcher, const MgStep *step)
{
    const MgStory *story =
        &stitcher->stories.items[mg_slicing_get_request(&stitcher->slicing, step->caller)];
    return !story->is_answered && story->root == step->target &&
           stitcher->ends[step->target].sort == MG_END_SOCKET &&
           !stitcher->slicing.workers[step->caller].has_rested;
}

static void count_exchange(MgStitcher *stitcher, const MgStep *step)
{
    MgHistory *history = &stitcher->histories[step->caller];
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, step->caller);
    if (history->caller_in != request) {
        history->caller_in = request;
        history->n_exchanges = 0;
        history->first_exchange = step->start;
    }
    if (++history->n_exchanges >= SOURCE_EXCHANGES &&
        stitcher->slicing.workers[step->caller].duty == MG_NONE &&
        step->start - history->first_exchange >
            stitcher->requests->calls->trace->duration / SOURCE_SHARE_OF_TRACE)
        stitcher->has_new_sources = history->is_source = true;
}

/* A question is part of the thread's request, or else begins one. */
static MgToken ask(MgStitcher *stitcher, const MgStep *step)
{
    const MgWorker *worker = &stitcher->slicing.workers[step->caller];
    const MgHistory *history = &stitcher->histories[step->caller];
    const bool is_own = worker->part == MG_AS_CLIENT;
    const bool continues =
        mg_stitcher_is_live(stitcher, step->caller) &&
        (is_own ? continues_own_request(stitcher, step)
                : !history->is_source || worker->duty != MG_NONE || worker->part == MG_AS_MARKED);
    if (!continues) {
        const MgRequestId request = mg_stitcher_begin_request(stitcher, step, true);
        const MgTime opened = MAX(stitcher->ends[step->target].opened, worker->last_pause_end);
        stitcher->requests->list.items[request].is_partial =
            !history->has_waited_for_work && !history->serves;
        mg_stitcher_switch(stitcher, step, request, MG_NO_TOKEN,
                           step->action == MG_DOES_CONNECT ? MIN(opened, step->start)
                                                           : step->start);
    } else if (worker->part == MG_AS_WORKER && stitcher->ends[step->target].sort == MG_END_SOCKET) {
        count_exchange(stitcher, step);
    }
    const MgToken token = mg_stitcher_emit(stitcher, step);
    use(stitcher, step, token);
    stitcher->stories.items[mg_stitcher_read_token(stitcher, token)].has_spoken |=
        step->action == MG_DOES_SEND;
    return token;
}

/* An answer belongs to the request that was asked there, whichever thread gives it. */
static MgToken answer(MgStitcher *stitcher, const MgStep *step)
{
    MgDialogue *dialogue = &stitcher->dialogues[step->target];
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    if (dialogue->request == MG_NONE) {
        dialogue->request = mg_stitcher_begin_request(stitcher, step, false);
        stitcher->requests->list.items[dialogue->request].is_partial = true;
    }
    if (mg_slicing_get_request(&stitcher->slicing, step->caller) != dialogue->request) {
        const bool was_free = !mg_stitcher_is_live(stitcher, step->caller);
        const MgTime since =
            MAX(dialogue->last_use.start, MAX(worker->tied, worker->last_pause_end));
        const MgTime start =
            was_free && dialogue->last_use.slice != MG_NONE ? MIN(since, step->start) : step->start;
        mg_stitcher_switch(stitcher,
                           &(MgStep){start, start, start, .caller = step->caller, MG_NONE},
                           dialogue->request, dialogue->last_use, start);
    }
    const MgToken token = mg_stitcher_emit(stitcher, step);
    if (worker->part == MG_AS_WORKER)
        worker->duty = step->target;
    use(stitcher, step, token);
    const MgStory *story = &stitcher->stories.items[dialogue->request];
    dialogue->is_owed = false;
    dialogue->has_answered = story->has_spoken;
    stitcher->histories[step->caller].serves = true;
    if (story->root == step->target && story->has_spoken)
        mg_stitcher_note_answer(stitcher, step);
    return token;
}

static void send_message(MgStitcher *stitcher, const MgStep *step)
{
    const MgEnd *end = &stitcher->ends[step->target];
    const bool is_live = mg_stitcher_is_live(stitcher, step->caller);
    const bool is_heard = end->peer != MG_NONE && stitcher->ends[end->peer].receives;
    MgToken token = {MG_NONE, step->start, step->end};
    if (end->sort == MG_END_COUNTER && is_live)
        token = mg_stitcher_emit(stitcher, step);
    else if (end->sort == MG_END_SOCKET && end->role == MG_ROLE_SERVER)
        token = answer(stitcher, step);
    else if (end->sort == MG_END_SOCKET || (end->sort == MG_END_PIPE && is_heard))
        token = ask(stitcher, step);
    if (is_heard)
        mg_mailbox_post(&stitcher->mailbox, end->peer,
                        (MgSending){token.slice, token.start, token.end},
                        mg_stitcher_read_token(stitcher, token), step->result);
}

static void note_if_answer(MgStitcher *stitcher, const MgStep *step)
{
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, step->caller);
    if (stitcher->slicing.workers[step->caller].part == MG_AS_CLIENT &&
        stitcher->stories.items[request].has_spoken)
        mg_stitcher_note_answer(stitcher, step);
}

/* From a thread that the trace does not show, or that was in no request. */
static MgRequestId find_unsent_request(MgStitcher *stitcher, const MgStep *step)
{
    const MgEnd *end = &stitcher->ends[step->target];
    const MgDialogue *dialogue = &stitcher->dialogues[step->target];
    const MgWorker *worker = &stitcher->slicing.workers[step->caller];
    const MgRequestId own = mg_slicing_get_request(&stitcher->slicing, step->caller);
    if (end->role == MG_ROLE_CLIENT || end->sort == MG_END_COUNTER)
        return end->sort == MG_END_SOCKET ? dialogue->request : MG_NONE;
    if (own != MG_NONE && worker->part == MG_AS_MARKED)
        return own;
    if (end->sort == MG_END_PIPE) {
        /* A server reads what its helper wrote. */
        const bool is_occupied =
            own != MG_NONE && (worker->duty != MG_NONE || worker->part == MG_AS_CLIENT ||
                               stitcher->histories[step->caller].child_slice == worker->slice);
        if (is_occupied && !mg_stitcher_is_done(stitcher, step->caller))
            return own;
        if (end->peer != MG_NONE && stitcher->ends[end->peer].sends)
            return MG_NONE;
    } else if (dialogue->request != MG_NONE && !dialogue->has_answered && end->sends &&
               dialogue->last_use.start >= stitcher->last_loss) {
        return dialogue->request;
    }
    const bool is_greeted =
        dialogue->request != MG_NONE && !stitcher->stories.items[dialogue->request].has_spoken;
    return is_greeted ? dialogue->request : mg_stitcher_begin_request(stitcher, step, false);
}

/* The end of a stream is news only to the request whose thread closed it. */
static void receive_end(MgStitcher *stitcher, const MgStep *step)
{
    const MgEnd *end = &stitcher->ends[step->target];
    const MgToken token =
        end->peer != MG_NONE ? stitcher->dialogues[end->peer].closing : MG_NO_TOKEN;
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, step->caller);
    const bool is_servers = end->sort == MG_END_SOCKET && end->role == MG_ROLE_SERVER;
    if (request != MG_NONE && mg_stitcher_read_token(stitcher, token) == request && !is_servers &&
        !mg_stitcher_is_done(stitcher, step->caller))
        mg_stitcher_join(stitcher, step, request, token);
    else
        mg_slicing_pause(&stitcher->slicing, step);
}

static void receive_message(MgStitcher *stitcher, const MgStep *step)
{
    const MgEnd *end = &stitcher->ends[step->target];
    const MgDialogue *dialogue = &stitcher->dialogues[step->target];
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    const bool is_asked = end->role == MG_ROLE_SERVER && end->sort == MG_END_SOCKET;
    /* Bytes that were read while events were lost would put every later message out of step. */
    mg_mailbox_drop(&stitcher->mailbox, step->target, stitcher->last_loss);
    MgMessage message = {{MG_NONE}, MG_NONE};
    mg_mailbox_take(
        &stitcher->mailbox, step->target, end->sort == MG_END_COUNTER ? INT64_MAX : step->result,
        is_asked ? MG_NONE : mg_slicing_get_request(&stitcher->slicing, step->caller), &message);
    const MgRequestId request =
        message.topic != MG_NONE ? message.topic : find_unsent_request(stitcher, step);
    if (request == MG_NONE) {
        mg_slicing_pause(&stitcher->slicing, step);
        return;
    }
    const bool is_there = mg_slicing_get_request(&stitcher->slicing, step->caller) == request;
    const MgToken token = {message.sending.sender, message.sending.start, message.sending.end};
    const bool opens = mg_stitcher_join(stitcher, step, request,
                                        message.is_begun && is_there ? MG_NO_TOKEN : token);
    stitcher->stories.items[request].has_spoken |= end->role == MG_ROLE_SERVER;
    if (is_asked) {
        take_duty(stitcher, step);
        return;
    }
    if (opens && dialogue->request == request && dialogue->handler == step->caller)
        worker->duty = dialogue->handlers_duty;
    note_if_answer(stitcher, step);
}

static void accept_connection(MgStitcher *stitcher, const MgStep *step)
{
    const MgEndId peer = stitcher->ends[step->target].peer;
    const MgToken token = peer != MG_NONE ? stitcher->dialogues[peer].opening : MG_NO_TOKEN;
    const MgRequestId request = token.slice != MG_NONE
                                    ? mg_stitcher_read_token(stitcher, token)
                                    : mg_stitcher_begin_request(stitcher, step, false);
    mg_stitcher_join(stitcher, step, request, token);
    take_duty(stitcher, step);
}

static void close_end(MgStitcher *stitcher, const MgStep *step)
{
    MgDialogue *dialogue = &stitcher->dialogues[step->target];
    const MgWorker *worker = &stitcher->slicing.workers[step->caller];
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, step->caller);
    const bool is_at_work =
        mg_stitcher_is_live(stitcher, step->caller) && worker->part != MG_AS_GUEST;
    dialogue->is_closed = true;
    dialogue->closing = (MgToken){is_at_work ? worker->slice : MG_NONE, step->start, step->end};
    dialogue->is_owed &= dialogue->handler != step->caller;
    if (is_at_work && dialogue->request == request)
        mg_slicing_tie(&stitcher->slicing, step);
}

void mg_stitcher_follow_channel(MgStitcher *stitcher, const MgStep *step)
{
    if (step->action == MG_DOES_CONNECT)
        stitcher->dialogues[step->target].opening = ask(stitcher, step);
    else if (step->action == MG_DOES_ACCEPT)
        accept_connection(stitcher, step);
    else if (step->action == MG_DOES_CLOSE)
        close_end(stitcher, step);
    else if (step->action == MG_DOES_SEND && step->result > 0)
        send_message(stitcher, step);
    else if (step->action == MG_DOES_RECEIVE && step->result > 0)
        receive_message(stitcher, step);
    else if (step->action == MG_DOES_RECEIVE && step->result == 0)
        receive_end(stitcher, step);
    else if (step->action == MG_DOES_RECEIVE)
        mg_slicing_pause(&stitcher->slicing, step);
}

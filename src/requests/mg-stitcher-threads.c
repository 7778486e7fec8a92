/* How requests pass from thread to thread without a channel, and what markers do. */
#include "requests/mg-stitcher.h"

/* An effect looks this far among the causes that agree with it, for one of a fitting process. */
#define MAX_PASSED_OVER 64

static bool is_serving(const MgStitcher *stitcher, MgCallerId caller)
{
    return mg_stitcher_is_live(stitcher, caller) &&
           stitcher->slicing.workers[caller].part != MG_AS_CLIENT;
}

static void spawn(MgStitcher *stitcher, const MgStep *step)
{
    const MgSystemCalls *calls = stitcher->requests->calls;
    MgWorker *workers = stitcher->slicing.workers;
    if (step->target == MG_NONE || step->target == step->caller)
        return;
    stitcher->histories[step->target].has_waited_for_work = true;
    if (!is_serving(stitcher, step->caller) || workers[step->caller].part == MG_AS_GUEST ||
        stitcher->histories[step->target].is_source)
        return;
    const MgToken token = mg_stitcher_emit(stitcher, step);
    const MgCaller *child = &calls->callers.items[step->target];
    MgTime born = calls->list.items[child->first_call].start;
    if (child->first_stall < child->end_stall)
        born = MIN(born, calls->stalls.items[child->first_stall].start);
    born = MAX(born, step->start);
    mg_stitcher_switch(stitcher, &(MgStep){born, born, born, .caller = step->target, MG_NONE},
                       mg_stitcher_read_token(stitcher, token), token, born);
    stitcher->histories[step->target].child_slice = workers[step->target].slice;
}

static void reap(MgStitcher *stitcher, const MgStep *step)
{
    const MgSystemCalls *calls = stitcher->requests->calls;
    const MgRequestId request = mg_slicing_get_request(&stitcher->slicing, step->caller);
    /* The child may have ended at any time since the parent's slice began. */
    MgStep since = *step;
    if (request == MG_NONE || step->result <= 0 || !is_serving(stitcher, step->caller))
        return;
    since.start =
        stitcher->requests->slices.items[stitcher->slicing.workers[step->caller].slice].start;
    const MgCallerId child = mg_evidence_find_thread(stitcher->evidence, &since, step->result);
    if (child == MG_NONE || mg_slicing_get_request(&stitcher->slicing, child) != request)
        return;
    const MgSystemCall *last = &calls->list.items[calls->callers.items[child].end_call - 1];
    mg_stitcher_join(stitcher, step, request,
                     (MgToken){stitcher->slicing.workers[child].slice, last->start, last->end});
}

static void add_pending(MgStitcher *stitcher, uint64_t key, MgToken token, MgCallerId caller)
{
    const uint32_t id = (uint32_t)stitcher->pending.length;
    const uint32_t first = mg_int_map_get(&stitcher->pending_by_key, key);
    mg_vector_push(&stitcher->pending, (MgPending){token, caller, MG_NONE, id});
    if (first == MG_NONE || first == 0) {
        mg_int_map_set(&stitcher->pending_by_key, key, id + 1);
        return;
    }
    MgPending *pending = stitcher->pending.items;
    pending[pending[first - 1].last].next = id;
    pending[first - 1].last = id;
}

/* The oldest cause with that key that came no earlier than `since`. */
static MgToken take_pending(MgStitcher *stitcher, uint64_t key, const MgStep *step, MgTime since,
                            MgBetween between)
{
    const MgCaller *callers = stitcher->requests->calls->callers.items;
    MgPending *pending = stitcher->pending.items;
    const uint32_t stored = mg_int_map_get(&stitcher->pending_by_key, key);
    if (stored == MG_NONE || stored == 0)
        return MG_NO_TOKEN;
    uint32_t first = stored - 1;
    const uint32_t last = pending[first].last;
    while (first != MG_NONE &&
           (pending[first].token.slice == MG_NONE || pending[first].token.start < since))
        first = pending[first].next;
    mg_int_map_set(&stitcher->pending_by_key, key, first != MG_NONE ? first + 1 : 0);
    if (first != MG_NONE)
        pending[first].last = last;
    for (uint32_t id = first, n_seen = 0; id != MG_NONE && n_seen < MAX_PASSED_OVER;
         id = pending[id].next, n_seen++) {
        const MgToken token = pending[id].token;
        const bool is_near = callers[pending[id].caller].process == callers[step->caller].process;
        if (token.slice != MG_NONE &&
            (between == MG_BETWEEN_ANY || is_near == (between == MG_BETWEEN_SAME_PROCESS))) {
            pending[id].token.slice = MG_NONE;
            return token;
        }
    }
    return MG_NO_TOKEN;
}

/* The scheduler's events name the thread. Without them, the futex's address has to. */
static void wake(MgStitcher *stitcher, const MgStep *step)
{
    if (step->result <= 0 || !is_serving(stitcher, step->caller) ||
        mg_stitcher_is_done(stitcher, step->caller))
        return;
    const MgToken token = {stitcher->slicing.workers[step->caller].slice, step->start, step->end};
    const MgCallEffects effects = mg_evidence_find_effects(stitcher->evidence, step);
    for (uint32_t i = 0; i < effects.n_woken; i++)
        stitcher->histories[effects.woken[i]].token = token;
    if (effects.n_woken == 0)
        add_pending(stitcher, mg_evidence_read_futex(stitcher->evidence, step), token,
                    step->caller);
}

/* A thread that owes another request an answer was only waiting for a lock. */
static void awake(MgStitcher *stitcher, const MgStep *step)
{
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    MgToken token = stitcher->histories[step->caller].token;
    if (token.slice == MG_NONE || token.end < step->start)
        token = take_pending(stitcher, mg_evidence_read_futex(stitcher->evidence, step), step,
                             step->start, MG_BETWEEN_SAME_PROCESS);
    stitcher->histories[step->caller].token = MG_NO_TOKEN;
    if (token.slice == MG_NONE || step->result < 0)
        return;
    MgSlice *waker = &stitcher->requests->slices.items[token.slice];
    MgWorker *wakers = &stitcher->slicing.workers[waker->caller];
    const MgRequestId request = waker->request;
    const bool is_done = mg_stitcher_is_done(stitcher, step->caller);
    if (request == MG_NONE)
        return;
    if (mg_slicing_get_request(&stitcher->slicing, step->caller) == request &&
        worker->part != MG_AS_GUEST && !is_done) {
        /* It is handed back, so the guest did work for it. */
        if (wakers->slice == token.slice && wakers->part == MG_AS_GUEST) {
            wakers->part = MG_AS_WORKER;
            wakers->tied = token.end;
        }
        mg_stitcher_join(stitcher, step, request, token);
    } else if (is_done || (worker->duty == MG_NONE && worker->part != MG_AS_CLIENT &&
                           worker->part != MG_AS_MARKED)) {
        mg_stitcher_switch(stitcher, step, request, token,
                           mg_slicing_find_start(&stitcher->slicing, step, token));
        worker->part = MG_AS_GUEST;
    }
}

static void cause(MgStitcher *stitcher, const MgStep *step)
{
    if (!is_serving(stitcher, step->caller))
        mg_stitcher_switch(stitcher, step, mg_stitcher_begin_request(stitcher, step, true),
                           MG_NO_TOKEN, step->start);
    const MgToken token = mg_stitcher_emit(stitcher, step);
    stitcher->stories.items[mg_stitcher_read_token(stitcher, token)].has_spoken = true;
    add_pending(stitcher, (uint64_t)step->result, token, step->caller);
}

static void effect(MgStitcher *stitcher, const MgStep *step)
{
    const MgRules *rules = stitcher->steps->rules;
    const MgRule *rule = &rules->list.items[rules->triggers.items[step->trigger].rule];
    const MgToken token = take_pending(stitcher, (uint64_t)step->result, step,
                                       step->end - rule->within, rule->between);
    if (mg_stitcher_read_token(stitcher, token) == MG_NONE)
        return;
    mg_stitcher_join(stitcher, step, mg_stitcher_read_token(stitcher, token), token);
    if (stitcher->slicing.workers[step->caller].part == MG_AS_CLIENT)
        mg_stitcher_note_answer(stitcher, step);
}

/* The first marker in a slice that something else opened only confirms it. */
static void begin(MgStitcher *stitcher, const MgStep *step)
{
    MgWorker *worker = &stitcher->slicing.workers[step->caller];
    MgHistory *history = &stitcher->histories[step->caller];
    if (is_serving(stitcher, step->caller) && history->marked_slice != worker->slice &&
        !mg_stitcher_is_done(stitcher, step->caller))
        mg_stitcher_emit(stitcher, step);
    else
        mg_stitcher_switch(stitcher, step, mg_stitcher_begin_request(stitcher, step, false),
                           MG_NO_TOKEN, step->start);
    history->marked_slice = worker->slice;
}

static void end(MgStitcher *stitcher, const MgStep *step)
{
    const MgWorker *worker = &stitcher->slicing.workers[step->caller];
    if (!mg_stitcher_is_live(stitcher, step->caller))
        return;
    mg_stitcher_emit(stitcher, step);
    if (worker->part == MG_AS_CLIENT)
        mg_stitcher_note_answer(stitcher, step);
    /* A server still has its answer to send. */
    if (worker->duty == MG_NONE || mg_stitcher_is_done(stitcher, step->caller))
        mg_slicing_close(
            &stitcher->slicing,
            &(MgStep){step->end, step->end, step->end, .caller = step->caller, MG_NONE},
            MG_NO_TOKEN, false);
}

static void pause_thread(MgStitcher *stitcher, const MgStep *step)
{
    stitcher->histories[step->caller].has_waited_for_work |=
        stitcher->slicing.workers[step->caller].slice == MG_NONE;
    mg_slicing_pause(&stitcher->slicing, step);
}

void mg_stitcher_follow_thread(MgStitcher *stitcher, const MgStep *step)
{
    static void (*const follow[])(MgStitcher *, const MgStep *) = {
        [MG_DOES_SPAWN] = spawn,       [MG_DOES_REAP] = reap,   [MG_DOES_WAKE] = wake,
        [MG_DOES_AWAKE] = awake,       [MG_DOES_CAUSE] = cause, [MG_DOES_EFFECT] = effect,
        [MG_DOES_BEGIN] = begin,       [MG_DOES_END] = end,     [MG_DOES_IDLE] = pause_thread,
        [MG_DOES_REST] = pause_thread,
    };
    follow[step->action](stitcher, step);
}

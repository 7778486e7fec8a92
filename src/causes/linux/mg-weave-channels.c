/* A read is released by the write of the last bytes that it takes, an accept by the connect, and a
 * write to a full pipe by the read that makes room. */
#include "causes/linux/mg-linux-sources.h"

#include "derive/channels/mg-mailbox.h"

#include <stdlib.h>

/* Under strace, a write that takes longer than this many nanoseconds found its pipe full. */
#define LONGEST_FREE_WRITE 1000000
/* A read is taken at its end, by when its writer may have been held up again. */
#define N_SLOW_WRITES 4
#define MAX_LEAVERS_TRIED 16

/* An exit or an execve, which closes descriptors with no call that shows it. */
typedef struct {
    MgThreadMoment moment;
    bool is_exec;
} Leaving;

typedef struct {
    MgThreadMoment opened;                    /* by a connect */
    MgThreadMoment closed;                    /* last */
    const MgStep *slow_writes[N_SLOW_WRITES]; /* the last, latest first; or NULL */
} EndHistory;

typedef struct {
    MgCallReleases *releases;
    const MgEnd *ends;
    EndHistory *histories; /* by end */
    MgMailbox mailbox;
    MG_VECTOR(Leaving) leavings; /* in order of time */
} ChannelWatch;

static int compare_leavings(const void *first, const void *second)
{
    const Leaving *a = first;
    const Leaving *b = second;
    return (a->moment.time > b->moment.time) - (a->moment.time < b->moment.time);
}

static void list_leavings(ChannelWatch *watch)
{
    const MgCallFacts *facts = watch->releases->facts;
    const MgProcesses *processes = watch->releases->processes;
    for (const MgProcess *process = processes->list.items;
         process < processes->list.items + processes->list.length; process++) {
        const MgCallId last = facts->calls->callers.items[process->last_thread].end_call - 1;
        const bool has_exit = g_str_has_prefix(mg_call_facts_get_name(facts, last), "exit");
        mg_vector_push(&watch->leavings,
                       (Leaving){{process->last_thread,
                                  has_exit ? facts->calls->list.items[last].start : process->end}});
        const MgCaller *first = &facts->calls->callers.items[process->first_thread];
        for (MgCallId call = first->first_call; call < first->end_call; call++) {
            if (g_str_has_prefix(mg_call_facts_get_name(facts, call), "execve"))
                mg_vector_push(
                    &watch->leavings,
                    (Leaving){{process->first_thread, facts->calls->list.items[call].start}, true});
        }
    }
    if (watch->leavings.length > 1)
        qsort(watch->leavings.items, watch->leavings.length, sizeof(Leaving), compare_leavings);
}

/* A stream ends when its last writer lets go, and the reader hears of it at once. So that is the
 * last close of the other end, exit, or execve of the reader's own child while the reader waited.
 */
static void end_stream(ChannelWatch *watch, const MgStep *step, MgThreadMoment closed,
                       MgWaitPattern pattern)
{
    const MgProcesses *processes = watch->releases->processes;
    const MgTime since = mg_call_releases_find_waiting(watch->releases, step->caller, step->call);
    const MgTime until = mg_call_facts_get_latest_end(watch->releases->facts, step);
    size_t end = 0;
    for (size_t high = watch->leavings.length; end < high;) {
        const size_t middle = end + (high - end) / 2;
        if (watch->leavings.items[middle].moment.time <= until)
            end = middle + 1;
        else
            high = middle;
    }
    MgThreadMoment by = closed;
    for (size_t i = end; i-- > 0 && end - i <= MAX_LEAVERS_TRIED;) {
        const Leaving *leaving = &watch->leavings.items[i];
        const MgProcess *leaver =
            &processes->list.items[processes->threads[leaving->moment.caller].process];
        if (leaving->moment.time < since ||
            (closed.caller != MG_NONE && leaving->moment.time < closed.time))
            break;
        if (leaving->moment.caller == step->caller)
            continue;
        if (!leaving->is_exec || leaver->parent == processes->threads[step->caller].process) {
            by = leaving->moment;
            break;
        }
    }
    if (by.caller != MG_NONE)
        mg_call_releases_add(watch->releases,
                             (MgCallRelease){step->caller, step->call, by, pattern});
}

static void make_room(ChannelWatch *watch, const MgStep *read, const MgStep *write)
{
    if (write != NULL && read->start - write->start > LONGEST_FREE_WRITE &&
        read->start < mg_call_facts_get_latest_end(watch->releases->facts, write))
        mg_call_releases_add(watch->releases, (MgCallRelease){write->caller,
                                                              write->call,
                                                              {read->caller, read->start},
                                                              MG_WAIT_LATE_RECEIVER});
}

static void receive(ChannelWatch *watch, const MgStep *step)
{
    const MgEnd *end = &watch->ends[step->target];
    const EndHistory *peer = end->peer != MG_NONE ? &watch->histories[end->peer] : NULL;
    if (step->result == 0 && peer != NULL) {
        end_stream(watch, step, peer->closed, MG_WAIT_LATE_SENDER);
        return;
    }
    MgMessage message = {{MG_NONE}};
    mg_mailbox_take(&watch->mailbox, step->target,
                    end->sort == MG_END_COUNTER ? INT64_MAX : step->result, MG_NONE, &message);
    const MgThreadMoment sent = {message.sending.sender, message.sending.start};
    if (sent.caller != MG_NONE)
        mg_call_releases_add(watch->releases,
                             (MgCallRelease){step->caller, step->call, sent, MG_WAIT_LATE_SENDER});
    for (size_t i = 0; i < N_SLOW_WRITES && peer != NULL; i++)
        make_room(watch, step, peer->slow_writes[i]);
}

static void write_to(ChannelWatch *watch, const MgStep *step, MgEndId peer)
{
    const MgStep **slow = watch->histories[step->target].slow_writes;
    if (step->result > 0)
        mg_mailbox_post(&watch->mailbox, peer, (MgSending){step->caller, step->start, step->end},
                        MG_NONE, step->result);
    if (step->end - step->start <= LONGEST_FREE_WRITE)
        return;
    if (strstr(mg_call_facts_get_result(watch->releases->facts, step->call), "EPIPE") != NULL)
        end_stream(watch, step, (MgThreadMoment){MG_NONE}, MG_WAIT_LATE_RECEIVER);
    for (size_t i = N_SLOW_WRITES - 1; i > 0; i--)
        slow[i] = slow[i - 1];
    slow[0] = step;
}

static void take_step(ChannelWatch *watch, const MgStep *step)
{
    const MgEndId peer = watch->ends[step->target].peer;
    EndHistory *history = &watch->histories[step->target];
    const MgThreadMoment now = {step->caller, step->start};
    if (step->action == MG_DOES_CONNECT) {
        history->opened = now;
    } else if (step->action == MG_DOES_CLOSE) {
        history->closed = now;
    } else if (step->action == MG_DOES_ACCEPT && peer != MG_NONE) {
        mg_call_releases_add(watch->releases,
                             (MgCallRelease){step->caller, step->call,
                                             watch->histories[peer].opened, MG_WAIT_LATE_SENDER});
    } else if (step->action == MG_DOES_SEND && peer != MG_NONE) {
        write_to(watch, step, peer);
    } else if (step->action == MG_DOES_RECEIVE && step->result >= 0) {
        receive(watch, step);
    }
}

void mg_release_by_channels(MgCallReleases *releases)
{
    const MgCallFacts *facts = releases->facts;
    const MgChannels *channels = &facts->channels;
    if (!facts->steps.has_descriptors)
        return;
    g_autofree EndHistory *histories = g_new0(EndHistory, channels->ends.length);
    for (size_t i = 0; i < channels->ends.length; i++)
        histories[i] = (EndHistory){{MG_NONE}, {MG_NONE}};
    ChannelWatch watch = {releases, channels->ends.items, histories};
    mg_mailbox_init(&watch.mailbox, channels->ends.length);
    list_leavings(&watch);
    for (size_t i = 0; i < facts->steps.list.length; i++) {
        const MgStep *step = &facts->steps.list.items[i];
        if (step->action <= MG_DOES_RECEIVE && step->target != MG_NONE)
            take_step(&watch, step);
    }
    mg_mailbox_clear(&watch.mailbox);
    g_free(watch.leavings.items);
}

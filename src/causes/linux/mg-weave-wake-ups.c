/* A blocked thread is released by its waker. A timer, a device and a busy CPU are causes in
 * themselves. */
#include "causes/linux/mg-linux-sources.h"

#include "derive/mg-activity.h"
#include "derive/mg-wake-causes.h"
#include "trace/mg-item.h"

static bool is_by_network(const MgTrace *trace, const MgStall *stall)
{
    const char *device = stall->wake_up != MG_NONE && trace->links.fields != NULL
                             ? mg_fields_find_text(trace, trace->links.fields[stall->wake_up],
                                                   mg_trace_find_string(trace, MG_DEVICE_FIELD))
                             : NULL;
    return g_strcmp0(device, MG_NETWORK_DEVICE) == 0;
}

/* The loopback network delivers in a soft interrupt, inside the sender's own call. */
static void find_senders(const MgCallFacts *facts, MgCallerId *wakers)
{
    const MgSystemCalls *calls = facts->calls;
    for (size_t i = 0; i < facts->steps.list.length; i++) {
        const MgStep *step = &facts->steps.list.items[i];
        if (step->action != MG_DOES_SEND && step->action != MG_DOES_CONNECT &&
            step->action != MG_DOES_CLOSE)
            continue;
        const MgCallEffects effects = mg_evidence_find_effects(facts->evidence, step);
        for (uint32_t n = 0; n < effects.n_woken; n++) {
            const MgCaller *woken = &calls->callers.items[effects.woken[n]];
            const size_t found = mg_caller_find_stall(calls, woken, effects.woken_at[n] - 1);
            if (found < woken->end_stall &&
                is_by_network(calls->trace, &calls->stalls.items[found]))
                wakers[found] = step->caller;
        }
    }
}

/* By stall: the thread that woke it, or MG_NONE. */
static MgCallerId *dup_wakers(const MgCallFacts *facts)
{
    const MgSystemCalls *calls = facts->calls;
    MgCallerId *wakers = g_new0(MgCallerId, calls->stalls.length + 1);
    for (size_t i = 0; i < calls->stalls.length; i++) {
        const MgRow link = calls->stalls.items[i].wake_up;
        const MgCallerId source =
            link != MG_NONE ? calls->by_resource[calls->trace->links.source[link]] : MG_NONE;
        wakers[i] = source != MG_NONE && calls->callers.items[source].tid >= 0 ? source : MG_NONE;
    }
    find_senders(facts, wakers);
    return wakers;
}

/* A thread is blocked in a call, such as nanosleep or fsync, which says more than "Blocked". */
static MgKindId name_stall(const MgCallFacts *facts, const MgCaller *caller, const MgStall *stall)
{
    const MgSystemCalls *calls = facts->calls;
    const MgCallId call = mg_caller_find_call(calls, caller, stall->start);
    const bool is_in_call =
        call < caller->end_call && calls->list.items[call].start <= stall->start;
    const char *name = stall->sort == MG_STALL_RUNNABLE ? MG_KIND_RUNNABLE
                       : is_in_call                     ? mg_call_facts_get_name(facts, call)
                                                        : MG_KIND_BLOCKED;
    const MgKindId kind = mg_strings_find(&calls->trace->kinds, mg_span(name));
    return kind != MG_NONE ? kind : MG_NO_KIND;
}

static void add_stalls(const MgCallFacts *facts, const MgCaller *caller, const MgStopId *wakings,
                       MgWeaver *weaver)
{
    for (size_t i = caller->first_stall; i < caller->end_stall; i++) {
        const MgStall *stall = &facts->calls->stalls.items[i];
        const bool is_blocked = stall->sort == MG_STALL_BLOCKED;
        if (stall->sort == MG_STALL_INTERRUPTED)
            continue;
        /* Nothing waits for a thread that sleeps until the recording ends. */
        if (is_blocked && i + 1 == caller->end_stall &&
            stall->end == facts->calls->trace->duration) {
            mg_weaver_end_life(weaver, caller->resource, stall->start);
            continue;
        }
        const MgStopId stop = mg_weaver_add_stop(weaver, caller->resource, stall->start, stall->end,
                                                 name_stall(facts, caller, stall));
        if (!is_blocked || wakings[i] == MG_NONE)
            mg_weaver_wait_outside(weaver, stop);
        if (wakings[i] != MG_NONE)
            mg_weaver_depend(weaver,
                             is_blocked ? stop : mg_weaver_get_birth(weaver, caller->resource),
                             wakings[i], MG_WAIT_WAKE_UP);
    }
}

void mg_weave_wake_ups(const MgCallFacts *facts, MgWeaver *weaver)
{
    g_return_if_fail(facts != NULL && weaver != NULL);
    const MgSystemCalls *calls = facts->calls;
    g_autofree MgCallerId *wakers = dup_wakers(facts);
    /* These go first, so that none cuts short a stall of its waker that starts with it. */
    g_autofree MgStopId *wakings = g_new0(MgStopId, calls->stalls.length + 1);
    for (size_t i = 0; i < calls->stalls.length; i++) {
        wakings[i] = MG_NONE;
        if (wakers[i] == MG_NONE)
            continue;
        const MgTime time = calls->trace->links.start[calls->stalls.items[i].wake_up];
        wakings[i] = mg_weaver_add_stop(weaver, calls->callers.items[wakers[i]].resource, time,
                                        time, MG_NO_KIND);
    }
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        if (calls->callers.items[id].tid >= 0)
            add_stalls(facts, &calls->callers.items[id], wakings, weaver);
    }
}

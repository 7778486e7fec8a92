/* A wait on a futex is released by the last wake on its address. A wait for a thread to end has
 * that thread's id as its value, and the kernel wakes it. */
#include "causes/linux/mg-linux-sources.h"

#include <stdlib.h>

typedef struct {
    uint64_t futex;
    MgThreadMoment moment;
    MgTime end;
} FutexWake;

typedef MG_VECTOR(FutexWake) FutexWakes;

static int compare_wakes(const void *first, const void *second)
{
    const FutexWake *a = first;
    const FutexWake *b = second;
    if (a->futex != b->futex)
        return a->futex < b->futex ? -1 : 1;
    return (a->moment.time > b->moment.time) - (a->moment.time < b->moment.time);
}

/* The caller is MG_NONE if no wake falls within the wait. */
static MgThreadMoment find_wake(const FutexWakes *wakes, const MgCallFacts *facts,
                                const MgStep *wait)
{
    const uint64_t futex = mg_evidence_read_futex(facts->evidence, wait);
    const FutexWake bound = {futex, {MG_NONE, mg_call_facts_get_latest_end(facts, wait)}};
    size_t low = 0;
    for (size_t high = wakes->length; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_wakes(&wakes->items[middle], &bound) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const FutexWake *wake = low > 0 ? &wakes->items[low - 1] : NULL;
    return wake != NULL && wake->futex == futex && wake->end >= wait->start
               ? wake->moment
               : (MgThreadMoment){MG_NONE};
}

static MgThreadMoment find_joined(const MgCallReleases *releases, const MgStep *wait)
{
    const MgCallFacts *facts = releases->facts;
    const MgThreadLife *threads = releases->processes->threads;
    const char *value = mg_strace_find_argument(mg_call_facts_get_arguments(facts, wait->call), 2);
    const MgCallerId id =
        value != NULL ? mg_call_facts_find_thread(facts, wait->caller, threads[wait->caller].start,
                                                  strtoll(value, NULL, 10))
                      : MG_NONE;
    if (id == MG_NONE || threads[id].process != threads[wait->caller].process)
        return (MgThreadMoment){MG_NONE};
    const MgTime exit =
        facts->calls->list.items[facts->calls->callers.items[id].end_call - 1].start;
    return (MgThreadMoment){exit <= mg_call_facts_get_latest_end(facts, wait) ? id : MG_NONE, exit};
}

void mg_release_by_futexes(MgCallReleases *releases)
{
    const MgCallFacts *facts = releases->facts;
    const MgStep *steps = facts->steps.list.items;
    FutexWakes wakes = {0};
    for (const MgStep *step = steps; step < steps + facts->steps.list.length; step++) {
        if (step->action == MG_DOES_WAKE && step->call != MG_NONE && step->result > 0)
            mg_vector_push(&wakes, (FutexWake){mg_evidence_read_futex(facts->evidence, step),
                                               {step->caller, step->start},
                                               step->end});
    }
    if (wakes.length > 1)
        qsort(wakes.items, wakes.length, sizeof(FutexWake), compare_wakes);
    for (const MgStep *step = steps; step < steps + facts->steps.list.length; step++) {
        if (step->action != MG_DOES_REST || step->call == MG_NONE || step->result != 0 ||
            strcmp(mg_call_facts_get_name(facts, step->call), "futex") != 0)
            continue;
        const MgThreadMoment wake = find_wake(&wakes, facts, step);
        mg_call_releases_add(releases,
                             wake.caller != MG_NONE
                                 ? (MgCallRelease){step->caller, step->call, wake, MG_WAIT_WAKE_UP}
                                 : (MgCallRelease){step->caller, step->call,
                                                   find_joined(releases, step), MG_WAIT_CHILD});
    }
    g_free(wakes.items);
}

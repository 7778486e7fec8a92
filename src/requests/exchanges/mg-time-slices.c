#include "requests/exchanges/mg-time-slices.h"

#include <stdlib.h>

#define MIN_SLICE_NS 2000000
/* With fewer slices, or all on one thread, the signals are a timer's or a profiler's. */
#define MIN_SLICES 8

/* Returns whether it had any. */
static bool add_slices_of(const MgSystemCalls *calls, const MgCaller *thread, MgStints *slices)
{
    const size_t n_before = slices->list.length;
    for (MgCallId id = thread->first_call + 1; id < thread->end_call; id++) {
        const MgSystemCall *call = &calls->list.items[id];
        if (call->start - call[-1].end >= MIN_SLICE_NS &&
            g_str_has_suffix(mg_system_calls_get_name(calls, call->name), "sigreturn"))
            mg_vector_push(&slices->list, (MgStint){call[-1].end, call->start, MG_NONE});
    }
    return slices->list.length > n_before;
}

static int compare_starts(const void *first, const void *second)
{
    const MgStint *a = first;
    const MgStint *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

static void unite(MgStints *slices)
{
    MgStint *list = slices->list.items;
    size_t last = 0;
    qsort(list, slices->list.length, sizeof *list, compare_starts);
    for (size_t i = 1; i < slices->list.length; i++) {
        if (list[i].start > list[last].end)
            list[++last] = list[i];
        else
            list[last].end = MAX(list[last].end, list[i].end);
    }
    slices->list.length = last + 1;
}

MgStints *mg_time_slices_new(const MgSystemCalls *calls)
{
    MgStints *processes = g_new0(MgStints, calls->trace->n_resources);
    g_autofree uint32_t *n_threads = g_new0(uint32_t, calls->trace->n_resources);
    for (size_t i = 0; i < calls->callers.length; i++) {
        const MgCaller *thread = &calls->callers.items[i];
        n_threads[thread->process] += add_slices_of(calls, thread, &processes[thread->process]);
    }
    for (MgResourceId id = 0; id < calls->trace->n_resources; id++) {
        if (n_threads[id] > 1 && processes[id].list.length >= MIN_SLICES)
            unite(&processes[id]);
        else
            processes[id].list.length = 0;
    }
    return processes;
}

void mg_time_slices_free(MgStints *processes, const MgSystemCalls *calls)
{
    for (MgResourceId id = 0; id < calls->trace->n_resources; id++)
        g_free(processes[id].list.items);
    g_free(processes);
}

/* A wait for a child is released by its exit, and an interrupted call by whoever sent the signal or
 * ended the process. */
#include "causes/linux/mg-linux-sources.h"

#include "base/mg-patterns.h"

#include <stdlib.h>

typedef MG_VECTOR(MgReaping) MgReapings;

/* 0 if the call reaped nothing. */
static int64_t read_reaped_pid(const MgCallFacts *facts, MgCallId call)
{
    const char *arguments = mg_call_facts_get_arguments(facts, call);
    const char *pid = strstr(arguments, "si_pid=");
    int64_t result = 0;
    if (strstr(arguments, "WIFSTOPPED") != NULL || strstr(arguments, "CLD_STOPPED") != NULL)
        return 0;
    if (pid != NULL)
        return strtoll(pid + strlen("si_pid="), NULL, 10);
    return mg_call_facts_find_number(facts, call, &result)
               ? result
               : strtoll(mg_call_facts_get_result(facts, call), NULL, 10);
}

static void reap(MgCallReleases *releases, MgCallerId id, MgCallId call, MgReapings *reapings)
{
    const MgCallFacts *facts = releases->facts;
    const MgProcesses *processes = releases->processes;
    const MgTime end = facts->calls->list.items[call].end;
    const int64_t pid = read_reaped_pid(facts, call);
    if (pid <= 0)
        return;
    /* Of the processes that have had the pid, the last to start by then. */
    MgProcessId child = MG_NONE;
    MgCallerId thread = mg_call_facts_find_thread(facts, id, processes->threads[id].start, pid);
    while (thread != MG_NONE && processes->threads[thread].start <= end) {
        child = processes->threads[thread].process;
        thread = mg_call_facts_find_thread(facts, id, processes->threads[thread].end + 1, pid);
    }
    if (child == MG_NONE) {
        mg_call_releases_add(releases, (MgCallRelease){id, call, {MG_NONE}});
        return;
    }
    mg_call_releases_add(
        releases,
        (MgCallRelease){id, call, mg_call_releases_get_death(releases, child), MG_WAIT_CHILD});
    mg_vector_push(reapings, (MgReaping){call, child});
}

static void interrupt(MgCallReleases *releases, MgCallerId target, MgThreadMoment by)
{
    const MgSystemCalls *calls = releases->facts->calls;
    const MgCaller *caller = &calls->callers.items[target];
    const MgCallId call = mg_caller_find_call(calls, caller, by.time);
    if (call < caller->end_call && calls->list.items[call].start <= by.time &&
        mg_call_was_interrupted(releases->facts, call) &&
        !g_str_has_prefix(mg_call_facts_get_name(releases->facts, call), "exit"))
        mg_call_releases_add(releases, (MgCallRelease){target, call, by, MG_WAIT_WAKE_UP});
}

static void send_signal(MgCallReleases *releases, MgCallerId id, MgCallId call)
{
    const MgCallFacts *facts = releases->facts;
    const char *arguments = mg_call_facts_get_arguments(facts, call);
    const bool has_process_first = strcmp(mg_call_facts_get_name(facts, call), "tgkill") == 0;
    const char *tid = mg_strace_find_argument(arguments, has_process_first);
    if (tid == NULL || strstr(arguments, "SIG") == NULL)
        return;
    /* Of a group, which has a minus sign, only the leader is known. */
    const MgThreadMoment by = {id, facts->calls->list.items[call].start};
    const MgCallerId target =
        mg_call_facts_find_thread(facts, id, by.time, strtoll(tid + (*tid == '-'), NULL, 10));
    if (target != MG_NONE)
        interrupt(releases, target, by);
}

static void end_with_process(MgCallReleases *releases, MgCallerId id)
{
    const MgSystemCalls *calls = releases->facts->calls;
    const MgProcesses *processes = releases->processes;
    const MgCallerId last = processes->list.items[processes->threads[id].process].last_thread;
    const MgCallId exit = calls->callers.items[last].end_call - 1;
    if (last != id && strcmp(mg_call_facts_get_name(releases->facts, exit), "exit_group") == 0)
        interrupt(releases, id, (MgThreadMoment){last, calls->list.items[exit].start});
}

void mg_weave_processes(const MgCallFacts *facts, const MgProcesses *processes,
                        const char *const *wait_kinds, MgWeaver *weaver)
{
    g_return_if_fail(facts != NULL && processes != NULL && weaver != NULL);
    MgCallReleases releases = {facts, processes};
    MgReapings reapings = {0};
    g_autoptr(MgPatterns) declared = mg_patterns_new(wait_kinds);
    for (MgCallerId id = 0; id < facts->calls->callers.length; id++) {
        const MgCaller *caller = &facts->calls->callers.items[id];
        for (MgCallId call = caller->first_call; call < caller->end_call; call++) {
            const char *name = mg_call_facts_get_name(facts, call);
            if (mg_patterns_match(declared, name))
                mg_call_releases_add(&releases, (MgCallRelease){id, call, {MG_NONE}});
            if (g_str_has_prefix(name, "wait"))
                reap(&releases, id, call, &reapings);
            else if (g_str_has_suffix(name, "kill"))
                send_signal(&releases, id, call);
        }
        if (caller->end_call > caller->first_call)
            end_with_process(&releases, id);
    }
    mg_release_births(&releases, reapings.items, reapings.length);
    g_free(reapings.items);
    mg_release_by_channels(&releases);
    mg_release_by_futexes(&releases);
    mg_call_releases_finish(&releases, weaver);
}

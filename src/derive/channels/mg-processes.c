#include "derive/channels/mg-processes.h"

#include "derive/mg-commands.h"
#include "trace/mg-item.h"

#include <stdlib.h>

static void add_thread(MgProcesses *processes, const MgCallFacts *facts, MgCallerId id)
{
    const MgCaller *caller = &facts->calls->callers.items[id];
    const MgSystemCall *calls = facts->calls->list.items;
    MgProcessId *own = &processes->by_resource[caller->process];
    if (*own == MG_NONE) {
        *own = (MgProcessId)processes->list.length;
        mg_vector_push(&processes->list, (MgProcess){caller->process, MG_NONE, .start = MG_TIME_MAX,
                                                     .end = -1, .last_thread = MG_NONE});
    }
    processes->threads[id] = (MgThreadLife){*own, MG_NONE, MG_NONE, calls[caller->first_call].start,
                                            calls[caller->end_call - 1].end};
    MgProcess *process = &processes->list.items[*own];
    for (MgCallId call = caller->first_call + 1; call < caller->end_call; call++) {
        process->computing =
            MIN(process->computing + calls[call].start - calls[call - 1].end, MG_TIME_MAX);
    }
}

/* A thread that is killed as it computes ends long after its last call. */
static void read_exits(MgProcesses *processes, const MgSystemCalls *calls)
{
    const MgTrace *trace = calls->trace;
    const MgRecords *events = &trace->records[MG_RECORD_EVENT];
    for (const MgLane *lane = events->lanes; lane < events->lanes + events->n_lanes; lane++) {
        MgThreadLife *thread = &processes->threads[calls->by_resource[lane->resource]];
        const MgRow last = lane->end_row - 1;
        if (thread->process == MG_NONE ||
            lane->track != mg_trace_find_string(trace, MG_STRACE_TRACK))
            continue;
        MgProcess *process = &processes->list.items[thread->process];
        const MgTime unseen = MAX(events->start[last] - thread->end, 0);
        process->computing = MIN(process->computing + unseen, MG_TIME_MAX);
        thread->end += unseen;
        if (thread->end >= process->end &&
            strcmp(mg_strings_get(&trace->kinds, events->kind[last]), "exited") == 0) {
            process->end = thread->end;
            process->outcome = mg_fields_find_text(trace, mg_records_get_fields(events, last),
                                                   mg_trace_find_string(trace, "text"));
        }
    }
}

static void read_creations(MgProcesses *processes, const MgCallFacts *facts)
{
    for (size_t i = 0; i < facts->steps.list.length; i++) {
        const MgStep *step = &facts->steps.list.items[i];
        const MgCallerId child =
            step->action == MG_DOES_SPAWN && step->call != MG_NONE && step->result > 0
                ? mg_evidence_find_child(facts->evidence, step)
                : MG_NONE;
        if (child == MG_NONE || child == step->caller ||
            processes->threads[child].start < step->start)
            continue;
        MgThreadLife *thread = &processes->threads[child];
        thread->creator = step->caller;
        thread->creation = step->call;
        thread->start = MIN(thread->start, step->end);
    }
}

static void sum_up_thread(MgProcesses *processes, const MgCallFacts *facts, MgCallerId id)
{
    const MgThreadLife *thread = &processes->threads[id];
    const MgCaller *caller = &facts->calls->callers.items[id];
    MgProcess *process = &processes->list.items[thread->process];
    const bool is_created = thread->creator != MG_NONE;
    const MgTime start =
        is_created ? facts->calls->list.items[thread->creation].start : thread->start;
    if (start < process->start || process->start == MG_TIME_MAX) {
        process->start = start;
        process->first_thread = id;
        process->pid = caller->tid;
        process->parent = is_created ? processes->threads[thread->creator].process : MG_NONE;
    }
    process->end = MAX(process->end, thread->end);
    if (strcmp(mg_call_facts_get_name(facts, caller->end_call - 1), "exit_group") == 0 ||
        (process->last_thread == MG_NONE && thread->end == process->end))
        process->last_thread = id;
}

static int compare_starts(const void *first, const void *second)
{
    const MgProcess *a = first;
    const MgProcess *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->pid > b->pid) - (a->pid < b->pid);
}

/* Sorts them by their starts, and names each parent by its new place. One that does not come before
 * its child is none, so a damaged trace makes no circle. */
static void sort_by_start(MgProcesses *processes)
{
    MgProcess *list = processes->list.items;
    const size_t count = processes->list.length;
    for (size_t i = 0; i < count; i++)
        list[i].parent = list[i].parent != MG_NONE ? list[list[i].parent].resource : MG_NONE;
    qsort(list, count, sizeof *list, compare_starts);
    for (size_t i = 0; i < count; i++)
        processes->by_resource[list[i].resource] = (MgProcessId)i;
    for (size_t i = 0; i < count; i++) {
        const MgProcessId parent =
            list[i].parent != MG_NONE ? processes->by_resource[list[i].parent] : MG_NONE;
        list[i].parent = parent < i ? parent : MG_NONE;
    }
}

static void arrange_as_tree(MgProcesses *processes)
{
    const size_t count = processes->list.length;
    g_autofree MgProcess *list = processes->list.items;
    g_autofree uint32_t *n_descendants = g_new0(uint32_t, count);
    g_autofree uint32_t *next_place = g_new0(uint32_t, count); /* for a child */
    for (size_t i = count; i-- > 0;) {
        if (list[i].parent != MG_NONE)
            n_descendants[list[i].parent] += n_descendants[i] + 1;
    }
    MgProcess *tree = processes->list.items = g_new0(MgProcess, count);
    processes->list.capacity = count;
    uint32_t next_root = 0;
    for (size_t i = 0; i < count; i++) {
        MgProcess process = list[i];
        uint32_t *place = process.parent != MG_NONE ? &next_place[process.parent] : &next_root;
        if (process.parent != MG_NONE) {
            process.parent = processes->by_resource[list[process.parent].resource];
            process.depth = tree[process.parent].depth + 1;
        }
        tree[*place] = process;
        processes->by_resource[process.resource] = *place;
        next_place[i] = *place + 1;
        *place += n_descendants[i] + 1;
    }
}

/* By call: its thread's last execve up to there that succeeded, or MG_NONE. */
static MgCallId *dup_execs(const MgCallFacts *facts)
{
    const MgSystemCalls *calls = facts->calls;
    MgCallId *execs = g_new0(MgCallId, calls->list.length + 1);
    for (const MgCaller *caller = calls->callers.items;
         caller < calls->callers.items + calls->callers.length; caller++) {
        MgCallId last = MG_NONE;
        for (MgCallId call = caller->first_call; call < caller->end_call; call++) {
            int64_t result = -1;
            if (g_str_has_prefix(mg_call_facts_get_name(facts, call), "execve") &&
                mg_call_facts_find_number(facts, call, &result) && result == 0)
                last = call;
            execs[call] = last;
        }
    }
    return execs;
}

/* A process that runs no program of its own goes on with the one that its parent ran then. */
static void name_commands(MgProcesses *processes, const MgCallFacts *facts)
{
    const MgSystemCalls *calls = facts->calls;
    g_autofree MgCallId *execs = dup_execs(facts);
    g_autofree MgCallId *inherited = g_new0(MgCallId, processes->list.length);
    for (size_t i = 0; i < processes->list.length; i++) {
        MgProcess *process = &processes->list.items[i];
        inherited[i] = MG_NONE;
        if (process->parent != MG_NONE) {
            const MgCaller *parent =
                &calls->callers.items[processes->list.items[process->parent].first_thread];
            const MgCallId then =
                MIN(mg_caller_find_call(calls, parent, process->start - 1), parent->end_call - 1);
            inherited[i] = execs[then] != MG_NONE ? execs[then] : inherited[process->parent];
        }
        const MgCaller *own = &calls->callers.items[process->first_thread];
        const MgCallId exec =
            execs[own->end_call - 1] != MG_NONE ? execs[own->end_call - 1] : inherited[i];
        if (exec != MG_NONE)
            process->command = mg_command_dup_from_execve(mg_call_facts_get_arguments(facts, exec));
        if (process->command == NULL)
            process->command = g_strdup(mg_system_calls_get_name(calls, own->program));
    }
}

static void complete(MgProcesses *processes, const MgSystemCalls *calls)
{
    for (size_t i = 0; i < processes->list.length; i++) {
        MgProcess *process = &processes->list.items[i];
        if (process->last_thread == MG_NONE)
            process->last_thread = process->first_thread;
    }
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        const MgCaller *caller = &calls->callers.items[id];
        if (processes->threads[id].process != MG_NONE)
            processes->threads[id].process = processes->by_resource[caller->resource] =
                processes->by_resource[caller->process];
    }
}

MgProcesses *mg_processes_new(const MgCallFacts *facts)
{
    g_return_val_if_fail(facts != NULL, NULL);
    const MgSystemCalls *calls = facts->calls;
    MgProcesses *processes = g_new(MgProcesses, 1);
    *processes = (MgProcesses){mg_trace_ref(calls->trace),
                               .by_resource = g_new(MgProcessId, calls->trace->n_resources),
                               g_new0(MgThreadLife, calls->callers.length + 1)};
    memset(processes->by_resource, 0xFF, calls->trace->n_resources * sizeof(MgProcessId));
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        processes->threads[id] = (MgThreadLife){MG_NONE, MG_NONE, MG_NONE};
        if (calls->callers.items[id].end_call > calls->callers.items[id].first_call)
            add_thread(processes, facts, id);
    }
    if (processes->list.length == 0)
        return processes;
    read_exits(processes, calls);
    read_creations(processes, facts);
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        if (processes->threads[id].process != MG_NONE)
            sum_up_thread(processes, facts, id);
    }
    sort_by_start(processes);
    arrange_as_tree(processes);
    name_commands(processes, facts);
    complete(processes, calls);
    return processes;
}

void mg_processes_free(MgProcesses *processes)
{
    for (size_t i = 0; i < processes->list.length; i++)
        g_free(processes->list.items[i].command);
    g_free(processes->list.items);
    g_free(processes->by_resource);
    g_free(processes->threads);
    mg_trace_unref(processes->trace);
    g_free(processes);
}

const char *mg_processes_get_command(const MgProcesses *processes, MgResourceId resource)
{
    const MgProcessId id = processes != NULL ? processes->by_resource[resource] : MG_NONE;
    return id != MG_NONE ? processes->list.items[id].command : NULL;
}

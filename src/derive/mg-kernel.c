#include "derive/mg-kernel.h"

#include "base/mg-i18n.h"
#include "derive/mg-vocabulary.h"

#define MAX_NESTED_INTERRUPTS 8
/* Bits of sched_switch's prev_state. Above the lowest eight are marks of preemption. */
#define STATE_ASLEEP 0xFF
#define STATE_DEAD 0x30

static const MgRepairSort incomplete_event = {
    "incomplete-event",
    N_("A scheduler event lacks the thread that it is about; it changed no state.")};

/* A field that LTTng calls tid, the kernel's own formats call pid. */
typedef enum {
    PREV_TID,
    PREV_PID,
    NEXT_TID,
    NEXT_PID,
    TID,
    PID,
    CHILD_TID,
    CHILD_PID,
    PREV_STATE,
    PREV_COMM,
    NEXT_COMM,
    COMM,
    CHILD_COMM,
    NAME,
    FILENAME,
    ID,
    N_FIELDS,
} KernelField;

static const char *const field_names[N_FIELDS] = {
    "prev_tid",   "prev_pid",  "next_tid",   "next_pid",  "tid",       "pid",
    "child_tid",  "child_pid", "prev_state", "prev_comm", "next_comm", "comm",
    "child_comm", "name",      "filename",   "id"};

typedef struct {
    MgActivity activity;
    bool is_in_call;
    bool has_exited;
    MgLaneId states; /* MG_NONE until used */
    MgLaneId events;
    MgResourceId waker; /* MG_NONE unless it was woken and has not run since */
    MgTime woken_at;
    MgResourceId cpu; /* where it last ran */
} KernelThread;

typedef struct {
    MgResourceId resource; /* MG_NONE until used */
    MgThreadId current;    /* MG_NONE if idle or unknown */
    MgKindId occupant;     /* as its track shows it, or MG_NONE */
    uint32_t n_interrupts;
    MgActivity interrupts[MAX_NESTED_INTERRUPTS];
} Cpu;

typedef struct {
    bool is_known;
    MgKernelEvent event;
    MgKindId call; /* MG_NONE if only a number tells */
} KernelKind;

struct MgKernel {
    MgTasks *tasks;
    MgBuilder *builder;
    MgTime now; /* never steps back */

    bool has_lost_events;
    bool tells_states; /* whether any event so far bears on what threads do */
    MgKindId kinds[MG_N_ACTIVITIES];
    MgStringId fields[N_FIELDS];
    MgKindId wake_up;
    MgStringId thread_track;
    MgStringId cpu_track;
    MG_VECTOR(KernelKind) meanings; /* by kind */
    MG_VECTOR(KernelThread) threads;
    MG_VECTOR(Cpu) cpus;
    MgIntMap calls_by_number;
};

MgKernel *mg_kernel_new(MgTasks *tasks)
{
    MgBuilder *builder = tasks->builder;
    MgKernel *kernel = g_new(MgKernel, 1);
    *kernel = (MgKernel){tasks, builder, -MG_TIME_MAX};
    for (int i = 0; i < MG_N_ACTIVITIES; i++) {
        kernel->kinds[i] = mg_builder_intern_kind(builder, mg_span(mg_activities[i].name));
        mg_builder_set_colour(builder, kernel->kinds[i], mg_activities[i].colour);
    }
    for (int i = 0; i < N_FIELDS; i++)
        kernel->fields[i] = mg_builder_intern(builder, mg_span(field_names[i]));
    kernel->wake_up = mg_builder_intern_kind(builder, mg_span("Wake-up"));
    kernel->thread_track = mg_builder_intern(builder, mg_span(MG_KERNEL_TRACK));
    kernel->cpu_track = mg_builder_intern(builder, mg_span("CPUs"));
    mg_builder_set_track_role(builder, kernel->cpu_track, MG_TRACK_ASIDE);
    return kernel;
}

void mg_kernel_free(MgKernel *kernel)
{
    g_free(kernel->meanings.items);
    g_free(kernel->threads.items);
    g_free(kernel->cpus.items);
    mg_int_map_clear(&kernel->calls_by_number);
    g_free(kernel);
}

MgThreadId mg_tasks_note_event(MgTasks *tasks, const MgTaskEvent *event)
{
    if (event->tid <= 0)
        return MG_NONE;
    const MgThreadId id = mg_tasks_find(tasks, event->tid);
    MgThread *thread = &tasks->threads.items[id];
    thread->pid = event->pid > 0 ? event->pid : thread->pid;
    thread->name = event->command != MG_NONE ? event->command : thread->name;
    return id;
}

static KernelThread *get_thread(MgKernel *kernel, MgThreadId id)
{
    mg_vector_cover(
        &kernel->threads, id,
        (KernelThread){MG_ACTIVITY_NOTHING, false, false, MG_NONE, MG_NONE, MG_NONE, 0});
    return &kernel->threads.items[id];
}

/* Events of no known CPU count as those of the first. */
static Cpu *get_cpu(MgKernel *kernel, int64_t number)
{
    const size_t index = number >= 0 && number < MG_MAX_CPUS ? (size_t)number : 0;
    mg_vector_cover(&kernel->cpus, index, (Cpu){MG_NONE, MG_NONE, MG_NONE});
    Cpu *cpu = &kernel->cpus.items[index];
    if (cpu->resource == MG_NONE)
        cpu->resource = mg_tasks_get_cpu(kernel->tasks, (int64_t)index);
    return cpu;
}

/* Running inside a call is shown by the call alone. */
static bool has_own_state(const KernelThread *thread)
{
    return thread->activity != MG_ACTIVITY_NOTHING &&
           !(thread->activity == MG_ACTIVITY_RUNNING && thread->is_in_call);
}

/* `leaves_call` ends the open call, if any; `call`, unless NULL, then begins one. */
static void change_thread(MgKernel *kernel, MgThreadId id, MgActivity activity, bool leaves_call,
                          const MgTaskEvent *call)
{
    MgBuilder *builder = kernel->builder;
    KernelThread *thread = get_thread(kernel, id);
    leaves_call = leaves_call && thread->is_in_call;
    if (activity == thread->activity && !leaves_call && call == NULL)
        return;
    if (thread->states == MG_NONE)
        thread->states =
            mg_builder_get_lane(builder, MG_RECORD_STATE, mg_tasks_get_resource(kernel->tasks, id),
                                kernel->thread_track);
    if (has_own_state(thread))
        mg_builder_pop_state(builder, thread->states, kernel->now);
    if (leaves_call)
        mg_builder_pop_state(builder, thread->states, kernel->now);
    if (call != NULL)
        mg_builder_push_state(builder, thread->states, kernel->now, call->name, call->fields);
    thread->is_in_call = call != NULL || (thread->is_in_call && !leaves_call);
    thread->activity = activity;
    if (has_own_state(thread))
        mg_builder_push_state(builder, thread->states, kernel->now, kernel->kinds[activity],
                              MG_NO_FIELDS);
}

static void set_activity(MgKernel *kernel, MgThreadId id, MgActivity activity)
{
    if (id != MG_NONE)
        change_thread(kernel, id, activity,
                      activity == MG_ACTIVITY_NOTHING || activity == MG_ACTIVITY_UNKNOWN, NULL);
}

static MgActivity get_cpu_activity(const Cpu *cpu)
{
    return cpu->n_interrupts > 0
               ? cpu->interrupts[MIN(cpu->n_interrupts, MAX_NESTED_INTERRUPTS) - 1]
               : MG_ACTIVITY_RUNNING;
}

/* MG_NONE ends the CPU's track. */
static void show_occupant(MgKernel *kernel, Cpu *cpu, MgKindId occupant)
{
    if (occupant == cpu->occupant)
        return;
    const MgLaneId lane =
        mg_builder_get_lane(kernel->builder, MG_RECORD_STATE, cpu->resource, kernel->cpu_track);
    if (occupant != MG_NONE)
        mg_builder_set_state(kernel->builder, lane, kernel->now, occupant, MG_NO_FIELDS);
    else
        mg_builder_reset_states(kernel->builder, lane, kernel->now);
    cpu->occupant = occupant;
}

static void show_current(MgKernel *kernel, Cpu *cpu)
{
    const MgStringId name =
        cpu->current != MG_NONE ? kernel->tasks->threads.items[cpu->current].name : MG_NONE;
    show_occupant(
        kernel, cpu,
        name != MG_NONE
            ? mg_builder_intern_kind(kernel->builder,
                                     mg_span(mg_builder_get_string(kernel->builder, name)))
            : kernel->kinds[cpu->current != MG_NONE ? MG_ACTIVITY_RUNNING : MG_ACTIVITY_IDLE]);
}

static void give_cpu(MgKernel *kernel, Cpu *cpu, MgThreadId id)
{
    cpu->current = id;
    cpu->n_interrupts = 0;
    show_current(kernel, cpu);
    if (id == MG_NONE)
        return;
    set_activity(kernel, id, MG_ACTIVITY_RUNNING);
    KernelThread *thread = get_thread(kernel, id);
    thread->cpu = cpu->resource;
    if (thread->waker != MG_NONE)
        mg_builder_add_link(kernel->builder,
                            &(MgLink){thread->woken_at, kernel->now, thread->waker,
                                      mg_tasks_get_resource(kernel->tasks, id), kernel->wake_up,
                                      kernel->thread_track, MG_NO_FIELDS});
    thread->waker = MG_NONE;
}

/* Reads `field`, or else its twin in the kernel's spelling. */
static bool find_tid(const MgKernel *kernel, const MgTaskEvent *event, KernelField field,
                     int64_t *tid)
{
    if (mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[field], tid) ||
        mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[field + 1], tid))
        return true;
    mg_builder_repair(kernel->builder, &incomplete_event, 1, MG_NOWHERE);
    return false;
}

static MgThreadId note_thread(MgKernel *kernel, const MgTaskEvent *event, int64_t tid, int64_t pid,
                              KernelField name)
{
    MgTaskEvent about = {.tid = tid, .pid = pid, .command = MG_NONE};
    mg_builder_find_text(kernel->builder, event->fields, kernel->fields[name], &about.command);
    return mg_tasks_note_event(kernel->tasks, &about);
}

static MgActivity get_activity_after_switch(MgKernel *kernel, const MgTaskEvent *event,
                                            MgThreadId id)
{
    int64_t state = 0;
    MgStringId letters = MG_NONE;
    mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[PREV_STATE], &state);
    if (mg_builder_find_text(kernel->builder, event->fields, kernel->fields[PREV_STATE],
                             &letters)) {
        const char letter = mg_builder_get_string(kernel->builder, letters)[0];
        state = letter == 'R' ? 0 : letter == 'X' || letter == 'Z' ? STATE_DEAD : 1;
    }
    if ((state & STATE_ASLEEP) == 0)
        return MG_ACTIVITY_WAITING;
    return (state & STATE_DEAD) != 0 || get_thread(kernel, id)->has_exited ? MG_ACTIVITY_NOTHING
                                                                           : MG_ACTIVITY_BLOCKED;
}

static void switch_threads(MgKernel *kernel, Cpu *cpu, const MgTaskEvent *event)
{
    int64_t tid = 0;
    if (cpu->current != MG_NONE)
        set_activity(kernel, cpu->current, get_activity_after_switch(kernel, event, cpu->current));
    const bool is_named = find_tid(kernel, event, NEXT_TID, &tid);
    give_cpu(kernel, cpu,
             is_named ? note_thread(kernel, event, tid, MG_NO_TID, NEXT_COMM) : MG_NONE);
}

static void wake(MgKernel *kernel, const Cpu *cpu, const MgTaskEvent *event)
{
    int64_t tid = 0;
    if (!find_tid(kernel, event, TID, &tid) || tid <= 0)
        return;
    const MgThreadId id = note_thread(kernel, event, tid, MG_NO_TID, COMM);
    KernelThread *thread = get_thread(kernel, id);
    if (thread->activity != MG_ACTIVITY_BLOCKED && thread->activity != MG_ACTIVITY_NOTHING &&
        thread->activity != MG_ACTIVITY_UNKNOWN)
        return;
    /* In an interrupt, the thread that happens to be on the CPU has no part in it. */
    const bool is_by_thread = cpu->current != MG_NONE && cpu->n_interrupts == 0;
    thread->waker =
        is_by_thread ? mg_tasks_get_resource(kernel->tasks, cpu->current) : cpu->resource;
    thread->woken_at = kernel->now;
    set_activity(kernel, id, MG_ACTIVITY_WAITING);
}

static void fork_thread(MgKernel *kernel, const Cpu *cpu, const MgTaskEvent *event)
{
    int64_t tid = 0;
    if (!find_tid(kernel, event, CHILD_TID, &tid) || tid <= 0)
        return;
    const MgThreadId earlier = mg_tasks_find(kernel->tasks, tid);
    if (get_thread(kernel, earlier)->states != MG_NONE) { /* the id is being reused */
        set_activity(kernel, earlier, MG_ACTIVITY_NOTHING);
        mg_tasks_add(kernel->tasks, tid);
    }
    /* Only LTTng's event, which has a child_tid, means the process by child_pid. */
    int64_t pid = MG_NO_TID;
    if (mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[CHILD_TID], &tid))
        mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[CHILD_PID], &pid);
    const MgThreadId child = note_thread(kernel, event, tid, pid, CHILD_COMM);
    kernel->tasks->threads.items[child].creator = cpu->current;
}

static void rename_after_exec(MgKernel *kernel, Cpu *cpu, const MgTaskEvent *event)
{
    MgStringId path = MG_NONE;
    if (cpu->current == MG_NONE)
        return;
    if (event->command == MG_NONE &&
        mg_builder_find_text(kernel->builder, event->fields, kernel->fields[FILENAME], &path)) {
        g_autofree char *name = g_path_get_basename(mg_builder_get_string(kernel->builder, path));
        kernel->tasks->threads.items[cpu->current].name =
            mg_builder_intern(kernel->builder, mg_span(name));
    }
    show_current(kernel, cpu);
}

static void note_dumped_thread(MgKernel *kernel, const MgTaskEvent *event)
{
    int64_t tid = 0;
    int64_t pid = MG_NO_TID;
    mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[PID], &pid);
    if (find_tid(kernel, event, TID, &tid))
        note_thread(kernel, event, tid, pid, NAME);
}

static void enter_call(MgKernel *kernel, MgThreadId id, const MgTaskEvent *event, MgKindId name)
{
    int64_t number = -1;
    if (name == MG_NONE) {
        mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[ID], &number);
        name = mg_int_map_get(&kernel->calls_by_number, (uint64_t)number);
    }
    if (name == MG_NONE) {
        g_autofree char *text = mg_kernel_dup_call_name(number);
        name = mg_builder_intern_kind(kernel->builder, mg_span(text));
        mg_int_map_set(&kernel->calls_by_number, (uint64_t)number, name);
    }
    change_thread(kernel, id, MG_ACTIVITY_RUNNING, true,
                  &(MgTaskEvent){.name = name, .fields = event->fields});
}

static KernelKind get_meaning(MgKernel *kernel, MgKindId name)
{
    mg_vector_cover(&kernel->meanings, name, (KernelKind){0});
    KernelKind *meaning = &kernel->meanings.items[name];
    if (!meaning->is_known) {
        g_autofree char *text = g_strdup(mg_builder_get_kind_name(kernel->builder, name));
        MgSpan call;
        const MgKernelEvent event = mg_kernel_classify(mg_span(text), &call);
        *meaning = (KernelKind){
            true, event, call.length > 0 ? mg_builder_intern_kind(kernel->builder, call) : MG_NONE};
    }
    return *meaning;
}

/* An event shows who is on the CPU even where the switch to that thread was not recorded. */
static void find_current(MgKernel *kernel, Cpu *cpu, const MgTaskEvent *event,
                         MgKernelEvent meaning)
{
    int64_t tid = event->tid;
    MgThreadId id = mg_tasks_note_event(kernel->tasks, event);
    if (meaning == MG_KERNEL_SWITCH && find_tid(kernel, event, PREV_TID, &tid))
        id = note_thread(kernel, event, tid, MG_NO_TID, PREV_COMM);
    kernel->tells_states |= meaning == MG_KERNEL_SWITCH || meaning == MG_KERNEL_CALL_ENTRY ||
                            meaning == MG_KERNEL_CALL_EXIT;
    if (tid < 0)
        return;
    if (!kernel->tells_states) {
        cpu->current = id;
        return;
    }
    /* With a filter, a missing switch means nothing. After a loss, the thread could be anywhere. */
    if (kernel->has_lost_events && cpu->current != id && cpu->current != MG_NONE &&
        get_thread(kernel, cpu->current)->cpu == cpu->resource)
        set_activity(kernel, cpu->current, MG_ACTIVITY_UNKNOWN);
    const MgActivity activity =
        id != MG_NONE ? get_thread(kernel, id)->activity : MG_ACTIVITY_RUNNING;
    if (id != cpu->current || cpu->occupant == MG_NONE || activity == MG_ACTIVITY_WAITING ||
        activity == MG_ACTIVITY_BLOCKED || activity == MG_ACTIVITY_UNKNOWN ||
        activity == MG_ACTIVITY_NOTHING)
        give_cpu(kernel, cpu, id);
}

static void store_event(MgKernel *kernel, const Cpu *cpu, const MgTaskEvent *event)
{
    MgLaneId lane = cpu->current != MG_NONE ? get_thread(kernel, cpu->current)->events : MG_NONE;
    if (lane == MG_NONE) {
        const MgResourceId resource = cpu->current != MG_NONE
                                          ? mg_tasks_get_resource(kernel->tasks, cpu->current)
                                          : cpu->resource;
        lane =
            mg_builder_get_lane(kernel->builder, MG_RECORD_EVENT, resource, kernel->thread_track);
    }
    if (cpu->current != MG_NONE)
        get_thread(kernel, cpu->current)->events = lane;
    mg_builder_add_event(kernel->builder, lane, event->time, event->name, event->fields);
}

static void change_interrupts(MgKernel *kernel, Cpu *cpu, MgKernelEvent event)
{
    if (event == MG_KERNEL_INTERRUPT_EXIT)
        cpu->n_interrupts -= cpu->n_interrupts > 0;
    else if (cpu->n_interrupts++ < MAX_NESTED_INTERRUPTS)
        cpu->interrupts[cpu->n_interrupts - 1] =
            event == MG_KERNEL_INTERRUPT_ENTRY ? MG_ACTIVITY_INTERRUPT : MG_ACTIVITY_SOFT_INTERRUPT;
    set_activity(kernel, cpu->current, get_cpu_activity(cpu));
}

void mg_kernel_add_event(MgKernel *kernel, const MgTaskEvent *event)
{
    kernel->now = MAX(kernel->now, event->time);

    const KernelKind meaning = get_meaning(kernel, event->name);
    Cpu *cpu = get_cpu(kernel, event->cpu);
    find_current(kernel, cpu, event, meaning.event);
    store_event(kernel, cpu, event);

    if (!kernel->tells_states && meaning.event != MG_KERNEL_THREAD_DUMP &&
        meaning.event != MG_KERNEL_FORK)
        return;
    if (meaning.event == MG_KERNEL_SWITCH)
        switch_threads(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_WAKE)
        wake(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_FORK)
        fork_thread(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_EXEC)
        rename_after_exec(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_THREAD_DUMP)
        note_dumped_thread(kernel, event);
    else if (meaning.event >= MG_KERNEL_INTERRUPT_ENTRY)
        change_interrupts(kernel, cpu, meaning.event);
    else if (cpu->current != MG_NONE && meaning.event == MG_KERNEL_EXIT)
        get_thread(kernel, cpu->current)->has_exited = true;
    else if (cpu->current != MG_NONE && meaning.event == MG_KERNEL_CALL_ENTRY)
        enter_call(kernel, cpu->current, event, meaning.call);
    else if (cpu->current != MG_NONE && meaning.event == MG_KERNEL_CALL_EXIT)
        change_thread(kernel, cpu->current, MG_ACTIVITY_RUNNING, true, NULL);
}

void mg_kernel_add_gap(MgKernel *kernel, int64_t number, MgGap gap)
{
    Cpu *cpu = get_cpu(kernel, number);
    gap.resource = cpu->resource;
    mg_builder_add_gap(kernel->builder, gap);
    kernel->has_lost_events = true;
    if (!kernel->tells_states)
        return;
    set_activity(kernel, cpu->current, MG_ACTIVITY_UNKNOWN);
    show_occupant(kernel, cpu, kernel->kinds[MG_ACTIVITY_UNKNOWN]);
    cpu->current = MG_NONE;
    cpu->n_interrupts = 0;
}

void mg_kernel_finish(MgKernel *kernel)
{
    for (MgThreadId id = 0; id < kernel->threads.length; id++)
        set_activity(kernel, id, MG_ACTIVITY_NOTHING);
    for (size_t i = 0; i < kernel->cpus.length; i++)
        show_occupant(kernel, &kernel->cpus.items[i], MG_NONE);
}

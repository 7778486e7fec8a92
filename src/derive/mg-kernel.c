#include "derive/mg-kernel.h"

#include "base/mg-i18n.h"
#include "derive/mg-kernel-states.h"
#include "derive/mg-vocabulary.h"
#include "derive/mg-waker.h"

/* Bits of sched_switch's prev_state. Above the lowest eight are marks of preemption. */
#define STATE_ASLEEP 0xFF
#define STATE_DEAD 0x30
/* A thread that was woken as it went to sleep leaves its CPU within this many nanoseconds. */
#define LONGEST_LEAVING 1000000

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
    VECTOR,
    N_FIELDS,
} KernelField;

static const char *const field_names[N_FIELDS] = {
    "prev_tid",   "prev_pid",  "next_tid",   "next_pid",  "tid",       "pid",
    "child_tid",  "child_pid", "prev_state", "prev_comm", "next_comm", "comm",
    "child_comm", "name",      "filename",   "id",        "vec"};

typedef struct {
    bool is_known;
    MgKernelEvent event;
    MgKindId call;    /* MG_NONE if only a number tells */
    MgWakeSort cause; /* of the wake-ups in an interrupt that begins so */
    bool is_waking;   /* a wake-up as its waker begins it; another event may tell of its end */
} KernelKind;

struct MgKernel {
    MgKernelStates states;
    MgTasks *tasks;
    MgBuilder *builder;

    bool tells_states; /* whether any event so far bears on what threads do */
    MgStringId fields[N_FIELDS];
    MG_VECTOR(KernelKind) meanings; /* by kind */
    MgIntMap calls_by_number;
};

MgKernel *mg_kernel_new(MgTasks *tasks)
{
    MgKernel *kernel = g_new(MgKernel, 1);
    *kernel = (MgKernel){.tasks = tasks, .builder = tasks->builder};
    mg_kernel_states_init(&kernel->states, tasks);
    for (int i = 0; i < N_FIELDS; i++)
        kernel->fields[i] = mg_builder_intern(tasks->builder, mg_span(field_names[i]));
    return kernel;
}

void mg_kernel_free(MgKernel *kernel)
{
    mg_kernel_states_clear(&kernel->states);
    g_free(kernel->meanings.items);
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

static MgKernelThread *get_thread(MgKernel *kernel, MgThreadId id)
{
    return mg_kernel_states_get_thread(&kernel->states, id);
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

static void switch_threads(MgKernel *kernel, MgKernelCpu *cpu, const MgTaskEvent *event)
{
    int64_t tid = 0;
    const MgThreadId next = find_tid(kernel, event, NEXT_TID, &tid)
                                ? note_thread(kernel, event, tid, MG_NO_TID, NEXT_COMM)
                                : MG_NONE;
    if (cpu->current != MG_NONE) {
        const MgActivity activity = get_activity_after_switch(kernel, event, cpu->current);
        MgKernelThread *thread = get_thread(kernel, cpu->current);
        /* No filter lets a switch through for the idle task's sake. */
        thread->is_followed |= next == MG_NONE;
        if (activity != MG_ACTIVITY_BLOCKED ||
            kernel->states.now - thread->wake_up.time > LONGEST_LEAVING)
            thread->wake_up.source = MG_NONE;
        mg_kernel_states_set_activity(&kernel->states, cpu->current, activity);
    }
    mg_kernel_states_give_cpu(&kernel->states, cpu, next);
}

/* A waker may find its thread still on a CPU. Either the thread then never sleeps, or it leaves the
 * CPU and the wake-up is completed there, by whatever happens to run. */
static void wake(MgKernel *kernel, const MgKernelCpu *cpu, const MgTaskEvent *event, bool is_waking)
{
    int64_t tid = 0;
    if (!find_tid(kernel, event, TID, &tid) || tid <= 0)
        return;
    const MgThreadId id = note_thread(kernel, event, tid, MG_NO_TID, COMM);
    const MgActivity activity = get_thread(kernel, id)->activity;
    if (activity == MG_ACTIVITY_WAITING)
        return;
    const bool is_asleep = activity == MG_ACTIVITY_BLOCKED || activity == MG_ACTIVITY_NOTHING ||
                           activity == MG_ACTIVITY_UNKNOWN;
    MgWakeUp wake_up = get_thread(kernel, id)->wake_up;
    if (!is_asleep && (!is_waking || id == cpu->current))
        wake_up.source = MG_NONE;
    else if (is_waking || wake_up.source == MG_NONE)
        wake_up = mg_waker_find(&kernel->states, cpu, event, id);
    get_thread(kernel, id)->wake_up = wake_up;
    if (is_asleep)
        mg_kernel_states_set_activity(&kernel->states, id, MG_ACTIVITY_WAITING);
}

static void fork_thread(MgKernel *kernel, const MgKernelCpu *cpu, const MgTaskEvent *event)
{
    int64_t tid = 0;
    if (!find_tid(kernel, event, CHILD_TID, &tid) || tid <= 0)
        return;
    const MgThreadId earlier = mg_tasks_find(kernel->tasks, tid);
    if (get_thread(kernel, earlier)->states != MG_NONE) { /* the id is being reused */
        mg_kernel_states_forget(&kernel->states, earlier);
        mg_tasks_add(kernel->tasks, tid);
    }
    /* Only LTTng's event, which has a child_tid, means the process by child_pid. */
    int64_t pid = MG_NO_TID;
    if (mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[CHILD_TID], &tid))
        mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[CHILD_PID], &pid);
    const MgThreadId child = note_thread(kernel, event, tid, pid, CHILD_COMM);
    kernel->tasks->threads.items[child].creator = cpu->current;
}

static void rename_after_exec(MgKernel *kernel, MgKernelCpu *cpu, const MgTaskEvent *event)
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
    mg_kernel_states_show_current(&kernel->states, cpu);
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
    MgKernelThread *thread = get_thread(kernel, id);
    if (thread->has_exited) /* the id was given to a new thread, unrecorded */
        mg_kernel_states_forget(&kernel->states, id);
    thread->has_exited = thread->left_call = false;
    mg_kernel_states_set_call(&kernel->states, id, name, event->fields);
}

/* An event that names no call is one that all calls have. */
static void leave_call(MgKernel *kernel, MgThreadId id, MgKindId name)
{
    MgKernelThread *thread = get_thread(kernel, id);
    thread->left_call = name == MG_NONE && thread->call != MG_NONE;
    mg_kernel_states_set_call(&kernel->states, id, MG_NONE, MG_NO_FIELDS);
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
            true, event, call.length > 0 ? mg_builder_intern_kind(kernel->builder, call) : MG_NONE,
            strstr(text, "timer") != NULL         ? MG_WOKEN_BY_TIMER
            : strstr(text, "irq_handler") != NULL ? MG_WOKEN_BY_DEVICE
                                                  : MG_WOKEN_BY_INTERRUPT,
            g_str_has_suffix(text, "waking")};
    }
    return *meaning;
}

static void find_current(MgKernel *kernel, MgKernelCpu *cpu, const MgTaskEvent *event,
                         MgKernelEvent meaning)
{
    int64_t tid = event->tid;
    MgThreadId id = mg_tasks_note_event(kernel->tasks, event);
    if (meaning == MG_KERNEL_SWITCH && find_tid(kernel, event, PREV_TID, &tid))
        id = note_thread(kernel, event, tid, MG_NO_TID, PREV_COMM);
    kernel->tells_states |= meaning == MG_KERNEL_SWITCH || meaning == MG_KERNEL_CALL_ENTRY ||
                            meaning == MG_KERNEL_CALL_EXIT;
    kernel->states.n_switches += meaning == MG_KERNEL_SWITCH;
    if (tid >= 0 && kernel->tells_states)
        mg_kernel_states_find_on_cpu(&kernel->states, cpu, id);
    else if (tid >= 0)
        cpu->current = id;
    cpu->last_seen = kernel->states.now;
    if (cpu->current == MG_NONE)
        return;
    MgKernelThread *thread = get_thread(kernel, cpu->current);
    thread->last_seen = kernel->states.now;
    /* A filter lets these two through for the sake of the other thread that they name. */
    thread->is_followed |= meaning != MG_KERNEL_SWITCH && meaning != MG_KERNEL_WAKE;
    if (meaning == MG_KERNEL_CALL_ENTRY || meaning == MG_KERNEL_CALL_EXIT)
        thread->wake_up.source = MG_NONE;
}

static void store_event(MgKernel *kernel, const MgKernelCpu *cpu, const MgTaskEvent *event)
{
    MgLaneId lane = cpu->current != MG_NONE ? get_thread(kernel, cpu->current)->events : MG_NONE;
    if (lane == MG_NONE) {
        const MgResourceId resource = cpu->current != MG_NONE
                                          ? mg_tasks_get_resource(kernel->tasks, cpu->current)
                                          : cpu->resource;
        lane = mg_builder_get_lane(kernel->builder, MG_RECORD_EVENT, resource,
                                   kernel->states.thread_track);
    }
    if (cpu->current != MG_NONE)
        get_thread(kernel, cpu->current)->events = lane;
    mg_builder_add_event(kernel->builder, lane, event->time, event->name, event->fields);
}

static MgInterrupt describe_interrupt(MgKernel *kernel, const MgTaskEvent *event,
                                      KernelKind meaning)
{
    const bool is_hard = meaning.event == MG_KERNEL_INTERRUPT_ENTRY;
    MgInterrupt interrupt = {is_hard ? MG_ACTIVITY_INTERRUPT : MG_ACTIVITY_SOFT_INTERRUPT,
                             meaning.cause, MG_NONE};
    int64_t vector = 0;
    if (meaning.cause == MG_WOKEN_BY_DEVICE) {
        mg_builder_find_text(kernel->builder, event->fields, kernel->fields[NAME],
                             &interrupt.device);
    } else if (mg_builder_find_integer(kernel->builder, event->fields, kernel->fields[VECTOR],
                                       &vector)) {
        const MgWakeCause cause = mg_wake_cause_of_soft_interrupt(vector);
        interrupt.sort = cause.sort;
        interrupt.device = mg_waker_intern_device(kernel->builder, cause);
    }
    return interrupt;
}

static void change_interrupts(MgKernel *kernel, MgKernelCpu *cpu, const MgTaskEvent *event,
                              KernelKind meaning)
{
    kernel->states.has_timers |= meaning.cause == MG_WOKEN_BY_TIMER;
    if (meaning.event == MG_KERNEL_INTERRUPT_EXIT)
        cpu->n_interrupts -= cpu->n_interrupts > 0;
    else if (cpu->n_interrupts++ < MG_MAX_NESTED_INTERRUPTS)
        cpu->interrupts[cpu->n_interrupts - 1] = describe_interrupt(kernel, event, meaning);
    const MgInterrupt *interrupt = mg_kernel_cpu_get_interrupt(cpu);
    mg_kernel_states_set_activity(&kernel->states, cpu->current,
                                  interrupt != NULL ? interrupt->activity : MG_ACTIVITY_RUNNING);
}

void mg_kernel_add_event(MgKernel *kernel, const MgTaskEvent *event)
{
    kernel->states.now = MAX(kernel->states.now, event->time);

    const KernelKind meaning = get_meaning(kernel, event->name);
    MgKernelCpu *cpu = mg_kernel_states_get_cpu(&kernel->states, event->cpu);
    find_current(kernel, cpu, event, meaning.event);
    store_event(kernel, cpu, event);

    if (!kernel->tells_states && meaning.event != MG_KERNEL_THREAD_DUMP &&
        meaning.event != MG_KERNEL_FORK)
        return;
    if (meaning.event == MG_KERNEL_SWITCH)
        switch_threads(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_WAKE)
        wake(kernel, cpu, event, meaning.is_waking);
    else if (meaning.event == MG_KERNEL_FORK)
        fork_thread(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_EXEC)
        rename_after_exec(kernel, cpu, event);
    else if (meaning.event == MG_KERNEL_THREAD_DUMP)
        note_dumped_thread(kernel, event);
    else if (meaning.event >= MG_KERNEL_INTERRUPT_ENTRY)
        change_interrupts(kernel, cpu, event, meaning);
    else if (cpu->current != MG_NONE && meaning.event == MG_KERNEL_EXIT)
        get_thread(kernel, cpu->current)->has_exited = true;
    else if (cpu->current != MG_NONE && meaning.event == MG_KERNEL_CALL_ENTRY)
        enter_call(kernel, cpu->current, event, meaning.call);
    else if (cpu->current != MG_NONE && meaning.event == MG_KERNEL_CALL_EXIT)
        leave_call(kernel, cpu->current, meaning.call);
}

void mg_kernel_add_gap(MgKernel *kernel, int64_t number, MgGap gap)
{
    MgKernelCpu *cpu = mg_kernel_states_get_cpu(&kernel->states, number);
    gap.resource = cpu->resource;
    mg_builder_add_gap(kernel->builder, gap);
    kernel->states.has_lost_events = true;
    if (kernel->tells_states)
        mg_kernel_states_lose_cpu(&kernel->states, cpu);
}

void mg_kernel_finish(MgKernel *kernel)
{
    mg_kernel_states_finish(&kernel->states);
}

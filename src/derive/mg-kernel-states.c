#include "derive/mg-kernel-states.h"

#define SWITCHES_PER_MISSING 20

void mg_kernel_states_init(MgKernelStates *states, MgTasks *tasks)
{
    MgBuilder *builder = tasks->builder;
    *states = (MgKernelStates){tasks, builder, -MG_TIME_MAX};
    for (int i = 0; i < MG_N_ACTIVITIES; i++) {
        states->kinds[i] = mg_builder_intern_kind(builder, mg_span(mg_activities[i].name));
        mg_builder_set_colour(builder, states->kinds[i], mg_activities[i].colour);
    }
    states->wake_up = mg_builder_intern_kind(builder, mg_span(MG_WAKE_UP_KIND));
    states->thread_track = mg_builder_intern(builder, mg_span(MG_KERNEL_TRACK));
    states->stack_field = mg_builder_intern(builder, mg_span(MG_STACK_FIELD));
    states->cpu_track = mg_builder_intern(builder, mg_span("CPUs"));
    mg_builder_set_track_role(builder, states->cpu_track, MG_TRACK_ASIDE);
}

void mg_kernel_states_clear(MgKernelStates *states)
{
    g_free(states->threads.items);
    g_free(states->cpus.items);
}

MgKernelCpu *mg_kernel_states_get_cpu(MgKernelStates *states, int64_t number)
{
    const size_t index = number >= 0 && number < MG_MAX_CPUS ? (size_t)number : 0;
    mg_vector_cover(&states->cpus, index, (MgKernelCpu){MG_NONE, MG_NONE, MG_NONE});
    MgKernelCpu *cpu = &states->cpus.items[index];
    if (cpu->resource == MG_NONE)
        cpu->resource = mg_tasks_get_cpu(states->tasks, (int64_t)index);
    return cpu;
}

const MgInterrupt *mg_kernel_cpu_get_interrupt(const MgKernelCpu *cpu)
{
    return cpu->n_interrupts > 0
               ? &cpu->interrupts[MIN(cpu->n_interrupts, MG_MAX_NESTED_INTERRUPTS) - 1]
               : NULL;
}

/* Running inside a call is shown by the call alone. */
static bool has_own_state(const MgKernelThread *thread)
{
    return thread->activity != MG_ACTIVITY_NOTHING &&
           !(thread->activity == MG_ACTIVITY_RUNNING && thread->call != MG_NONE);
}

typedef struct {
    MgTime time;
    MgActivity activity;
    bool leaves_call;
    MgKindId call; /* one that begins, or MG_NONE */
    MgFieldsId fields;
} ThreadChange;

static void change_thread(MgKernelStates *states, MgThreadId id, ThreadChange change)
{
    MgBuilder *builder = states->builder;
    MgKernelThread *thread = mg_kernel_states_get_thread(states, id);
    const bool leaves_call = change.leaves_call && thread->call != MG_NONE;
    if (change.activity == thread->activity && !leaves_call && change.call == MG_NONE)
        return;
    if (thread->states == MG_NONE)
        thread->states =
            mg_builder_get_lane(builder, MG_RECORD_STATE, mg_tasks_get_resource(states->tasks, id),
                                states->thread_track);
    if (has_own_state(thread))
        mg_builder_pop_state(builder, thread->states, change.time);
    if (leaves_call)
        mg_builder_pop_state(builder, thread->states, change.time);
    if (change.call != MG_NONE)
        mg_builder_push_state(builder, thread->states, change.time, change.call, change.fields);
    thread->call = change.leaves_call ? change.call : thread->call;
    thread->activity = change.activity;
    thread->last_seen = change.time;
    if (has_own_state(thread))
        mg_builder_push_state(builder, thread->states, change.time, states->kinds[change.activity],
                              MG_NO_FIELDS);
}

void mg_kernel_states_set_activity(MgKernelStates *states, MgThreadId id, MgActivity activity)
{
    const bool leaves_call = activity == MG_ACTIVITY_NOTHING || activity == MG_ACTIVITY_UNKNOWN;
    if (id != MG_NONE)
        change_thread(states, id, (ThreadChange){states->now, activity, leaves_call, MG_NONE});
}

void mg_kernel_states_set_call(MgKernelStates *states, MgThreadId id, MgKindId call,
                               MgFieldsId fields)
{
    change_thread(states, id, (ThreadChange){states->now, MG_ACTIVITY_RUNNING, true, call, fields});
}

void mg_kernel_states_forget(MgKernelStates *states, MgThreadId id)
{
    MgKernelThread *thread = mg_kernel_states_get_thread(states, id);
    thread->wake_up.source = MG_NONE;
    change_thread(states, id,
                  (ThreadChange){thread->last_seen, MG_ACTIVITY_NOTHING, true, MG_NONE});
}

/* MG_NONE ends the CPU's track. */
static void show_occupant(MgKernelStates *states, MgKernelCpu *cpu, MgKindId occupant, MgTime time)
{
    if (occupant == cpu->occupant)
        return;
    const MgLaneId lane =
        mg_builder_get_lane(states->builder, MG_RECORD_STATE, cpu->resource, states->cpu_track);
    if (occupant != MG_NONE)
        mg_builder_set_state(states->builder, lane, time, occupant, MG_NO_FIELDS);
    else
        mg_builder_reset_states(states->builder, lane, time);
    cpu->occupant = occupant;
    cpu->last_seen = time;
}

void mg_kernel_states_show_current(MgKernelStates *states, MgKernelCpu *cpu)
{
    const MgStringId name =
        cpu->current != MG_NONE ? states->tasks->threads.items[cpu->current].name : MG_NONE;
    show_occupant(
        states, cpu,
        name != MG_NONE
            ? mg_builder_intern_kind(states->builder,
                                     mg_span(mg_builder_get_string(states->builder, name)))
            : states->kinds[cpu->current != MG_NONE ? MG_ACTIVITY_RUNNING : MG_ACTIVITY_IDLE],
        states->now);
}

static bool has_exited(const MgKernelStates *states, const MgKernelThread *thread)
{
    return thread->has_exited ||
           (thread->call != MG_NONE &&
            mg_call_ends_thread(mg_builder_get_kind_name(states->builder, thread->call)));
}

static bool is_on(const MgKernelStates *states, const MgKernelThread *thread,
                  const MgKernelCpu *cpu)
{
    return thread->cpu == (uint32_t)(cpu - states->cpus.items);
}

/* A whole recording may miss a few switches too, as its CPUs start one by one. */
static bool is_filtered(const MgKernelStates *states)
{
    return states->n_missing_switches * SWITCHES_PER_MISSING > states->n_switches;
}

static bool is_filtered_out(const MgKernelStates *states, const MgKernelThread *thread)
{
    return is_filtered(states) && !thread->is_followed;
}

/* The CPU's occupant left it at some time since it was last seen there. A call that it was in goes
 * on, as its exit may yet come. In a trace of calls alone, so does the time between two calls. */
static void vacate(MgKernelStates *states, MgKernelCpu *cpu)
{
    const MgThreadId id = cpu->current;
    const MgKernelThread *thread = id != MG_NONE ? mg_kernel_states_get_thread(states, id) : NULL;
    const bool was_here = thread != NULL && is_on(states, thread, cpu);
    const bool is_gone = was_here && has_exited(states, thread);
    if (states->has_lost_events && !is_gone) {
        mg_kernel_states_set_activity(states, was_here ? id : MG_NONE, MG_ACTIVITY_UNKNOWN);
        return;
    }
    states->n_missing_switches += states->n_switches > 0 && cpu->occupant != MG_NONE;
    if (is_gone || (was_here && states->n_switches > 0 && thread->call == MG_NONE))
        mg_kernel_states_forget(states, id);
    if (is_gone || states->n_switches > 0)
        show_occupant(states, cpu, MG_NONE, cpu->last_seen);
}

static void add_wake_up(MgKernelStates *states, MgThreadId id, MgWakeUp wake_up)
{
    MgBuilder *builder = states->builder;
    if (wake_up.sort != MG_WOKEN_BY_THREAD)
        mg_builder_add_text(builder, mg_builder_intern(builder, mg_span(MG_CAUSE_FIELD)),
                            mg_span(mg_wake_sort_names[wake_up.sort]));
    if (wake_up.device != MG_NONE)
        mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(MG_DEVICE_FIELD)),
                             MG_FIELD_TEXT, (MgFieldValue){.text = wake_up.device});
    mg_builder_add_link(builder,
                        &(MgLink){wake_up.time, states->now, wake_up.source,
                                  mg_tasks_get_resource(states->tasks, id), states->wake_up,
                                  states->thread_track, mg_builder_take_fields(builder)});
}

/* A thread that comes to `cpu` cannot still be on another. */
static void leave_other_cpu(MgKernelStates *states, const MgKernelCpu *cpu, MgThreadId id)
{
    const uint32_t number = mg_kernel_states_get_thread(states, id)->cpu;
    MgKernelCpu *other = number != MG_NONE ? &states->cpus.items[number] : NULL;
    if (other == NULL || other == cpu || other->current != id || states->n_switches == 0 ||
        states->has_lost_events)
        return;
    vacate(states, other);
    other->current = MG_NONE;
    other->n_interrupts = 0;
}

void mg_kernel_states_give_cpu(MgKernelStates *states, MgKernelCpu *cpu, MgThreadId id)
{
    if (id != MG_NONE)
        leave_other_cpu(states, cpu, id);
    cpu->current = id;
    cpu->n_interrupts = 0;
    mg_kernel_states_show_current(states, cpu);
    if (id == MG_NONE)
        return;
    mg_kernel_states_set_activity(states, id, MG_ACTIVITY_RUNNING);
    MgKernelThread *thread = mg_kernel_states_get_thread(states, id);
    thread->cpu = (uint32_t)(cpu - states->cpus.items);
    if (thread->wake_up.source != MG_NONE)
        add_wake_up(states, id, thread->wake_up);
    thread->wake_up.source = MG_NONE;
}

void mg_kernel_states_find_on_cpu(MgKernelStates *states, MgKernelCpu *cpu, MgThreadId id)
{
    if (id != cpu->current)
        vacate(states, cpu);
    const MgKernelThread *thread = id != MG_NONE ? mg_kernel_states_get_thread(states, id) : NULL;
    const MgActivity activity = thread != NULL ? thread->activity : MG_ACTIVITY_RUNNING;
    const bool was_off_cpu = activity == MG_ACTIVITY_WAITING || activity == MG_ACTIVITY_BLOCKED;
    states->n_missing_switches += was_off_cpu && states->n_switches > 0 && !states->has_lost_events;
    if (was_off_cpu && is_filtered_out(states, thread))
        mg_kernel_states_forget(states, id);
    if (id != cpu->current || cpu->occupant == MG_NONE || was_off_cpu ||
        activity == MG_ACTIVITY_UNKNOWN || activity == MG_ACTIVITY_NOTHING)
        mg_kernel_states_give_cpu(states, cpu, id);
}

void mg_kernel_states_lose_cpu(MgKernelStates *states, MgKernelCpu *cpu)
{
    mg_kernel_states_set_activity(states, cpu->current, MG_ACTIVITY_UNKNOWN);
    show_occupant(states, cpu, states->kinds[MG_ACTIVITY_UNKNOWN], states->now);
    cpu->current = MG_NONE;
    cpu->n_interrupts = 0;
}

static bool is_lost_from_sight(MgKernelStates *states, MgThreadId id)
{
    const MgKernelThread *thread = mg_kernel_states_get_thread(states, id);
    /* Out of any call, and no longer on the CPU: it may as well have been killed. */
    const bool is_displaced = thread->activity == MG_ACTIVITY_RUNNING && thread->call == MG_NONE &&
                              thread->cpu != MG_NONE &&
                              states->cpus.items[thread->cpu].current != id;
    return is_displaced || has_exited(states, thread) || is_filtered_out(states, thread);
}

void mg_kernel_states_finish(MgKernelStates *states)
{
    for (size_t i = 0; i < states->cpus.length; i++) {
        MgKernelCpu *cpu = &states->cpus.items[i];
        const bool is_unseen = cpu->current != MG_NONE ? is_lost_from_sight(states, cpu->current)
                                                       : is_filtered(states);
        show_occupant(states, cpu, MG_NONE, is_unseen ? cpu->last_seen : states->now);
    }
    for (MgThreadId id = 0; id < states->threads.length; id++) {
        if (is_lost_from_sight(states, id))
            mg_kernel_states_forget(states, id);
        mg_kernel_states_set_activity(states, id, MG_ACTIVITY_NOTHING);
    }
}

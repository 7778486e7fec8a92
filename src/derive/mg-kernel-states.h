/* The states of threads and CPUs, as mg-kernel.c changes them.
 *
 * A recording of one command, or one with a filter, shows other threads only in passing. A state
 * that it turns out not to have followed ends where its thread was last seen. */
#pragma once

#include "derive/mg-activity.h"
#include "derive/mg-task-event.h"
#include "derive/mg-wake-causes.h"

#define MG_MAX_NESTED_INTERRUPTS 8

typedef struct {
    MgResourceId source; /* the waker or its CPU; MG_NONE for no wake-up */
    MgTime time;
    MgWakeSort sort;
    MgStringId device; /* or MG_NONE */
} MgWakeUp;

typedef struct {
    MgActivity activity;
    MgKindId call;    /* the one that it is in, or MG_NONE */
    bool left_call;   /* a tracer of all calls has seen it return, and enter none since */
    bool has_exited;  /* its last switch may be yet to come */
    bool is_followed; /* it has shown that the recording does not filter it out */
    MgTime last_seen;
    MgLaneId states; /* MG_NONE until used */
    MgLaneId events;
    uint32_t cpu;     /* where it last ran, or MG_NONE */
    MgWakeUp wake_up; /* since which it has not been given a CPU */
} MgKernelThread;

typedef struct {
    MgActivity activity;
    MgWakeSort sort;
    MgStringId device; /* or MG_NONE */
} MgInterrupt;

typedef struct {
    MgResourceId resource; /* MG_NONE until used */
    MgThreadId current;    /* MG_NONE if idle or unknown */
    MgKindId occupant;     /* as its track shows it, or MG_NONE */
    MgTime last_seen;
    uint32_t n_interrupts;
    MgInterrupt interrupts[MG_MAX_NESTED_INTERRUPTS];
} MgKernelCpu;

typedef struct {
    MgTasks *tasks;
    MgBuilder *builder;
    MgTime now; /* never steps back */

    bool has_lost_events;
    bool has_timers; /* events that tell of their interrupts */
    uint64_t n_switches;
    uint64_t n_missing_switches; /* a thread or a CPU was found changed without one */
    MgKindId kinds[MG_N_ACTIVITIES];
    MgKindId wake_up;
    MgStringId thread_track;
    MgStringId cpu_track;
    MgStringId stack_field;
    MG_VECTOR(MgKernelThread) threads;
    MG_VECTOR(MgKernelCpu) cpus;
} MgKernelStates;

void mg_kernel_states_init(MgKernelStates *states, MgTasks *tasks);
void mg_kernel_states_clear(MgKernelStates *states);

/* Valid until a thread that is new is asked for. */
static inline MgKernelThread *mg_kernel_states_get_thread(MgKernelStates *states, MgThreadId id)
{
    mg_vector_cover(&states->threads, id,
                    (MgKernelThread){MG_ACTIVITY_NOTHING, MG_NONE, .states = MG_NONE,
                                     .events = MG_NONE, .cpu = MG_NONE, .wake_up.source = MG_NONE});
    return &states->threads.items[id];
}

/* Events of no known CPU count as those of the first. */
MgKernelCpu *mg_kernel_states_get_cpu(MgKernelStates *states, int64_t number);
/* The innermost interrupt, or NULL. */
const MgInterrupt *mg_kernel_cpu_get_interrupt(const MgKernelCpu *cpu);

/* `id` may be MG_NONE. */
void mg_kernel_states_set_activity(MgKernelStates *states, MgThreadId id, MgActivity activity);
/* Ends the thread's call, if any, and begins `call` unless that is MG_NONE. */
void mg_kernel_states_set_call(MgKernelStates *states, MgThreadId id, MgKindId call,
                               MgFieldsId fields);
/* Shows the CPU's thread under its present name. */
void mg_kernel_states_show_current(MgKernelStates *states, MgKernelCpu *cpu);
/* A switch to `id`, which is MG_NONE for the idle task. */
void mg_kernel_states_give_cpu(MgKernelStates *states, MgKernelCpu *cpu, MgThreadId id);
/* An event shows who is on the CPU, even where the switch to that thread was not recorded. */
void mg_kernel_states_find_on_cpu(MgKernelStates *states, MgKernelCpu *cpu, MgThreadId id);
/* Ends the thread's states where it was last seen. */
void mg_kernel_states_forget(MgKernelStates *states, MgThreadId id);
void mg_kernel_states_lose_cpu(MgKernelStates *states, MgKernelCpu *cpu);
void mg_kernel_states_finish(MgKernelStates *states);

#include "derive/mg-waker.h"

MgStringId mg_waker_intern_device(MgBuilder *builder, MgWakeCause cause)
{
    return cause.device != NULL ? mg_builder_intern(builder, mg_span(cause.device)) : MG_NONE;
}

/* The innermost frame that belongs to an interrupt decides. */
static MgWakeCause read_stack(const MgKernelStates *states, const MgTaskEvent *event)
{
    MgWakeCause found = {MG_WOKEN_BY_UNKNOWN};
    MgStackId stack = mg_builder_find_stack(states->builder, event->fields, states->stack_field);
    while (stack != MG_NONE && found.sort <= MG_WOKEN_BY_THREAD) {
        const MgFrame frame = mg_builder_get_frame(states->builder, stack);
        const MgWakeCause cause =
            mg_wake_cause_of_function(mg_builder_get_kind_name(states->builder, frame.function));
        found = cause.sort != MG_WOKEN_BY_UNKNOWN ? cause : found;
        stack = frame.caller;
    }
    return found;
}

static bool is_in_call(MgKernelStates *states, MgThreadId id, bool (*test)(const char *call))
{
    const MgKindId call = mg_kernel_states_get_thread(states, id)->call;
    return call != MG_NONE && test(mg_builder_get_kind_name(states->builder, call));
}

/* For a trace that does not show interrupts. A thread wakes no other from outside the kernel, and
 * ends a sleep only with a signal. */
static bool could_wake(MgKernelStates *states, MgThreadId waker, MgThreadId woken)
{
    if (mg_kernel_states_get_thread(states, waker)->has_exited)
        return true;
    return !mg_kernel_states_get_thread(states, waker)->left_call &&
           (!is_in_call(states, woken, mg_call_is_sleep) ||
            is_in_call(states, waker, mg_call_sends_signals));
}

/* In an interrupt, the thread that happens to be on the CPU has no part in a wake-up. */
MgWakeUp mg_waker_find(MgKernelStates *states, const MgKernelCpu *cpu, const MgTaskEvent *event,
                       MgThreadId woken)
{
    const MgWakeCause by_stack = read_stack(states, event);
    MgWakeUp wake_up = {cpu->resource, states->now, by_stack.sort,
                        mg_waker_intern_device(states->builder, by_stack)};
    const MgInterrupt *interrupt = mg_kernel_cpu_get_interrupt(cpu);
    if (interrupt != NULL && event->context != MG_CONTEXT_THREAD) {
        if (interrupt->sort != MG_WOKEN_BY_INTERRUPT || by_stack.sort <= MG_WOKEN_BY_THREAD) {
            wake_up.sort = interrupt->sort;
            wake_up.device = interrupt->device;
        }
    } else if (by_stack.sort <= MG_WOKEN_BY_THREAD) {
        const bool is_told = states->has_timers || event->context == MG_CONTEXT_THREAD ||
                             by_stack.sort == MG_WOKEN_BY_THREAD;
        if (event->context == MG_CONTEXT_INTERRUPT)
            wake_up.sort = MG_WOKEN_BY_INTERRUPT;
        else if (cpu->current == MG_NONE)
            wake_up.sort = cpu->occupant == states->kinds[MG_ACTIVITY_IDLE] ? MG_WOKEN_BY_INTERRUPT
                                                                            : MG_WOKEN_BY_UNKNOWN;
        else
            wake_up.sort = is_told || could_wake(states, cpu->current, woken)
                               ? MG_WOKEN_BY_THREAD
                               : MG_WOKEN_BY_INTERRUPT;
    }
    if (wake_up.sort == MG_WOKEN_BY_INTERRUPT && is_in_call(states, woken, mg_call_is_sleep))
        wake_up.sort = MG_WOKEN_BY_TIMER;
    if (wake_up.sort == MG_WOKEN_BY_THREAD)
        wake_up.source = mg_tasks_get_resource(states->tasks, cpu->current);
    return wake_up;
}

#include "derive/mg-vocabulary.h"

#include <seccomp.h>
#include <stdlib.h>

static const struct {
    const char *name;
    MgKernelEvent event;
} names[] = {
    {"sched_switch", MG_KERNEL_SWITCH},
    {"sched_waking", MG_KERNEL_WAKE},
    {"sched_wakeup", MG_KERNEL_WAKE},
    {"sched_wakeup_new", MG_KERNEL_WAKE},
    {"sched_process_fork", MG_KERNEL_FORK},
    {"sched_process_exec", MG_KERNEL_EXEC},
    {"sched_process_exit", MG_KERNEL_EXIT},
    {"lttng_statedump_process_state", MG_KERNEL_THREAD_DUMP},
    {"sys_enter", MG_KERNEL_CALL_ENTRY},
    {"sys_exit", MG_KERNEL_CALL_EXIT},
    {"exit_syscall", MG_KERNEL_CALL_EXIT},
    {"irq_handler_entry", MG_KERNEL_INTERRUPT_ENTRY},
    {"irq_handler_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"hrtimer_expire_entry", MG_KERNEL_INTERRUPT_ENTRY},
    {"hrtimer_expire_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"timer_hrtimer_expire_entry", MG_KERNEL_INTERRUPT_ENTRY},
    {"timer_hrtimer_expire_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"local_timer_entry", MG_KERNEL_INTERRUPT_ENTRY},
    {"local_timer_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"x86_irq_vectors_local_timer_entry", MG_KERNEL_INTERRUPT_ENTRY},
    {"x86_irq_vectors_local_timer_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"timer_expire_entry", MG_KERNEL_SOFT_INTERRUPT_ENTRY},
    {"timer_expire_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"softirq_entry", MG_KERNEL_SOFT_INTERRUPT_ENTRY},
    {"softirq_exit", MG_KERNEL_INTERRUPT_EXIT},
    {"irq_softirq_entry", MG_KERNEL_SOFT_INTERRUPT_ENTRY},
    {"irq_softirq_exit", MG_KERNEL_INTERRUPT_EXIT},
};

MgKernelEvent mg_kernel_classify(MgSpan name, MgSpan *call)
{
    if (mg_span_contains(name, ":")) /* perf puts the subsystem first */
        mg_span_cut(&name, ':');
    *call = (MgSpan){name.data, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (mg_span_is(name, names[i].name))
            return names[i].event;
    }

    mg_span_take(&name, "compat_");
    /* LTTng before 2.6 named an entry sys_read, so that of exit_group looks like an exit. */
    const bool is_exit = mg_span_take(&name, "syscall_exit_") ||
                         (!mg_span_is(name, "sys_exit_group") && mg_span_take(&name, "sys_exit_"));
    if (!is_exit && !mg_span_take(&name, "syscall_entry_") && !mg_span_take(&name, "sys_enter_") &&
        !mg_span_take(&name, "sys_"))
        return MG_KERNEL_OTHER;
    if (!mg_span_is(name, "unknown"))
        *call = name;
    return is_exit ? MG_KERNEL_CALL_EXIT : MG_KERNEL_CALL_ENTRY;
}

char *mg_kernel_dup_call_name(int64_t number)
{
    char *known = number >= 0 && number <= INT32_MAX
                      ? seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, (int)number)
                      : NULL;
    char *name =
        known != NULL ? g_strdup(known) : g_strdup_printf("syscall %" G_GINT64_FORMAT, number);
    free(known);
    return name;
}

bool mg_kernel_has_call(MgSpan name)
{
    g_autofree char *text = g_strndup(name.data, name.length);
    return seccomp_syscall_resolve_name(text) != __NR_SCMP_ERROR;
}

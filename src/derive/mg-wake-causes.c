#include "derive/mg-wake-causes.h"

const char *const mg_wake_sort_names[MG_N_WAKE_SORTS] = {"unknown", "thread", "timer", "device",
                                                         "interrupt"};

MgWakeCause mg_wake_cause_of_soft_interrupt(int64_t vector)
{
    /* From linux/interrupt.h. */
    enum {
        TIMER = 1,
        NET_TX,
        NET_RX,
        BLOCK,
        HRTIMER = 8
    };
    if (vector == TIMER || vector == HRTIMER)
        return (MgWakeCause){MG_WOKEN_BY_TIMER};
    if (vector == NET_TX || vector == NET_RX)
        return (MgWakeCause){MG_WOKEN_BY_DEVICE, MG_NETWORK_DEVICE};
    return vector == BLOCK ? (MgWakeCause){MG_WOKEN_BY_DEVICE, "disk"}
                           : (MgWakeCause){MG_WOKEN_BY_INTERRUPT};
}

MgWakeCause mg_wake_cause_of_function(const char *function)
{
    /* Prefixes, since compilers add endings such as ".isra.0". */
    static const struct {
        const char *prefix;
        MgWakeCause cause;
    } functions[] = {
        {"try_to_wake_up", {MG_WOKEN_BY_THREAD}},
        {"wake_up_new_task", {MG_WOKEN_BY_THREAD}},
        {"hrtimer_wakeup", {MG_WOKEN_BY_TIMER}},
        {"hrtimer_interrupt", {MG_WOKEN_BY_TIMER}},
        {"hrtimer_run_", {MG_WOKEN_BY_TIMER}},
        {"call_timer_fn", {MG_WOKEN_BY_TIMER}},
        {"run_timer_softirq", {MG_WOKEN_BY_TIMER}},
        {"process_timeout", {MG_WOKEN_BY_TIMER}},
        {"net_rx_action", {MG_WOKEN_BY_DEVICE, MG_NETWORK_DEVICE}},
        {"net_tx_action", {MG_WOKEN_BY_DEVICE, MG_NETWORK_DEVICE}},
        {"blk_done_softirq", {MG_WOKEN_BY_DEVICE, "disk"}},
        {"blk_complete_reqs", {MG_WOKEN_BY_DEVICE, "disk"}},
        {"handle_irq_event", {MG_WOKEN_BY_DEVICE}},
        {"do_softirq", {MG_WOKEN_BY_INTERRUPT}},
        {"handle_softirqs", {MG_WOKEN_BY_INTERRUPT}},
        {"softirqentry_text_start", {MG_WOKEN_BY_INTERRUPT}},
        {"sched_ttwu_pending", {MG_WOKEN_BY_INTERRUPT}},
        {"irq_work_run", {MG_WOKEN_BY_INTERRUPT}},
        {"common_interrupt", {MG_WOKEN_BY_INTERRUPT}},
        {"do_IRQ", {MG_WOKEN_BY_INTERRUPT}},
        {"sysvec_", {MG_WOKEN_BY_INTERRUPT}},
        {"asm_sysvec_", {MG_WOKEN_BY_INTERRUPT}},
        {"apic_timer_interrupt", {MG_WOKEN_BY_INTERRUPT}},
        {"gic_handle_irq", {MG_WOKEN_BY_INTERRUPT}},
    };
    function += strspn(function, "_");
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (g_str_has_prefix(function, functions[i].prefix))
            return functions[i].cause;
    }
    return (MgWakeCause){MG_WOKEN_BY_UNKNOWN};
}

bool mg_call_is_sleep(const char *call)
{
    return strcmp(call, "nanosleep") == 0 || g_str_has_prefix(call, "clock_nanosleep");
}

bool mg_call_sends_signals(const char *call)
{
    return g_str_has_suffix(call, "kill") || g_str_has_suffix(call, "sigqueueinfo") ||
           strcmp(call, "pidfd_send_signal") == 0 || strcmp(call, "ptrace") == 0 ||
           mg_call_ends_thread(call);
}

bool mg_call_ends_thread(const char *call)
{
    return strcmp(call, "exit") == 0 || strcmp(call, "exit_group") == 0;
}

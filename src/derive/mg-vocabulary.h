/* One vocabulary for the kernel's events, which LTTng, ftrace and perf each name in their own way.
 */
#pragma once

#include "base/mg-span.h"

#include <stdint.h>

typedef enum {
    MG_KERNEL_OTHER,
    MG_KERNEL_SWITCH,
    MG_KERNEL_WAKE,
    MG_KERNEL_FORK,
    MG_KERNEL_EXEC,
    MG_KERNEL_EXIT,
    MG_KERNEL_THREAD_DUMP,
    MG_KERNEL_CALL_ENTRY,
    MG_KERNEL_CALL_EXIT,
    MG_KERNEL_INTERRUPT_ENTRY,
    MG_KERNEL_SOFT_INTERRUPT_ENTRY,
    MG_KERNEL_INTERRUPT_EXIT,
} MgKernelEvent;

/* For a system call's entry or exit, `call` is set to its name, or to nothing if the event gives
 * only its number. */
MgKernelEvent mg_kernel_classify(MgSpan event_name, MgSpan *call);

/* By this machine's numbering; "syscall 999" if there is no such call. */
char *mg_kernel_dup_call_name(int64_t number);
/* Whether any of Linux's architectures has a system call of this name. */
bool mg_kernel_has_call(MgSpan name);

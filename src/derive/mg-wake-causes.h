/* What woke a thread, when no thread did. Such a wake-up is a link from the CPU, whose field
 * "cause" tells the sort and whose field "device" names the device, where the trace does. */
#pragma once

#include "base/mg-span.h"

#define MG_WAKE_UP_KIND "Wake-up"
#define MG_CAUSE_FIELD "cause"
#define MG_DEVICE_FIELD "device"
#define MG_NETWORK_DEVICE "network"

typedef enum {
    MG_WOKEN_BY_UNKNOWN,
    MG_WOKEN_BY_THREAD,
    MG_WOKEN_BY_TIMER,
    MG_WOKEN_BY_DEVICE,
    MG_WOKEN_BY_INTERRUPT, /* of which nothing more is known */
    MG_N_WAKE_SORTS,
} MgWakeSort;

typedef struct {
    MgWakeSort sort;
    const char *device; /* or NULL */
} MgWakeCause;

/* The values of the field "cause". Scripts read them, so they are not translated. */
extern const char *const mg_wake_sort_names[MG_N_WAKE_SORTS];

/* `vector` is the kernel's number for a soft interrupt. */
MgWakeCause mg_wake_cause_of_soft_interrupt(int64_t vector);
/* What a kernel function in a wake-up's stack tells. MG_WOKEN_BY_THREAD only shows that the stack
 * is the kernel's: it holds unless another frame says otherwise. */
MgWakeCause mg_wake_cause_of_function(const char *function);

/* Whether a system call of this name ends only with its time, or with a signal. */
bool mg_call_is_sleep(const char *call);
bool mg_call_sends_signals(const char *call);
bool mg_call_ends_thread(const char *call);

/* The states that are derived from a kernel's events, and how a finished trace is asked for them.
 */
#pragma once

#include "trace/mg-trace.h"

#define MG_KERNEL_TRACK "Kernel"
#define MG_KIND_RUNNING "Running"
#define MG_KIND_BLOCKED "Blocked"
#define MG_KIND_RUNNABLE "Waiting for a CPU"

typedef enum {
    MG_ACTIVITY_RUNNING,
    MG_ACTIVITY_WAITING,
    MG_ACTIVITY_BLOCKED,
    MG_ACTIVITY_INTERRUPT,
    MG_ACTIVITY_SOFT_INTERRUPT,
    MG_ACTIVITY_UNKNOWN,
    MG_ACTIVITY_IDLE,
    MG_N_ACTIVITIES,
    MG_ACTIVITY_NOTHING = MG_N_ACTIVITIES, /* not yet seen, or gone */
} MgActivity;

typedef struct {
    const char *name; /* data that scripts read, so not translated */
    MgColour colour;
} MgActivityLook;

extern const MgActivityLook mg_activities[MG_N_ACTIVITIES];
/* The kinds in which a thread or a CPU does nothing. The list ends in NULL. */
extern const char *const mg_kernel_idle_kinds[];

/* Whether `trace` has these states. */
bool mg_kernel_was_traced(const MgTrace *trace);

/* Whether it also has the events that tell when threads had a CPU. */
bool mg_kernel_saw_switches(const MgTrace *trace);
/* Whether a thread in a state of this name is not itself running. */
bool mg_kernel_is_off_cpu(const char *kind);

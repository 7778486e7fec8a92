/* The sources of dependencies in traces of strace and of the kernel. */
#pragma once

#include "causes/linux/mg-call-releases.h"

/* strace: forks, exits and signals, and all of the three below. */
void mg_weave_processes(const MgCallFacts *facts, const MgProcesses *processes,
                        const char *const *wait_kinds, MgWeaver *weaver);
/* Pipes, sockets and counters. */
void mg_release_by_channels(MgCallReleases *releases);
void mg_release_by_futexes(MgCallReleases *releases);

/* A call that reaped a child. */
typedef struct {
    MgCallId call;
    MgProcessId child;
} MgReaping;

/* Starts each thread. `reapings` are in the order of their calls. */
void mg_release_births(MgCallReleases *releases, const MgReaping *reapings, size_t n_reapings);

/* The kernel's wake-ups. */
void mg_weave_wake_ups(const MgCallFacts *facts, MgWeaver *weaver);

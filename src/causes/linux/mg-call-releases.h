/* Gathers what released each of strace's calls. Only such a call becomes a stop: any other, a sleep
 * too, is work. */
#pragma once

#include "causes/mg-weaver.h"
#include "derive/channels/mg-processes.h"

/* A moment in a thread's life. */
typedef struct {
    MgCallerId caller;
    MgTime time;
} MgThreadMoment;

typedef struct {
    MgCallerId caller;
    MgCallId call;     /* MG_NONE for the thread's birth */
    MgThreadMoment by; /* its caller is MG_NONE for something outside the trace */
    MgWaitPattern pattern;
} MgCallRelease;

typedef struct {
    const MgCallFacts *facts;
    const MgProcesses *processes;
    MG_VECTOR(MgCallRelease) list;
} MgCallReleases;

/* If the release came sooner than the call, it is also that of the poll or the pause in which the
 * thread then sat. */
void mg_call_releases_add(MgCallReleases *releases, MgCallRelease release);
/* The start of the thread's last poll or pause before `call`, if that came shortly before; else the
 * start of `call`. */
MgTime mg_call_releases_find_waiting(const MgCallReleases *releases, MgCallerId caller,
                                     MgCallId call);
/* Whether a signal, or the thread's death, ended the call. */
bool mg_call_was_interrupted(const MgCallFacts *facts, MgCallId call);
/* The moment at which a process's parent can reap it. */
MgThreadMoment mg_call_releases_get_death(const MgCallReleases *releases, MgProcessId process);

/* Feeds the weaver, and frees the list. */
void mg_call_releases_finish(MgCallReleases *releases, MgWeaver *weaver);

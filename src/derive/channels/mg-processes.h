/* The tree of processes in a trace of system calls: who started whom, when, and to run what. */
#pragma once

#include "derive/channels/mg-call-facts.h"

typedef uint32_t MgProcessId;

typedef struct {
    MgResourceId resource;
    MgProcessId parent; /* or MG_NONE */
    uint32_t depth;
    int64_t pid;  /* or -1 */
    MgTime start; /* of the call that made it, or else of its first record */
    MgTime end;
    MgTime computing;    /* between calls, of all its threads */
    char *command;       /* its last execve's; else its parent's; else its name */
    const char *outcome; /* "exited with 0", or NULL */
    MgCallerId first_thread;
    MgCallerId last_thread; /* the one that ended it */
} MgProcess;

typedef struct {
    MgProcessId process; /* MG_NONE for what makes no calls */
    MgCallerId creator;  /* or MG_NONE */
    MgCallId creation;
    MgTime start; /* of its own work */
    MgTime end;
} MgThreadLife;

typedef struct {
    MgTrace *trace;
    MG_VECTOR(MgProcess) list; /* each is followed by its descendants; siblings by their starts */
    MgProcessId *by_resource;  /* of a process or a thread; else MG_NONE */
    MgThreadLife *threads;     /* by caller */
} MgProcesses;

MgProcesses *mg_processes_new(const MgCallFacts *facts);
void mg_processes_free(MgProcesses *processes);

/* NULL if `processes` is, or if the resource is none of theirs. */
const char *mg_processes_get_command(const MgProcesses *processes, MgResourceId resource);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgProcesses, mg_processes_free)

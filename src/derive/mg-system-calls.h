/* Each thread's system calls, and the times at which it did not run, in one form: from a kernel
 * trace, from strace, or from a trace of library calls. */
#pragma once

#include "derive/mg-call-classes.h"
#include "trace/mg-trace.h"

#define MG_STRACE_TRACK "System calls"

typedef uint32_t MgCallerId;
typedef uint32_t MgCallId;

typedef enum {
    MG_CALLS_NONE,
    MG_CALLS_OF_LIBRARIES,
    MG_CALLS_FROM_STRACE,
    MG_CALLS_FROM_KERNEL,
} MgCallSource;

typedef struct {
    MgTime start;
    MgTime end;
    MgStringId name;
    MgFieldsId fields;
    MgFieldsId exit_fields;
} MgSystemCall;

typedef enum {
    MG_STALL_BLOCKED,
    MG_STALL_RUNNABLE,
    MG_STALL_INTERRUPTED,
} MgStallSort;

typedef struct {
    MgTime start;
    MgTime end;
    MgStallSort sort;
    MgCallerId waker; /* of a blocked thread, if a thread woke it; else MG_NONE */
    MgRow wake_up;    /* the link that ends a blocked stall, or begins a first one; or MG_NONE */
} MgStall;

/* A thread, or whatever else has records. Its calls and its stalls are each in order and apart. */
typedef struct {
    MgResourceId resource;
    MgResourceId process;
    MgResourceId host;  /* or the root */
    MgStringId program; /* its process's name, without the id */
    MgStringId label;   /* where its resource's name says too little; else MG_NONE */
    int64_t tid;        /* or -1 */
    MgTime offset;      /* what was added to the trace's times */
    bool knows_stalls;
    const MgLane *events; /* the kernel's, or NULL */
    MgCallId first_call;
    MgCallId end_call;
    size_t first_stall;
    size_t end_stall;
} MgCaller;

typedef struct {
    MgTrace *trace;
    MgCallSource source;
    MgStrings names;      /* of calls and of programs */
    MgCallClass *classes; /* by name */
    MG_VECTOR(MgCaller) callers;
    MG_VECTOR(MgSystemCall) list;
    MG_VECTOR(MgStall) stalls;
    MgCallerId *by_resource; /* MG_NONE for one without records */
} MgSystemCalls;

/* Quick, as it looks only at names. */
MgCallSource mg_trace_find_call_source(const MgTrace *trace);

MgSystemCalls *mg_system_calls_new(MgTrace *trace);
void mg_system_calls_free(MgSystemCalls *calls);
/* Moves the times of one host's threads. */
void mg_system_calls_shift(MgSystemCalls *calls, MgResourceId host, MgTime offset);

/* The caller's first call, or stall, that ends after `time`; or the end of them. */
MgCallId mg_caller_find_call(const MgSystemCalls *calls, const MgCaller *caller, MgTime time);
size_t mg_caller_find_stall(const MgSystemCalls *calls, const MgCaller *caller, MgTime time);

static inline const char *mg_system_calls_get_name(const MgSystemCalls *calls, MgStringId name)
{
    return mg_strings_get(&calls->names, name);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSystemCalls, mg_system_calls_free)

/* The threads of one host, as resources: host > process > thread. A trace tells of a thread's name
 * and process piecemeal, so they are applied at the end. Inputs from one host share their tasks. */
#pragma once

#include "trace/mg-builder.h"

#define MG_NO_TID (-1)

typedef uint32_t MgThreadId;

typedef struct {
    int64_t tid;
    int64_t pid;        /* or MG_NO_TID */
    MgStringId name;    /* or MG_NONE */
    MgThreadId creator; /* or MG_NONE; it gives the name, if the thread has none */
    bool is_in_creators_process;
    MgResourceId resource; /* MG_NONE until it has a record */
} MgThread;

/* A process that a trace tells of apart from its threads. */
typedef struct {
    int64_t pid;
    MgStringId name;       /* or MG_NONE, for its first thread's */
    MgResourceId resource; /* MG_NONE until it is needed */
} MgTaskGroup;

typedef struct {
    MgBuilder *builder;
    MgResourceId host;
    MG_VECTOR(MgThread) threads;
    MgIntMap thread_by_tid;
    MG_VECTOR(MgTaskGroup) processes;
    MgIntMap process_by_pid;
} MgTasks;

/* An empty `host_name` puts the processes directly under the root. */
MgTasks *mg_tasks_new(MgBuilder *builder, MgSpan host_name);
void mg_tasks_free(MgTasks *tasks);
/* Names the threads and moves them under their processes. */
void mg_tasks_finish(MgTasks *tasks);

MgThreadId mg_tasks_find(MgTasks *tasks, int64_t tid);
/* A new thread, which takes `tid` over from any that had it. */
MgThreadId mg_tasks_add(MgTasks *tasks, int64_t tid);
void mg_tasks_set_tid(MgTasks *tasks, MgThreadId thread, int64_t tid);

MgResourceId mg_tasks_get_resource(MgTasks *tasks, MgThreadId thread);
/* Valid until a process that is new is asked for. */
MgTaskGroup *mg_tasks_get_process(MgTasks *tasks, int64_t pid);
MgResourceId mg_tasks_get_process_resource(MgTasks *tasks, int64_t pid);
MgResourceId mg_tasks_get_cpu(MgTasks *tasks, int64_t cpu);

/* "apache2 (200)", or "thread 200" for an empty name. */
char *mg_task_dup_label(const char *sort, const char *name, const char *id);

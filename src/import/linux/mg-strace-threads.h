/* Which thread a line of strace's output is about, and the call that each thread has under way. */
#pragma once

#include "derive/mg-tasks.h"
#include "import/linux/mg-strace-line.h"

typedef struct {
    bool is_alive;
    bool has_exited;
    MgTime last_end; /* of its last call, or its exit */
    MgThreadId heir; /* the thread whose execve takes this one's id over, or MG_NONE */

    MgKindId call; /* one that has not been added to the trace, or MG_NONE */
    bool awaits_resumption;
    bool is_handed_over; /* an execve that ends under another id */
    MgTime start;
    GString *arguments;
    GString *result;
    GString *data;
    MgStackId stack;
    uint64_t address; /* or 0 */
} MgStraceThread;

typedef struct {
    MgTasks *tasks;
    const char *path;
    MG_VECTOR(MgStraceThread) list;
    MgThreadId unnamed; /* the thread of lines without an id, until it shows its id; or MG_NONE */
    MgThreadId latest;  /* or MG_NONE */
    MG_VECTOR(MgThreadId) born; /* in order; some have died since */
} MgStraceThreads;

void mg_strace_threads_clear(MgStraceThreads *threads);
/* Valid until a thread that is new is asked for. */
MgStraceThread *mg_strace_threads_get(MgStraceThreads *threads, MgThreadId id);
void mg_strace_threads_set_alive(MgStraceThreads *threads, MgThreadId id, bool is_alive);
/* A new thread if the one with that id had exited by `time`. */
MgThreadId mg_strace_threads_find(MgStraceThreads *threads, int64_t tid, MgTime time);
/* Sets `latest` to the line's thread. */
void mg_strace_threads_follow(MgStraceThreads *threads, const MgStraceLine *line);
/* A new program names its thread, and a clone tells whose process its child is in. `caller` made
 * the call, and `id` returned from it. */
void mg_strace_threads_learn(MgStraceThreads *threads, MgThreadId caller, MgThreadId id);

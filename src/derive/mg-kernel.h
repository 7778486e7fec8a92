/* Works out what each thread and CPU was doing from a kernel's events, given in order of time.
 *
 * A thread's track has Running, Waiting for a CPU, Blocked and interrupts in a row. A system call
 * spans from its entry to its exit and holds those of them that befall it. A wake-up is a link from
 * the waker to the moment that the woken thread gets a CPU. */
#pragma once

#include "derive/mg-activity.h"
#include "derive/mg-task-event.h"

typedef struct MgKernel MgKernel;

MgKernel *mg_kernel_new(MgTasks *tasks);
void mg_kernel_free(MgKernel *kernel);

/* Also adds the event itself, to the thread that it happened in. */
void mg_kernel_add_event(MgKernel *kernel, const MgTaskEvent *event);
/* Marks the loss, and forgets what the CPU was doing. */
void mg_kernel_add_gap(MgKernel *kernel, int64_t cpu, MgGap gap);
/* Ends all states at the last event, or where their thread was last seen if the recording did not
 * follow it further. */
void mg_kernel_finish(MgKernel *kernel);

/* The thread that `event` names, told of its process and command; MG_NONE for none or the idle
 * task. */
MgThreadId mg_tasks_note_event(MgTasks *tasks, const MgTaskEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgKernel, mg_kernel_free)

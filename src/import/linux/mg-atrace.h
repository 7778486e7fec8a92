/* The markers that Android's atrace, and programs that copy it, write to ftrace:
 *
 *     B|pid|name   E|pid   C|pid|name|value   S|pid|name|cookie   F|pid|name|cookie
 *     G|pid|track|name|cookie   H|pid|track|cookie
 *
 * They become the slices and variables that the same marks make in Trace Event JSON. */
#pragma once

#include "derive/mg-task-event.h"

typedef struct MgAtrace MgAtrace;

MgAtrace *mg_atrace_new(MgTasks *tasks);
void mg_atrace_free(MgAtrace *atrace);

/* Returns the repair that it needed, or NULL. Text of any other shape is left alone. */
const MgRepairSort *mg_atrace_add(MgAtrace *atrace, const MgTaskEvent *event, MgSpan text);
/* Ends the slices that the event's thread left open when it exited. */
void mg_atrace_end_thread(MgAtrace *atrace, const MgTaskEvent *event);
/* Ends the asynchronous slices that are still open. */
void mg_atrace_finish(MgAtrace *atrace, MgTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgAtrace, mg_atrace_free)

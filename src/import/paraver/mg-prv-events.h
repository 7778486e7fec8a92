/* An event is a type and a value, to which Paraver gives no meaning. Extrae's types for MPI calls,
 * functions, callers, samples and hardware counters get theirs here; others are point events. */
#pragma once

#include "import/paraver/mg-prv-threads.h"

typedef struct MgPrvEvents MgPrvEvents;

MgPrvEvents *mg_prv_events_new(MgBuilder *builder, const MgPrvLabels *labels);
void mg_prv_events_free(MgPrvEvents *events);

/* `pairs` is ":type:value" once or more. If it is not, nothing is added and the result is false. */
bool mg_prv_events_add(MgPrvEvents *events, MgPrvThread *thread, MgTime time, MgSpan pairs);
/* Adds a mark that describes no call as the point event that it was. */
void mg_prv_events_add_mark(MgPrvEvents *events, const MgPrvThread *thread, const MgPrvMark *mark);
/* Ends the thread's functions, and adds the sums of its counters as one event. */
void mg_prv_events_end_thread(MgPrvEvents *events, const MgPrvThread *thread);

/* Adds the field that such a mark is to its call. */
void mg_prv_events_add_field(MgPrvEvents *events, const MgPrvMark *mark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPrvEvents, mg_prv_events_free)

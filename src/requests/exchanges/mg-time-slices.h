/* A runtime such as Go's stops a task that has computed for long with a signal, and later resumes
 * it on any thread. So a thread's time slice is not for the request that the thread last read.
 * Private to the folder. */
#pragma once

#include "requests/exchanges/mg-stints.h"

/* By resource: when some thread of that process was in a time slice. The stints are in order and
 * apart, and have no owner. A process that does not slice its time has none. */
MgStints *mg_time_slices_new(const MgSystemCalls *calls);
void mg_time_slices_free(MgStints *processes, const MgSystemCalls *calls);

/* Rebuilds the requests of a trace, by running the stages of mg-stages.h. */
#pragma once

#include "base/mg-progress.h"
#include "requests/mg-request-data.h"

/* Keeps the requests that start between `from` and `to`; a `to` of 0 is the end of the trace. */
MgRequests *mg_requests_new(MgTrace *trace, const MgRules *rules, MgTime from, MgTime to,
                            MgProgress *progress, GError **error);
MgRequests *mg_requests_ref(MgRequests *requests);
void mg_requests_unref(MgRequests *requests);

/* A trace of several hosts may yield no request; this then fails with the reason. */
bool mg_requests_check_any(const MgRequests *requests, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgRequests, mg_requests_unref)

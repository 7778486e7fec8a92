/* Runs the policy on a live LTTng session, and switches its detail events. */
#pragma once

#include "phases/mg-policy.h"
#include "record/mg-recording.h"

typedef struct {
    /* With a command, a session is made for it. Without, only the session's name counts. */
    MgRecordOptions record;
    uint32_t live_port;                        /* or 0 for the usual one of the session's relay */
    void (*say)(const char *note, void *data); /* or NULL */
    void *data;
} MgLiveOptions;

typedef struct {
    MgDecisions decisions;
    MgTime origin;
    MgTime live_timer;
    /* For each window: from its end until it had been acted on. */
    MG_VECTOR(MgTime) reactions;
    size_t n_switches;
    uint64_t n_lost;
    size_t n_breaks; /* after which the stream was joined again */
} MgLiveResult;

/* Returns when the session or the command ends, or `stop` is cancelled. */
bool mg_live_adapt(MgPolicy *policy, const MgLiveOptions *options, MgLiveResult *result,
                   MgProgress *stop, GError **error);
void mg_live_result_clear(MgLiveResult *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgLiveResult, mg_live_result_clear)

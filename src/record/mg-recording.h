/* Runs a command under a tracer. The trace appears whole or not at all, and whatever was set up for
 * it is gone once the recording is freed. */
#pragma once

#include "base/mg-progress.h"
#include "record/mg-presets.h"
#include "trace/mg-trace.h"

/* It borrows what it points at. All but the command, or else the process, may be NULL or 0. */
typedef struct {
    const char *const *command;
    const char *output; /* must not exist; by default named after the command and the time */
    MgTracer tracer;
    const char *preset;
    const char *session;
    const char *folder;        /* in which the command runs */
    bool keeps_output_clean;   /* the command's standard output goes to standard error */
    MgTime live_timer;         /* makes the session a live one */
    const char *const *events; /* of user space, in place of all of them */
    GPid process;              /* that is running already, and is left running */
    MgTime duration;           /* after which the recording stops */
} MgRecordOptions;

typedef struct {
    const MgPreset *preset;
    char *output;
    char *session; /* or NULL */
    int status;    /* the command's, once it has ended */
} MgRecordingFacts;

typedef struct MgRecording MgRecording;

/* Chooses the tracer and readies it. */
MgRecording *mg_recording_new(const MgRecordOptions *options, GError **error);
void mg_recording_free(MgRecording *recording);
const MgRecordingFacts *mg_recording_get_facts(const MgRecording *recording);

bool mg_recording_launch(MgRecording *recording, GError **error);
bool mg_recording_is_running(MgRecording *recording);
/* Waits for the command, or ends it once `stop` is cancelled, and puts the trace in its place. */
bool mg_recording_finish(MgRecording *recording, const MgProgress *stop, GError **error);
/* If it holds nothing, the error says what the preset needs of a program. */
MgTrace *mg_recording_load(const MgRecording *recording, MgProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgRecording, mg_recording_free)

/* Runs the child that decodes CTF, and turns its hanging or dying into a message. */
#include "import/ctf/mg-ctf-receiver.h"

#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "import/bytes/mg-source.h"
#include "import/ctf/mg-ctf-pipe.h"
#include "import/mg-scratch.h"

#include <glib/gstdio.h>

#define POLL_MS 50
/* The child is taken to hang after PATIENCE_MS of silence. While it indexes the streams, it gets
 * one more millisecond for every INDEXED_BYTES_PER_MS of them. */
#define PATIENCE_MS 4000
#define INDEXED_BYTES_PER_MS 20000
/* For the progress bar only. */
#define USUAL_EVENT_BYTES 54

typedef enum {
    LISTENING,
    DONE,
    HUNG,
    BROKEN,
    STARVED, /* of memory */
    SHRUNK,
    STOPPED, /* cancelled, or past a limit */
} Outcome;

typedef struct {
    const MgImportJob *job;
    MgCtfReceiver *receiver;
    MgCtfPipe *pipe;
    uint64_t stream_bytes;
    uint64_t patience_ms;
} Listener;

static uint64_t measure_streams(GStrv folders)
{
    uint64_t total = 0;
    for (char **folder = folders; *folder != NULL; folder++) {
        g_autoptr(GDir) listing = g_dir_open(*folder, 0, NULL);
        for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
            g_autofree char *path = g_build_filename(*folder, name, NULL);
            GStatBuf status;
            total += g_stat(path, &status) == 0 && S_ISREG(status.st_mode)
                         ? (uint64_t)status.st_size
                         : 0;
        }
    }
    return total;
}

static bool start_child(const MgImportJob *job, const char *scratch, MgCtfPipe *pipe,
                        GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, MG_CTF_CHILD_OPTION, scratch, NULL);
    for (char **folder = job->folders; *folder != NULL; folder++) {
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        g_strv_builder_add(words, absolute);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    return mg_ctf_pipe_open(pipe, (const char *const *)arguments, error);
}

static Outcome wait_for_bytes(const Listener *listener)
{
    for (uint64_t waited = 0; waited < listener->patience_ms; waited += POLL_MS) {
        if (mg_progress_is_cancelled(listener->job->progress) ||
            !mg_builder_check(listener->job->builder, NULL))
            return STOPPED;
        if (mg_ctf_pipe_wait(listener->pipe, POLL_MS))
            return LISTENING;
    }
    return HUNG;
}

static Outcome take_messages(Listener *listener)
{
    for (const MgCtfHeader *header; (header = mg_ctf_pipe_take(listener->pipe)) != NULL;) {
        if (header->sort == MG_CTF_DONE)
            return DONE;
        if (header->sort == MG_CTF_STAGE)
            listener->patience_ms =
                PATIENCE_MS + (header->subject ? listener->stream_bytes / INDEXED_BYTES_PER_MS : 0);
        else if (!mg_ctf_receive(listener->receiver, header))
            return BROKEN;
    }
    if (listener->pipe->is_broken)
        return BROKEN;
    if (mg_memory_is_nearly_full())
        return STARVED;

    /* No event is shorter than a bit: more than that, and the decoder is going round in circles. */
    const uint64_t n_events = mg_ctf_receiver_count_events(listener->receiver);
    mg_progress_set(listener->job->progress,
                    (double)n_events * USUAL_EVENT_BYTES / (double)(listener->stream_bytes + 1));
    return n_events / 8 > listener->stream_bytes ? HUNG : LISTENING;
}

static bool explain(const MgImportJob *job, Outcome outcome, GError **error)
{
    if (outcome == STOPPED)
        return mg_progress_check(job->progress, error) && mg_builder_check(job->builder, error);
    if (outcome == STARVED)
        return mg_source_fail_for_memory(job->name, error);
    if (outcome == SHRUNK)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s: a stream was cut short while it was read. Open the trace again, once "
                         "nothing changes it any more."),
                       job->name);
    return mg_fail(error, MG_ERROR_INPUT,
                   outcome == HUNG
                       ? _("%s: libbabeltrace2 hangs on this trace, whose metadata is probably "
                           "damaged. Copy it again, once its session has stopped.")
                       : _("%s: libbabeltrace2 crashed on this trace, whose metadata is damaged or "
                           "beyond it. Try a newer babeltrace2."),
                   job->name);
}

static bool read_ctf(const MgImportJob *job, MgInput *unused, GError **error)
{
    g_autoptr(MgScratch) scratch = mg_scratch_new(error);
    g_auto(MgCtfPipe) pipe = {0};
    const uint64_t stream_bytes = measure_streams(job->folders);
    if (scratch == NULL || !start_child(job, scratch->path, &pipe, error))
        return false;
    g_autofree char *root = g_canonicalize_filename(job->path, NULL);
    g_autoptr(MgCtfReceiver) receiver = mg_ctf_receiver_new(job, root);
    Listener listener = {job, receiver, &pipe, stream_bytes, PATIENCE_MS};
    Outcome outcome = LISTENING;
    while (outcome == LISTENING) {
        outcome = wait_for_bytes(&listener);
        outcome = outcome == LISTENING ? take_messages(&listener) : outcome;
    }
    g_autoptr(GSubprocess) child = g_object_ref(pipe.child);
    mg_ctf_pipe_clear(&pipe);
    if (outcome != STOPPED && measure_streams(job->folders) < stream_bytes)
        outcome = SHRUNK;
    else if (outcome == BROKEN && g_subprocess_get_if_exited(child) &&
             g_subprocess_get_exit_status(child) == MG_CTF_NO_MEMORY)
        outcome = STARVED;
    return outcome == DONE ? mg_ctf_receiver_finish(receiver, error) : explain(job, outcome, error);
}

/* A trace's metadata, as text or in packets, or one of its streams, in either byte order. */
static bool recognise_ctf(MgHead head)
{
    static const char *const starts[] = {"/* CTF ",          "\x1E{",
                                         "\x57\x1D\xD1\x75", "\x75\xD1\x1D\x57",
                                         "\xC1\x1F\xFC\xC1", "\xC1\xFC\x1F\xC1"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (mg_span_starts_with(head.bytes, starts[i]) || mg_span_starts_with(head.text, starts[i]))
            return true;
    }
    return false;
}

const MgReader mg_ctf_reader = {"ctf",
                                recognise_ctf,
                                read_ctf,
                                .opens_own_files = true,
                                .shares_tasks = true,
                                .allows_disorder = true};

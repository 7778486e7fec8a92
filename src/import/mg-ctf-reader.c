/* Runs the child that decodes CTF, and turns its hanging or dying into a message. */
#include "import/mg-ctf-receiver.h"

#include "base/mg-i18n.h"
#include "import/mg-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <unistd.h>

#define BLOCK_BYTES ((size_t)1 << 20)
#define POLL_MS 50
/* The child is taken to hang after this long in silence. While it indexes the streams, it gets one
 * more millisecond for each so many of their bytes. */
#define PATIENCE_MS 4000
#define INDEXED_BYTES_PER_MS 20000
/* For the progress bar only. */
#define USUAL_EVENT_BYTES 54

typedef enum {
    LISTENING,
    DONE,
    HUNG,
    BROKEN,
    STOPPED, /* cancelled, or past a limit */
} Outcome;

typedef struct {
    const MgImportJob *job;
    MgCtfReceiver *receiver;
    int fd;
    uint64_t stream_bytes;
    uint64_t patience_ms;
    MG_VECTOR(char) buffer;
} Listener;

static uint64_t measure_streams(GStrv folders)
{
    uint64_t total = 0;
    for (char **folder = folders; *folder != NULL; folder++) {
        g_autoptr(GDir) listing = g_dir_open(*folder, 0, NULL);
        for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
            g_autofree char *path = g_build_filename(*folder, name, NULL);
            GStatBuf status;
            total += g_stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
        }
    }
    return total;
}

static GSubprocess *spawn_child(const MgImportJob *job, const char *scratch, int wire,
                                GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "/proc/self/exe", MG_CTF_CHILD_OPTION, scratch, NULL);
    for (char **folder = job->folders; *folder != NULL; folder++) {
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        g_strv_builder_add(words, absolute);
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, wire, MG_CTF_WIRE_FD);
    g_subprocess_launcher_setenv(launcher, "LIBBABELTRACE2_DISABLE_PYTHON_PLUGINS", "1", TRUE);
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, error);
}

static Outcome wait_for_bytes(Listener *listener)
{
    mg_vector_reserve(&listener->buffer, listener->buffer.length + BLOCK_BYTES);
    for (uint64_t waited = 0; waited < listener->patience_ms; waited += POLL_MS) {
        if (mg_progress_is_cancelled(listener->job->progress) ||
            !mg_builder_check(listener->job->builder, NULL))
            return STOPPED;
        if (poll(&(struct pollfd){listener->fd, POLLIN, 0}, 1, POLL_MS) <= 0)
            continue;
        const ssize_t size =
            read(listener->fd, listener->buffer.items + listener->buffer.length, BLOCK_BYTES);
        listener->buffer.length += (size_t)MAX(size, 0);
        return size > 0 || (size < 0 && errno == EINTR) ? LISTENING : BROKEN;
    }
    return HUNG;
}

static Outcome take_messages(Listener *listener)
{
    size_t at = 0;
    while (listener->buffer.length - at >= sizeof(MgCtfHeader)) {
        const MgCtfHeader *header = (const MgCtfHeader *)(void *)(listener->buffer.items + at);
        if (header->size < sizeof *header || header->size > MG_CTF_MAX_MESSAGE ||
            header->size % 8 != 0)
            return BROKEN;
        if (header->size > listener->buffer.length - at)
            break;
        if (header->sort == MG_CTF_DONE)
            return DONE;
        if (header->sort == MG_CTF_STAGE)
            listener->patience_ms =
                PATIENCE_MS + (header->subject ? listener->stream_bytes / INDEXED_BYTES_PER_MS : 0);
        else if (!mg_ctf_receive(listener->receiver, header))
            return BROKEN;
        at += header->size;
    }
    listener->buffer.length -= at;
    memmove(listener->buffer.items, listener->buffer.items + at, listener->buffer.length);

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
    int ends[2];
    if (scratch == NULL || !g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    fcntl(ends[0], F_SETPIPE_SZ, (int)BLOCK_BYTES);
    g_autoptr(GSubprocess) child = spawn_child(job, scratch->path, ends[1], error);
    g_autofree char *root = g_canonicalize_filename(job->path, NULL);
    g_autoptr(MgCtfReceiver) receiver = mg_ctf_receiver_new(job, root);
    Listener listener = {job, receiver, ends[0], measure_streams(job->folders), PATIENCE_MS};
    Outcome outcome = LISTENING;
    while (child != NULL && outcome == LISTENING) {
        outcome = wait_for_bytes(&listener);
        outcome = outcome == LISTENING ? take_messages(&listener) : outcome;
    }
    g_free(listener.buffer.items);
    close(ends[0]);
    if (child == NULL)
        return false;
    g_subprocess_force_exit(child);
    g_subprocess_wait(child, NULL, NULL);
    return outcome == DONE ? mg_ctf_receiver_finish(receiver, error) : explain(job, outcome, error);
}

/* Its metadata, as text or in packets, or one of its streams; in either byte order. */
static bool recognise_ctf(MgSpan head)
{
    static const char *const starts[] = {"/* CTF ",          "\x1E{",
                                         "\x57\x1D\xD1\x75", "\x75\xD1\x1D\x57",
                                         "\xC1\x1F\xFC\xC1", "\xC1\xFC\x1F\xC1"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (mg_span_starts_with(head, starts[i]))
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

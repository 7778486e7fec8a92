#include "import/ctf/mg-ctf-pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <unistd.h>

#define BLOCK_BYTES ((size_t)1 << 20)

bool mg_ctf_pipe_open(MgCtfPipe *pipe, const char *const *arguments, GError **error)
{
    g_return_val_if_fail(pipe != NULL && arguments != NULL, false);
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    fcntl(ends[0], F_SETPIPE_SZ, (int)BLOCK_BYTES);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "/proc/self/exe");
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, ends[1], MG_CTF_WIRE_FD);
    g_subprocess_launcher_setenv(launcher, "LIBBABELTRACE2_DISABLE_PYTHON_PLUGINS", "1", TRUE);
    *pipe = (MgCtfPipe){g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, error),
                        ends[0]};
    if (pipe->child == NULL)
        close(ends[0]);
    return pipe->child != NULL;
}

void mg_ctf_pipe_clear(MgCtfPipe *pipe)
{
    if (pipe->child == NULL)
        return;
    close(pipe->fd);
    g_subprocess_force_exit(pipe->child);
    g_subprocess_wait(pipe->child, NULL, NULL);
    g_object_unref(pipe->child);
    g_free(pipe->buffer.items);
    *pipe = (MgCtfPipe){0};
}

bool mg_ctf_pipe_wait(MgCtfPipe *pipe, int milliseconds)
{
    mg_vector_reserve(&pipe->buffer, pipe->buffer.length - pipe->taken + BLOCK_BYTES);
    pipe->buffer.length -= pipe->taken;
    memmove(pipe->buffer.items, pipe->buffer.items + pipe->taken, pipe->buffer.length);
    pipe->taken = 0;
    if (poll(&(struct pollfd){pipe->fd, POLLIN, 0}, 1, milliseconds) <= 0)
        return false;
    const ssize_t size = read(pipe->fd, pipe->buffer.items + pipe->buffer.length, BLOCK_BYTES);
    pipe->buffer.length += (size_t)MAX(size, 0);
    pipe->is_broken |= size == 0 || (size < 0 && errno != EINTR);
    return true;
}

const MgCtfHeader *mg_ctf_pipe_take(MgCtfPipe *pipe)
{
    const size_t left = pipe->buffer.length - pipe->taken;
    if (left < sizeof(MgCtfHeader))
        return NULL;
    const MgCtfHeader *header = (const MgCtfHeader *)(void *)(pipe->buffer.items + pipe->taken);
    pipe->is_broken |=
        header->size < sizeof *header || header->size > MG_CTF_MAX_MESSAGE || header->size % 8 != 0;
    if (pipe->is_broken || header->size > left)
        return NULL;
    pipe->taken += header->size;
    return header;
}

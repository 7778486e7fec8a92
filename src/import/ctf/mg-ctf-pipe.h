/* Starts the child process that decodes CTF, and cuts its output into the messages of
 * mg-ctf-wire.h. */
#pragma once

#include "base/mg-error.h"
#include "base/mg-vector.h"
#include "import/ctf/mg-ctf-wire.h"

#include <gio/gio.h>

typedef struct {
    GSubprocess *child;
    int fd;
    MG_VECTOR(char) buffer;
    size_t taken;
    bool is_broken; /* the child has gone, or wrote nonsense */
} MgCtfPipe;

/* `arguments` follow the program's name, and end in NULL. */
bool mg_ctf_pipe_open(MgCtfPipe *pipe, const char *const *arguments, GError **error);
/* Ends the child. */
void mg_ctf_pipe_clear(MgCtfPipe *pipe);

/* Reads what the child has written. False if it wrote nothing before the timeout. */
bool mg_ctf_pipe_wait(MgCtfPipe *pipe, int milliseconds);
/* The next whole message, valid until the next wait; or NULL. */
const MgCtfHeader *mg_ctf_pipe_take(MgCtfPipe *pipe);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgCtfPipe, mg_ctf_pipe_clear)

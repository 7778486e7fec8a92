/* A process that Margay started, and so may end. */
#pragma once

#include "base/mg-error.h"

typedef struct {
    GPid pid;   /* 0 before it starts, and once it is reaped */
    int status; /* then as a shell gives it: 128 + the signal for one that was killed */
} MgChild;

typedef enum {
    MG_CHILD_INHERITS,    /* all three standard streams */
    MG_CHILD_USES_STDERR, /* for its output too */
    MG_CHILD_DETACHED,    /* silent, and out of reach of the terminal's Ctrl+C */
} MgChildMode;

typedef struct {
    MgChildMode mode;
    const char *const *environment; /* these two may be NULL, for ours */
    const char *folder;
    int output; /* a descriptor for its standard output, or 0 */
} MgChildOptions;

bool mg_child_start(MgChild *child, const char *const *argv, MgChildOptions options,
                    GError **error);
bool mg_child_is_running(MgChild *child);
/* Whether it ended in that time. */
bool mg_child_wait(MgChild *child, int milliseconds);
/* With SIGINT, then SIGTERM, then SIGKILL. A tracer that wraps a command ignores the first two, so
 * with `is_wrapper` they go to its children. */
void mg_child_stop(MgChild *child, bool is_wrapper);

bool mg_check_installed(const char *program, const char *package, GError **error);

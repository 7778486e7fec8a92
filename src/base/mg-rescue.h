/* How the process ends when it cannot go on. Memory that runs out and a mapped file that is cut end
 * in a message and status 1. A signal still ends it. Either way no temporary file stays. */
#pragma once

#include <glib.h>

typedef enum {
    MG_MISHAP_MEMORY,
    MG_MISHAP_CUT_FILE,
    MG_N_MISHAPS,
} MgMishap;

/* Call it once in main(), after mg_i18n_init() and before any thread starts. `program` begins the
 * messages. From then on, a write past `ulimit -f` fails like any other. */
void mg_rescue_install(const char *program);
/* Takes the signals that ask for an end again, after a time in which they were another's. */
void mg_rescue_watch_signals(void);

/* A last chance to keep the user's work. `message` is translated. When the function returns, the
 * process ends as it would have without it.
 *
 * It runs on the thread that failed, which can never go on, with some memory that was set aside.
 * That thread may hold any lock, and traces may be unreadable: touch neither them nor GTK. On a
 * worker, it may hand over to the main loop and wait. Workers that fail later are stopped for good;
 * the main thread, if it fails too, calls the function a second time. */
typedef void (*MgRescueFunc)(MgMishap mishap, const char *message, void *data);
void mg_rescue_set_hook(MgRescueFunc hook, void *data);

/* For a failure that no caller could be told of. */
G_NORETURN void mg_rescue_give_up(MgMishap mishap);

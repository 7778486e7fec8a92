#include "record/mg-child.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MS 5
#define PATIENCE_MS 3000
/* A wrapper may have much left to write once its command is gone. */
#define WRAPPER_PATIENCE_MS 20000

static void detach(void *unused)
{
    setsid();
}

bool mg_child_start(MgChild *child, const char *const *argv, MgChildOptions options, GError **error)
{
    const bool is_detached = options.mode == MG_CHILD_DETACHED;
    const int output = options.output > 0                     ? options.output
                       : options.mode == MG_CHILD_USES_STDERR ? STDERR_FILENO
                                                              : -1;
    const GSpawnFlags streams =
        is_detached ? G_SPAWN_STDERR_TO_DEV_NULL | (output < 0 ? G_SPAWN_STDOUT_TO_DEV_NULL : 0)
                    : G_SPAWN_CHILD_INHERITS_STDIN;
    g_autoptr(GError) failure = NULL;
    if (g_spawn_async_with_pipes_and_fds(options.folder, argv, options.environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | streams,
                                         is_detached ? detach : NULL, NULL, -1, output, -1, NULL,
                                         NULL, 0, &child->pid, NULL, NULL, NULL, &failure))
        return true;
    child->pid = 0;
    return mg_fail(error, MG_ERROR_INPUT, _("%s. Check the command and its permissions."),
                   failure->message);
}

bool mg_child_is_running(MgChild *child)
{
    int status = 0;
    if (child->pid != 0 && waitpid(child->pid, &status, WNOHANG) != 0) {
        child->pid = 0;
        child->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return child->pid != 0;
}

bool mg_child_wait(MgChild *child, int milliseconds)
{
    for (int waited = 0; mg_child_is_running(child) && waited < milliseconds; waited += POLL_MS)
        g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
    return child->pid == 0;
}

/* Of its own children, and of the processes that it traces. */
static bool is_wrapped_by(int64_t pid, GPid wrapper)
{
    g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/status", pid);
    g_autofree char *as_parent = g_strdup_printf("\nPPid:\t%d\n", wrapper);
    g_autofree char *as_tracer = g_strdup_printf("\nTracerPid:\t%d\n", wrapper);
    g_autofree char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) &&
           (strstr(status, as_parent) != NULL || strstr(status, as_tracer) != NULL);
}

static void signal_wrapped(GPid wrapper, int number)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes != NULL && (name = g_dir_read_name(processes)) != NULL;) {
        int64_t pid = 0;
        if (mg_text_parse_integer(mg_span(name), &pid) && is_wrapped_by(pid, wrapper))
            kill((pid_t)pid, number);
    }
}

void mg_child_stop(MgChild *child, bool is_wrapper)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals) && mg_child_is_running(child); i++) {
        if (is_wrapper)
            signal_wrapped(child->pid, signals[i]);
        else
            kill(child->pid, signals[i]);
        mg_child_wait(child, signals[i] == SIGKILL ? WRAPPER_PATIENCE_MS : PATIENCE_MS);
    }
    if (mg_child_is_running(child)) {
        kill(child->pid, SIGKILL);
        mg_child_wait(child, PATIENCE_MS);
    }
}

bool mg_check_installed(const char *program, const char *package, GError **error)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL ||
           mg_fail(error, MG_ERROR_INPUT, _("%s is not installed. Install the package %s."),
                   program, package);
}

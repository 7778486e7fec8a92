#include "record/mg-daemons.h"

#include "base/mg-i18n.h"
#include "record/mg-lttng.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

#define START_MS 20000
#define POLL_MS 10
#define N_RELAY_PORTS 3
#define N_RELAY_TRIES 5
/* Below the range from which the kernel gives out ports. */
#define FIRST_PORT 20000
#define LAST_PORT 32000

static bool has_kernel_modules(void)
{
    struct utsname system;
    uname(&system);
    g_autofree char *path = g_build_filename("/lib/modules", system.release, "modules.dep", NULL);
    g_autofree char *modules = NULL;
    return g_file_test("/sys/module/lttng_tracer", G_FILE_TEST_EXISTS) ||
           (g_file_get_contents(path, &modules, NULL, NULL) &&
            strstr(modules, "lttng-tracer.ko") != NULL);
}

bool mg_session_daemon_check(bool for_kernel, GError **error)
{
    if (!mg_lttng_check_built(error) ||
        !(mg_lttng_is_alive() || mg_check_installed("lttng-sessiond", "lttng-tools", error)))
        return false;
    if (for_kernel && !has_kernel_modules())
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("This kernel has no LTTng modules. Install the package lttng-modules-dkms."));
    return !for_kernel || geteuid() == 0 || access(MG_ROOT_DAEMON_SOCKET, W_OK) == 0 ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("Tracing the kernel is not permitted. Join the group “tracing” and start "
                     "lttng-sessiond as root, or record as root."));
}

bool mg_session_daemon_ensure(MgChild *daemon, bool for_kernel, GError **error)
{
    if (mg_lttng_is_alive())
        return true;
    const char *const argv[] = {"lttng-sessiond", for_kernel ? NULL : "--no-kernel", NULL};
    if (!mg_child_start(daemon, argv, (MgChildOptions){MG_CHILD_DETACHED, .folder = "/"}, error))
        return false;
    for (int waited = 0; waited < START_MS && !mg_lttng_is_alive(); waited += POLL_MS) {
        if (mg_child_wait(daemon, POLL_MS))
            break;
    }
    return mg_lttng_is_alive() ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("lttng-sessiond did not start. Run it by hand to see why; it needs a home "
                     "folder, or LTTNG_HOME, with a short path that you may write to."));
}

void mg_session_daemon_release(MgChild *daemon)
{
    if (mg_child_is_running(daemon) && !mg_lttng_has_sessions())
        mg_child_stop(daemon, false);
}

static bool is_free(uint16_t port)
{
    const struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool is_bound =
        fd >= 0 && bind(fd, (const struct sockaddr *)&address, sizeof address) == 0;
    if (fd >= 0)
        close(fd);
    return is_bound;
}

static int count_free(uint16_t first)
{
    int count = 0;
    for (int step = 0; step < N_RELAY_PORTS; step++)
        count += is_free(first + step);
    return count;
}

/* From the kernel's table, since trying to bind could take the port from under the relay. */
static bool is_listening(uint16_t first)
{
    g_autofree char *table = NULL;
    bool is_found = g_file_get_contents("/proc/net/tcp", &table, NULL, NULL);
    for (int step = 0; step < N_RELAY_PORTS && is_found; step++) {
        g_autofree char *entry = g_strdup_printf(":%04X 00000000:0000 0A", first + step);
        is_found = strstr(table, entry) != NULL;
    }
    return is_found;
}

static bool try_relay(MgChild *daemon, const char *folder, uint16_t port)
{
    g_autofree char *control = g_strdup_printf("--control-port=tcp://127.0.0.1:%d", port);
    g_autofree char *data =
        g_strdup_printf("--data-port=tcp://127.0.0.1:%d", port + MG_RELAY_DATA_STEP);
    g_autofree char *live =
        g_strdup_printf("--live-port=tcp://127.0.0.1:%d", port + MG_RELAY_LIVE_STEP);
    const char *const argv[] = {"lttng-relayd", control, data, live, "--output", folder, NULL};
    if (count_free(port) < N_RELAY_PORTS ||
        !mg_child_start(daemon, argv, (MgChildOptions){MG_CHILD_DETACHED}, NULL))
        return false;
    for (int waited = 0; waited < START_MS && !mg_child_wait(daemon, POLL_MS); waited += POLL_MS) {
        if (is_listening(port))
            return true;
    }
    mg_child_stop(daemon, false);
    return false;
}

bool mg_relay_daemon_start(MgChild *daemon, const char *folder, uint16_t *port, GError **error)
{
    if (!mg_check_installed("lttng-relayd", "lttng-tools", error))
        return false;
    for (int i = 0; i < N_RELAY_TRIES; i++) {
        *port = (uint16_t)g_random_int_range(FIRST_PORT, LAST_PORT);
        if (try_relay(daemon, folder, *port))
            return true;
    }
    return mg_fail(error, MG_ERROR_INPUT,
                   _("lttng-relayd did not start. Run it by hand to see why."));
}

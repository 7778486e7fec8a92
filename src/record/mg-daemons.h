/* LTTng's daemons: the one that keeps sessions, and the relay that serves a live one. */
#pragma once

#include "record/mg-child.h"

#include <stdint.h>

/* Whether one runs or could be started, and for the kernel, whether it could trace that. */
bool mg_session_daemon_check(bool for_kernel, GError **error);
/* Starts one unless one runs. It loads the kernel's modules only `for_kernel`. */
bool mg_session_daemon_ensure(MgChild *daemon, bool for_kernel, GError **error);
/* Stops it if it is ours, unless others have made sessions in it meanwhile. */
void mg_session_daemon_release(MgChild *daemon);

/* The relay writes under `folder`. Sets `port` to the first of its three ports. */
bool mg_relay_daemon_start(MgChild *daemon, const char *folder, uint16_t *port, GError **error);

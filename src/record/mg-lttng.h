/* All that Margay asks of liblttng-ctl. In a build without it, whatever can fail says so. */
#pragma once

#include "base/mg-time.h"
#include "record/mg-event-rules.h"

#define MG_ROOT_DAEMON_SOCKET "/var/run/lttng/client-lttng-sessiond"

/* A relay listens on loopback, at three ports in a row: for control, for data and for viewers. */
#define MG_RELAY_DATA_STEP 1
#define MG_RELAY_LIVE_STEP 2

bool mg_lttng_check_built(GError **error);
bool mg_lttng_is_alive(void);
bool mg_lttng_has_sessions(void);

typedef struct {
    const char *name;
    bool is_kernel;
    bool takes_stacks;
    const char *folder; /* for one that is not live */
    MgTime live_timer;  /* or 0 */
    uint16_t relay_port;
} MgSessionPlan;

/* With one channel, of this name, and the contexts that Margay reads. */
#define MG_CHANNEL "margay"
bool mg_lttng_create(const MgSessionPlan *plan, GError **error);
bool mg_lttng_start(const char *session, GError **error);
/* Waits until all that it recorded is written. */
void mg_lttng_destroy(const char *session);

typedef struct {
    MgTime live_timer;     /* 0 unless it is live */
    char destination[256]; /* such as tcp4://127.0.0.1:5342/ */
} MgSessionFacts;

bool mg_lttng_describe(const char *session, MgSessionFacts *facts, GError **error);

bool mg_lttng_list_rules(const char *session, MgEventRules *rules, GError **error);
bool mg_lttng_enable(const char *session, const MgEventRule *rule, GError **error);
/* Disables every rule of that name in its channel. */
bool mg_lttng_disable(const char *session, const MgEventRule *rule, GError **error);

/* The running processes that have a tracepoint of this name, as GPid. */
GArray *mg_lttng_list_processes(const char *tracepoint, GError **error);

/* The plug-in, for LTTNG_UST_CLOCK_PLUGIN, that makes LTTng read the stepped clock. */
#include "traced/stepped-clock.h"

#include <lttng/ust-clock.h>
#include <string.h>

void lttng_ust_clock_plugin_init(void);

static SteppedClock *now;

static uint64_t read_clock(void)
{
    return atomic_load(now);
}

static uint64_t get_frequency(void)
{
    return NS_PER_SECOND;
}

static const char *get_name(void)
{
    return "stepped";
}

static int get_uuid(char *uuid)
{
    static const char own[LTTNG_UST_UUID_STR_LEN] = "5d0c7e1a-3b64-4f0e-9a52-6c1f08d2b7e3";
    memcpy(uuid, own, sizeof own);
    return 0;
}

void lttng_ust_clock_plugin_init(void)
{
    now = stepped_clock_open();
    if (now == NULL || lttng_ust_trace_clock_set_read64_cb(read_clock) != 0 ||
        lttng_ust_trace_clock_set_freq_cb(get_frequency) != 0 ||
        lttng_ust_trace_clock_set_name_cb(get_name) != 0 ||
        lttng_ust_trace_clock_set_description_cb(get_name) != 0 ||
        lttng_ust_trace_clock_set_uuid_cb(get_uuid) != 0 ||
        lttng_ust_enable_trace_clock_override() != 0)
        abort();
}

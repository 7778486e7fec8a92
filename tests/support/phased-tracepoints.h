/* The tracepoints of phased.c. LTTng-UST includes this file several times. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER phased
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "support/phased-tracepoints.h"

#if !defined(PHASED_TRACEPOINTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define PHASED_TRACEPOINTS_H

#include <lttng/tracepoint.h>

#define PHASED_EVENT(name)                                                                         \
    LTTNG_UST_TRACEPOINT_EVENT(phased, name, LTTNG_UST_TP_ARGS(int, tick),                         \
                               LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, tick, tick)))

PHASED_EVENT(fetch)
PHASED_EVENT(parse)
PHASED_EVENT(store)
PHASED_EVENT(warning)
PHASED_EVENT(retry)
PHASED_EVENT(detail)

#endif

#include <lttng/tracepoint-event.h>

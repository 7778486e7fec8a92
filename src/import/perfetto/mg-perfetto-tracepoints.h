/* Perfetto writes the kernel's events by number. This gives the common ones their names back. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t number;
    const char *name;
    /* In order of their numbers, from 1. A name ends in * for an address, and in @ for a function.
     */
    const char *fields;
} MgTracepoint;

/* NULL for one that Margay does not know. */
const MgTracepoint *mg_perfetto_find_tracepoint(uint32_t number);

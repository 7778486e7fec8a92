/* Probes on the functions of running programs, after iProbe (Arora and others). The compiler's
 * hooks call LTTng-UST, and a filter on the function's address decides what is recorded. That
 * filter, in the session, is all the state there is. */
#pragma once

#include "base/mg-error.h"

#include <stdint.h>

/* The most functions that may differ from the rest: a filter is tried address by address. */
#define MG_MAX_PROBES 200

typedef struct {
    char *name;
    uint64_t address;
    bool is_on;
    bool was_named;
} MgProbe;

typedef struct MgProbes MgProbes;

/* Of the running programs that have LTTng's profiler preloaded. */
MgProbes *mg_probes_open(const char *session, GError **error);
void mg_probes_free(MgProbes *probes);

/* Each is a list of patterns, or NULL. A function that is in both ends up off, unless that is by a
 * wildcard and it is on by name. */
bool mg_probes_switch(MgProbes *probes, const char *const *on, const char *const *off,
                      GError **error);
/* By name. */
const MgProbe *mg_probes_list(const MgProbes *probes, size_t *count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgProbes, mg_probes_free)

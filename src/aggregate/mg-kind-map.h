/* What a trace's kinds become in a model: some are merged into named groups, and some are hidden.
 * Kinds that count as one share a key, which is the first of them. */
#pragma once

#include "trace/mg-trace.h"

typedef struct {
    MgKindId key;
    MgStringId group; /* or MG_NONE */
    bool is_hidden;
} MgKindFate;

/* A kind that the trace does not have. Lists of them end in a NULL name. */
typedef struct {
    const char *name;
    MgColour colour;
} MgOwnKind;

typedef struct {
    const MgTrace *trace;
    const MgOwnKind *own; /* or NULL */
    uint32_t n_kinds;
    MgKindFate *fates; /* per kind of the trace, and then per own kind */
    MgStrings groups;
} MgKindMap;

/* The lists end in NULL, or are NULL. A group reads "NAME=PATTERN", and the first to match takes a
 * kind. The other patterns match a kind's own name or its group's. */
void mg_kind_map_init(MgKindMap *map, const MgTrace *trace, const MgOwnKind *own,
                      const char *const *groups, const char *const *wanted,
                      const char *const *hidden);
void mg_kind_map_clear(MgKindMap *map);

/* Its group's name, or else its own. */
const char *mg_kind_map_get_name(const MgKindMap *map, MgKindId kind);

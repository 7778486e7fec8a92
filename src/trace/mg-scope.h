/* A part of a trace: a range of time and a set of resources. Selections and zooms are scopes. */
#pragma once

#include "trace/mg-trace.h"

/* A zeroed scope is the whole trace. */
typedef struct {
    MgTime from;
    MgTime to;         /* 0: the end of the trace */
    GBytes *resources; /* a bit for each; NULL for all */
} MgScope;

/* `target` holds a scope already, perhaps zeroed. */
void mg_scope_assign(MgScope *target, const MgScope *source);
void mg_scope_clear(MgScope *scope);
bool mg_scope_equal(const MgScope *a, const MgScope *b);

static inline MgTime mg_scope_get_end(const MgScope *scope, const MgTrace *trace)
{
    return scope->to > 0 ? MIN(scope->to, trace->duration) : trace->duration;
}

static inline bool mg_scope_has(const MgScope *scope, MgResourceId resource)
{
    const uint8_t *bits =
        scope->resources != NULL ? g_bytes_get_data(scope->resources, NULL) : NULL;
    return bits == NULL || (bits[resource / 8] >> resource % 8 & 1) != 0;
}

/* A record that merely ends where the range begins, or begins where it ends, is outside it. */
static inline bool mg_scope_touches(const MgScope *scope, const MgTrace *trace, MgTime start,
                                    MgTime end)
{
    const MgTime to = mg_scope_get_end(scope, trace);
    return (end > scope->from || start >= scope->from) && (start < to || to == trace->duration);
}

/* Moves the range by `shift` and stretches it by `factor` about `pivot`, inside the trace. */
void mg_scope_move(MgScope *scope, const MgTrace *trace, MgTime shift, double factor, MgTime pivot);

/* Collects resources, to become a scope's. */
typedef struct {
    uint8_t *bits;
    size_t size;
} MgResourceSet;

MgResourceSet mg_resource_set_new(const MgTrace *trace);

static inline void mg_resource_set_add(const MgResourceSet *set, MgResourceId resource)
{
    set->bits[resource / 8] |= 1U << resource % 8;
}

/* Replaces the scope's resources. */
void mg_scope_take_resources(MgScope *scope, MgResourceSet set);
void mg_scope_add_resource(MgScope *scope, MgResourceId resource);
/* Keeps the resources that `wanted` matches, or all if it is NULL, less those that `hidden`
 * matches. A pattern matches a name or a path, and takes everything below. */
void mg_scope_filter(MgScope *scope, const MgTrace *trace, const char *const *wanted,
                     const char *const *hidden);

/* A scope that outlives its trace, because it names resources by their paths. */
typedef struct {
    MgTime from;
    MgTime to;
    GStrv paths; /* NULL for all */
} MgNamedScope;

MgNamedScope mg_scope_name(const MgScope *scope, const MgTrace *trace);
/* What the trace lacks is left out; where nothing would be left, all of it stands in. */
MgScope mg_named_scope_resolve(const MgNamedScope *named, const MgTrace *trace);
void mg_named_scope_clear(MgNamedScope *named);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgScope, mg_scope_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgNamedScope, mg_named_scope_clear)

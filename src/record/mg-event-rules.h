/* A session's event rules. */
#pragma once

#include "base/mg-error.h"
#include "base/mg-vector.h"

/* One is known by all its members but the last. One without a name stands for its channel. */
typedef struct {
    bool is_kernel;
    char *channel;
    char *name;
    char *filter;     /* or NULL */
    GStrv exclusions; /* or NULL */
    bool is_system_call;
    char *type; /* these three as a saved session spells them, or NULL in a new rule */
    char *level_type;
    char *level;
    bool is_enabled;
} MgEventRule;

typedef MG_VECTOR(MgEventRule) MgEventRules;

/* Of the kernel and of user space, from the file that `lttng save` writes. */
bool mg_event_rules_read(MgEventRules *rules, const char *path, GError **error);
void mg_event_rules_clear(MgEventRules *rules);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgEventRules, mg_event_rules_clear)

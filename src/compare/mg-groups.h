/* Two groups of executions. Immutable and reference-counted. */
#pragma once

#include "compare/mg-filter.h"

typedef enum {
    MG_GROUP_A,
    MG_GROUP_B,
    MG_N_GROUPS,
} MgGroup;

typedef struct {
    MgExecutions *executions;
    MgFilter filters[MG_N_GROUPS];
    bool *members[MG_N_GROUPS]; /* by execution */
    size_t counts[MG_N_GROUPS];
} MgGroups;

/* `texts` are filters that have been checked, or NULL. Of several runs, A takes the first and B the
 * others, unless its text names a run. Of one, a group without a text is the rest; and if neither
 * has one, B is the slowest 5 %. */
MgGroups *mg_groups_new(MgExecutions *executions, const char *const texts[MG_N_GROUPS]);
MgGroups *mg_groups_ref(MgGroups *groups);
void mg_groups_unref(MgGroups *groups);

#define MG_SLOWEST_FILTER "duration>p95"

static inline MgGroup mg_group_get_other(MgGroup group)
{
    return group == MG_GROUP_A ? MG_GROUP_B : MG_GROUP_A;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgGroups, mg_groups_unref)

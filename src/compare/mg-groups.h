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

/* `texts` are filters that have been checked, or NULL. Where the runs have sides, each group takes
 * those of its own. Else, of several runs, A takes the first and B the
 * others, unless its text names a run. Of one, a group without a text is the rest; and if neither
 * has one, B is the slowest 5 %. */
MgGroups *mg_groups_new(MgExecutions *executions, const char *const texts[MG_N_GROUPS]);
MgGroups *mg_groups_ref(MgGroups *groups);
void mg_groups_unref(MgGroups *groups);

#define MG_SLOWEST_FILTER "duration>p95"

static inline char mg_group_get_side(MgGroup group)
{
    return group == MG_GROUP_A ? MG_SIDE_A : MG_SIDE_B;
}

/* The group that a run is in unless a filter says otherwise; MG_N_GROUPS if it is left out. */
static inline MgGroup mg_executions_get_group(const MgExecutions *executions, uint32_t run)
{
    if (executions->sides == NULL)
        return run == 0 ? MG_GROUP_A : MG_GROUP_B;
    return executions->sides[run] == MG_SIDE_A   ? MG_GROUP_A
           : executions->sides[run] == MG_SIDE_B ? MG_GROUP_B
                                                 : MG_N_GROUPS;
}

static inline MgGroup mg_group_get_other(MgGroup group)
{
    return group == MG_GROUP_A ? MG_GROUP_B : MG_GROUP_A;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgGroups, mg_groups_unref)

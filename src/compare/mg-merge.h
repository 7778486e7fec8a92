/* Copies of executions: without their traces, joined with others, or under other names. */
#pragma once

#include "compare/mg-executions.h"

/* What is left of a run once it has been read: its call trees, and no trace. */
MgExecutions *mg_executions_detach(const MgExecutions *executions);
/* Each of `parts` is one detached run, or NULL for one without executions, which `names` then
 * names. At least one is not NULL. */
MgExecutions *mg_executions_join(MgExecutions *const *parts, const char *const *names,
                                 uint32_t n_parts);
/* `names` has what each name becomes, or NULL for one that stays. */
MgExecutions *mg_executions_rename(const MgExecutions *executions, const char *const *names);

/* Ways to cut a trace into executions, for a user who has not said how. */
#pragma once

#include "compare/mg-executions.h"

/* The function that holds most calls among those that are called often and call others; else
 * threads, or the whole trace. `*pattern` is what the result borrows, to be freed. */
MgDefinition mg_definition_propose(const MgTracePart *source, char **pattern);

/* The functions that hold most time, or for MG_EXECUTION_EVENTS the commonest events. */
GStrv mg_definition_dup_suggestions(const MgTracePart *source, MgExecutionSort sort, size_t limit);

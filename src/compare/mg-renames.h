/* Finds the functions that the two sides call by different names.
 *
 * Only a name that one side lacks is touched. It first loses what mg_name_dup_stem() takes off, if
 * that makes it one of the other side's. Of the rest, a function that vanishes was renamed if
 * another appears under the same callers, with the same callees and about the same cost. */
#pragma once

#include "compare/mg-executions.h"

/* Takes `executions`, which are not inverted, and gives those in which such functions have one
 * name. */
MgExecutions *mg_executions_match_names(MgExecutions *executions);

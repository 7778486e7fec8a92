#pragma once

#include "compare/mg-executions.h"

/* The same executions, with direct recursion folded into one frame, or their paths reversed so that
 * the innermost function comes first, or both. */
MgExecutions *mg_executions_reshape(const MgExecutions *executions, bool folds_recursion,
                                    bool inverts);

/* Cuts traces into executions. */
#pragma once

#include "compare/mg-executions.h"

/* Each of `sources` is a run. */
MgExecutions *mg_executions_new(const MgTracePart *sources, uint32_t n_runs,
                                const MgDefinition *definition, MgProgress *progress,
                                GError **error);

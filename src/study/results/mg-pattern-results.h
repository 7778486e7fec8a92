/* Executions clustered by their patterns of system calls. */
#pragma once

#include "requests/mg-pattern-table.h"
#include "study/mg-result.h"

typedef struct {
    MgPatternTable *table;
    const MgTrace *trace;
} MgCallPatterns;

/* Of the executions that the settings define. With no definition it takes the requests, and where
 * there are none, the executions that are proposed. */
MG_DECLARE_RESULT(patterns, MgCallPatterns)
/* Of the requests, whatever the definition. */
MG_DECLARE_RESULT(request_patterns, MgCallPatterns)

/* What the virtual tables of one query share. Private to src/query. */
#pragma once

#include "query/mg-sql-paths.h"
#include "report/mg-table.h"
#include "trace/mg-scope.h"

#include <sqlite3.h>

typedef struct {
    MgInputs inputs;
    const MgTrace *trace;
    MgScope range; /* records outside it are left out */
    MgPathBook paths;
    GError *failure; /* of an analysis that the query needs, or NULL */
} MgSqlContext;

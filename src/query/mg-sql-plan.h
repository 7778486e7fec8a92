/* Which of a query's conditions on a table of records narrow its scan. Private to src/query. */
#pragma once

#include "query/mg-sql-scan.h"

typedef enum {
    MG_SQL_RESOURCE,
    MG_SQL_TRACK,
    MG_SQL_NAME,
    MG_SQL_START,
    MG_SQL_END,
    MG_SQL_DURATION,
    MG_SQL_SELF,
    MG_SQL_DEPTH,
    MG_SQL_VALUE,
    MG_SQL_TARGET,
    MG_SQL_WEIGHT,
    MG_SQL_STACK,
    MG_SQL_FIELDS,
    MG_N_SQL_COLUMNS,
} MgSqlColumn;

typedef struct {
    const char *name;
    MgItemType type;
    bool takes_samples_only;
    MgSqlColumn columns[MG_N_SQL_COLUMNS]; /* they end with MG_SQL_FIELDS */
} MgRecordTable;

/* What SQLite calls xBestIndex. */
int mg_sql_make_plan(const MgRecordTable *table, double n_rows, sqlite3_index_info *plan);
/* From what that left in the plan, and the values of its conditions. */
MgScanBounds mg_sql_read_plan(MgSqlContext *context, int number, const char *conditions,
                              sqlite3_value **values);

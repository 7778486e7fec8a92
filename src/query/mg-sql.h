/* The virtual tables. Private to src/query. */
#pragma once

#include "query/mg-sql-context.h"

/* Each registers its tables. */
void mg_sql_add_records(sqlite3 *database, MgSqlContext *context);
void mg_sql_add_analyses(sqlite3 *database, MgSqlContext *context);

/* The columns of a table of records, and its name; NULL past the last. */
GStrv mg_sql_dup_record_columns(size_t number, const char **name);

/* What a trace holds besides records. The last has the columns of the table of variables. */
extern const MgTableType mg_sql_resources_table;
extern const MgTableType mg_sql_gaps_table;
extern const MgTableType mg_sql_cells_table;

static inline bool mg_trace_has_cells(const MgTrace *trace)
{
    return mg_trace_is_table(trace) && !mg_trace_is_profile(trace);
}

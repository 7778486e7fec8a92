/* SQL over a run. SQLite reads the trace's own columns and the analyses' tables where they lie,
 * through virtual tables; an analysis is computed when a query first names it. A query can only
 * read. docs/queries.md lists the tables. */
#pragma once

#include "report/mg-writer.h"
#include "study/mg-result.h"

typedef struct MgQuery MgQuery;

/* Borrows the study and the progress of `inputs`. */
MgQuery *mg_query_new(const MgInputs *inputs, const char *sql, GError **error);
void mg_query_free(MgQuery *query);

size_t mg_query_count_columns(const MgQuery *query);
const char *mg_query_get_column_name(const MgQuery *query, size_t column);
/* The next row, valid until the next call; NULL at the end, or with an error. Integers in a column
 * whose name ends in "_ns" are times. */
const MgValue *mg_query_read(MgQuery *query, GError **error);
/* Writes all that is left. */
bool mg_query_write(MgQuery *query, MgWriter *writer, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgQuery, mg_query_free)

#pragma once

#include "report/mg-table.h"

/* Sorts the rows that the table shows. Text rises and numbers fall, unless reversed; equal rows go
 * by their first column. Not for a sparse table. `progress` may be NULL; once it is cancelled, the
 * order is unspecified. */
void mg_table_sort(MgTable *table, size_t column, bool is_reversed, const MgProgress *progress);

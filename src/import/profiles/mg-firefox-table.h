/* The tables of the Firefox Profiler. A processed profile has an array for each column; Gecko's own
 * has a schema, and an array for each row. */
#pragma once

#include "import/trace-event/mg-json-scan.h"

/* Steps through one column. */
typedef struct {
    MgJsonCursor cursor;
    int64_t place; /* in each row, or -1 where the column is an array */
} MgFirefoxColumn;

/* A column that the table lacks is empty. */
MgFirefoxColumn mg_firefox_open_column(MgJson table, const char *name);
/* At the end it gives false, and an absent cell. */
bool mg_firefox_next_cell(MgFirefoxColumn *column, MgJson *cell);
/* The next cell as an index; SIZE_MAX if it is null, or missing. */
size_t mg_firefox_next_index(MgFirefoxColumn *column);
size_t mg_firefox_get_index(MgJson cell);

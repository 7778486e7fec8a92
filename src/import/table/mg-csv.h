/* Splits delimited text as spreadsheets write it: quoted cells may hold the delimiter, doubled
 * quotes and line breaks. A zeroed MgCsvRow is ready for use. */
#pragma once

#include "import/text/mg-text-input.h"

typedef struct {
    MG_VECTOR(MgSpan) cells; /* unquoted; spaces outside quotes are trimmed */
    MG_VECTOR(char) text;
    uint64_t line; /* where the row begins */
} MgCsvRow;

void mg_csv_row_clear(MgCsvRow *row);

/* Splits one line. False if it ends inside quotes. */
bool mg_csv_split(MgCsvRow *row, MgSpan line, char delimiter);
/* Reads the next row that holds anything. False at the end, or with `error` set. */
bool mg_csv_next_row(MgCsvRow *row, MgTextInput *input, char delimiter, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgCsvRow, mg_csv_row_clear)

/* The rows of a query, kept for the window, and where they lie in the trace. */
#pragma once

#include "report/mg-table.h"
#include "trace/mg-scope.h"
#include "trace/mg-search.h"

/* From the columns "resource", "start_ns", and "end_ns" or "duration_ns". */
typedef struct {
    MgItem item; /* the record that starts there, with the row's "name" if it has one; or none */
    MgTime start;
    MgTime end;
    MgResourceId resource; /* or MG_NONE */
    bool has_time;
} MgRowPlace;

typedef struct {
    MgTrace *trace;
    GStrv names;
    size_t n_columns;
    size_t n_rows;
    bool is_cut_short; /* in its rows, or its columns */
    MG_VECTOR(MgValue) cells;
    GStringChunk *texts;
    MG_VECTOR(MgRowPlace) places; /* by row */
    size_t n_records;             /* that those have */
} MgQueryRows;

/* The user's pick; none at first. */
MG_DECLARE_RESULT(query_rows, MgQueryRows)
extern const MgTableType mg_query_rows_table;

/* Slow. */
MgQueryRows *mg_query_rows_new(const MgInputs *inputs, const char *sql, GError **error);
void mg_query_rows_free(MgQueryRows *rows);
/* Their records, as the hits of a search. */
MgSearch *mg_query_rows_make_search(const MgQueryRows *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgQueryRows, mg_query_rows_free)

/* Walks the records that may meet a query's conditions. It may give more, since SQLite tests each
 * row again, but never fewer. Private to src/query. */
#pragma once

#include "query/mg-sql-context.h"
#include "trace/mg-index.h"

/* Every bound is inclusive. */
typedef struct {
    bool is_empty;
    MgResourceId resource; /* these two are MG_NONE for any */
    MgKindId kind;
    MgTime first_start;
    MgTime last_start;
    MgTime first_end;
    bool goes_by_name; /* the rows must come in order of their names */
} MgScanBounds;

/* Set the first three, and zero the rest. */
typedef struct {
    MgSqlContext *context;
    MgItemType type;
    bool takes_samples_only;
    MgScanBounds bounds;
    MgItem item; /* none at the end. Its lane is MG_NONE in order of names */
    const MgIndex *index;
    size_t next_lane; /* among the index's if there is a resource, or else the trace's */
    size_t end_lane;
    const MgRow *rows; /* if not NULL, the places below are in this list */
    MgRow at;
    MgRow end;
    MgRow *by_name; /* made on first use */
} MgScan;

/* False if the index cannot be made; the context says why. */
bool mg_scan_start(MgScan *scan, MgScanBounds bounds);
void mg_scan_advance(MgScan *scan);
/* With its lane. */
MgItem mg_scan_get_item(MgScan *scan);
void mg_scan_clear(MgScan *scan);

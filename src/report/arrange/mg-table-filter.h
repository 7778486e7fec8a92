/* A filter is conditions between spaces, all of which must hold. A bare word must be in one of a
 * row's texts, in any case. "NAME=VALUE", or with <, > or !=, tests the column of that key or
 * heading, or else the field. Quotes group words. */
#pragma once

#include "report/mg-table.h"

/* Keeps the rows that `filter` picks, in their order. `progress` may be NULL. */
void mg_table_filter(MgTable *table, const char *filter, const MgProgress *progress);
/* The condition that `name` is `value`. */
char *mg_table_filter_dup_condition(const char *name, const char *value);

/* A column, or else a field. */
typedef struct {
    size_t column; /* or SIZE_MAX */
    const char *field;
} MgRowProperty;

/* By key or heading, in any case. It borrows `name`. */
MgRowProperty mg_table_find_property(const MgTable *table, const char *name);
MgValue mg_table_get_property(MgTable *table, size_t row, MgRowProperty property);

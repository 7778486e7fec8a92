/* What the user asks of any table: which rows, in what groups, and in what order. */
#pragma once

#include "report/mg-table.h"

/* Zeroed, it leaves a table as it is. */
typedef struct {
    char *filter; /* as in mg-table-filter.h; these three may be NULL */
    char *group;  /* the key of a column, or the name of a field */
    char *order;  /* the key of a column */
    bool is_reversed;
} MgArrangement;

static inline bool mg_arrangement_is_plain(const MgArrangement *arrangement)
{
    return arrangement->filter == NULL && arrangement->group == NULL && arrangement->order == NULL;
}

MgArrangement mg_arrangement_copy(const MgArrangement *arrangement);
void mg_arrangement_clear(MgArrangement *arrangement);

/* A table for people, of `value` or of its groups. It is slow for many rows, and incomplete once
 * `progress`, which may be NULL, is cancelled. */
MgTable *mg_table_new_arranged(const MgTableType *type, const void *value,
                               const MgArrangement *arrangement, const MgProgress *progress);
/* For a row of a table of groups: the filter that picks its members. */
char *mg_arrangement_dup_group_filter(const MgArrangement *arrangement, const MgTable *groups,
                                      size_t row);

/* Executions and their call paths. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-execution-results.h"

#define MG_FOLDED_EXTENSION ".folded"

extern const MgTableType mg_executions_table;
extern const MgTableType mg_paths_table;
/* The window's lists: each group's executions, longest first; and the paths by their self times. */
extern const MgTableType mg_group_tables[MG_N_GROUPS];
extern const MgTableType mg_path_list_table;

/* The path's names as JSON; and for people, its last few. */
MgValue mg_table_put_path(MgTable *table, const MgExecutions *executions, MgPathId path);
MgValue mg_table_put_path_label(MgTable *table, const MgExecutions *executions, MgPathId path);

/* A line for each path: its names between semicolons, then its mean self time in each group that
 * has executions. NULL for `path` is standard output. */
bool mg_write_folded(const MgDifference *difference, const char *path, GError **error);

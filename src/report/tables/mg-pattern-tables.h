/* Patterns of system calls, the clusters that they make, and each execution rewritten with them.
 * They serve either result of mg-pattern-results.h. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-pattern-results.h"

extern const MgTableType mg_patterns_table;
extern const MgTableType mg_pattern_clusters_table;
extern const MgTableType mg_rewritten_table;

/* The window's lists. */
extern const MgTableType mg_pattern_list_table;
extern const MgTableType mg_pattern_cluster_list_table;

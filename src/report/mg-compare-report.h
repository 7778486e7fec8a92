#pragma once

#include "compare/mg-difference.h"
#include "compare/mg-run-changes.h"
#include "report/mg-writer.h"

#define MG_FOLDED_EXTENSION ".folded"

/* Every execution, or with `members` only those. */
void mg_report_executions(MgWriter *writer, const MgExecutions *executions, const bool *members);
void mg_report_difference(MgWriter *writer, const MgDifference *difference);
/* Of a difference whose A is the conservative estimate and whose B is the aggressive one. */
void mg_report_latency(MgWriter *writer, const MgDifference *bounds);
/* A line for each path: its names between semicolons, then its mean self time in each group that
 * has executions. NULL for `path` is standard output. */
bool mg_write_folded(const MgDifference *difference, const char *path, GError **error);

void mg_report_run_changes(MgWriter *writer, const MgRunChanges *changes, MgStatsTable table);

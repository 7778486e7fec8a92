/* The words for executions and their differences. Results are plain text, newly allocated unless
 * they are const. */
#pragma once

#include "compare/mg-difference.h"

/* "B: text". */
char *mg_describe_in_run(uint32_t run, const char *text);
/* "server-v2 against server-v1". */
char *mg_describe_runs(const MgExecutions *executions);
/* "each call of handle_request". */
char *mg_describe_definition(const MgExecutions *executions);
/* "950 executions in A, 50 in B". */
char *mg_describe_counts(const MgDifference *difference);
/* What a reader must know to trust the figures, as sentences; or NULL. */
char *mg_describe_caveats(const MgExecutions *executions);

/* "handle_request › lookup". With `max_frames` above 0, only the last ones follow an ellipsis. */
char *mg_describe_path(const MgExecutions *executions, MgPathId path, uint32_t max_frames);
/* A time, or a plain number where the weights are not times. */
char *mg_describe_amount(double amount, MgWeightUnit unit);
/* The same with its sign. */
char *mg_describe_signed_amount(double amount, MgWeightUnit unit);
/* "+25 %", "×3.1", "new" or "gone". */
char *mg_describe_ratio(double a, double b);
char *mg_describe_change(const MgDifference *difference, MgPathId path, MgCost cost);
const char *mg_describe_certainty(MgCertainty certainty);
const char *mg_describe_metric(MgMetric metric);
/* A value of a metric that has an axis. */
char *mg_describe_measure(const MgExecutions *executions, MgMetric metric, double value);
/* The path with its means and change, in one line. */
char *mg_describe_frame(const MgDifference *difference, MgPathId path, MgCost cost);

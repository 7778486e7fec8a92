/* What makes an execution one of a group: a range for each metric. */
#pragma once

#include "compare/mg-executions.h"

typedef enum {
    MG_METRIC_DURATION,
    MG_METRIC_SELF,
    MG_METRIC_CPU,
    MG_METRIC_START,
    MG_METRIC_ANOMALY,
    MG_METRIC_RUN,   /* from 0 */
    MG_METRIC_SCORE, /* these have no charts */
    MG_METRIC_CLUSTER,
    MG_METRIC_PATTERN,
    MG_METRIC_PHASE,
    MG_N_METRICS,
} MgMetric;

typedef enum {
    MG_FILTER_RANGES,
    MG_FILTER_REST, /* those that the other group leaves, in its runs */
    MG_FILTER_NONE,
} MgFilterSort;

typedef struct {
    MgFilterSort sort;
    int64_t least[MG_N_METRICS]; /* both inclusive */
    int64_t most[MG_N_METRICS];
    const char *sides; /* if not NULL, only the runs that are on `side` pass; borrowed */
    char side;
} MgFilter;

/* What people call a run: "A" to "Z", and after those its number from 1. */
char *mg_run_dup_label(uint32_t run);
/* The condition that only that run passes: "run=b". */
char *mg_run_dup_condition(uint32_t run);

/* Passes everything. */
MgFilter mg_filter_new(void);
/* Narrows `filter` by "all", "rest", "none" or conditions between commas, such as
 * "duration>1.5ms,start<2s" or "self>=p95"; conditions may also follow "rest". A percentile is of
 * the executions that pass so far. With NULL for `executions`, only checks the text. */
bool mg_filter_parse(MgFilter *filter, const char *text, const MgExecutions *executions,
                     GError **error);
/* Text that reads back as the same filter. */
char *mg_filter_dup_text(const MgFilter *filter, uint32_t n_runs);

static inline int64_t mg_execution_get_metric(const MgExecution *execution, MgMetric metric)
{
    const int64_t values[MG_N_METRICS] = {
        execution->duration, execution->self, execution->cpu,   execution->start,
        execution->anomaly,  execution->run,  execution->score, execution->cluster,
        execution->pattern,  execution->phase};
    return values[metric];
}

static inline bool mg_filter_limits(const MgFilter *filter, MgMetric metric)
{
    return filter->least[metric] > INT64_MIN;
}

/* A bit for each metric that is out of its range. */
static inline uint32_t mg_filter_find_misses(const MgFilter *filter, const MgExecution *execution)
{
    uint32_t misses = 0;
    for (MgMetric metric = 0; metric < MG_N_METRICS; metric++) {
        const int64_t value = mg_execution_get_metric(execution, metric);
        misses |= (uint32_t)((value < filter->least[metric]) | (value > filter->most[metric]))
                  << metric;
    }
    if (filter->sides != NULL && filter->sides[execution->run] != filter->side)
        misses |= 1U << MG_METRIC_RUN;
    return misses;
}

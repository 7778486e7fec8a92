/* How the executions are spread over each metric. Each is put in its bins once, so that counting a
 * group again, at every step of a brush, is one pass of additions. */
#pragma once

#include "compare/mg-groups.h"

#define MG_DENSITY_BINS 48

typedef struct {
    bool is_known; /* for any execution */
    bool is_log;
    uint32_t n_bins;
    double least; /* the ends of the axis */
    double most;
} MgMetricAxis;

/* Immutable and reference-counted. */
typedef struct {
    MgExecutions *executions;
    MgMetricAxis axes[MG_N_METRICS];
    uint8_t (*bins)[MG_N_METRICS]; /* by execution; MG_DENSITY_BINS where the value is unknown */
    size_t *longest_first;
} MgBinning;

typedef struct {
    /* Those in the group; and those that a brush on this metric could bring into it. */
    size_t members[MG_N_METRICS][MG_DENSITY_BINS + 1];
    size_t candidates[MG_N_METRICS][MG_DENSITY_BINS + 1];
} MgDensity;

/* The means of one run's executions in a group; NAN for a metric that none of them has. */
typedef struct {
    uint32_t run;
    double means[MG_METRIC_RUN];
} MgRunPoint;

typedef MG_VECTOR(MgRunPoint) MgRunPoints;

/* Two groups, with what is shown of them before their flame graph is ready. */
typedef struct {
    MgBinning *binning;
    MgGroups *groups;
    MgDensity densities[MG_N_GROUPS];
    size_t *longest_first[MG_N_GROUPS]; /* each group's executions */
    MgRunPoints points[MG_N_GROUPS];    /* empty with fewer than three runs */
} MgGrouping;

MgBinning *mg_binning_new(MgExecutions *executions);
MgBinning *mg_binning_ref(MgBinning *binning);
void mg_binning_unref(MgBinning *binning);

/* Both are of the same executions. */
MgGrouping *mg_grouping_new(MgBinning *binning, MgGroups *groups);
void mg_grouping_free(MgGrouping *grouping);

/* From a value to its share of the axis, in [0, 1], and back. */
double mg_metric_axis_locate(const MgMetricAxis *axis, double value);
double mg_metric_axis_get_value(const MgMetricAxis *axis, double share);
/* Gives `filter` the range between two shares of an axis, in round numbers. One that reaches an end
 * is open there. */
void mg_filter_brush(MgFilter *filter, MgMetric metric, const MgMetricAxis *axis, double from,
                     double to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgBinning, mg_binning_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgGrouping, mg_grouping_free)

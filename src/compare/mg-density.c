#include "compare/mg-density.h"

#include "base/mg-select.h"

#include <math.h>
#include <stdlib.h>

/* On a linear axis, half of the executions would lie in less than this share of it. */
#define CROWDED_SHARE 0.12
/* A brush's ends are rounded to about this share of the axis. */
#define BRUSH_STEP 0.004

double mg_metric_axis_locate(const MgMetricAxis *axis, double value)
{
    value = CLAMP(value, axis->least, axis->most);
    return axis->is_log ? log(value / axis->least) / log(axis->most / axis->least)
                        : (value - axis->least) / (axis->most - axis->least);
}

double mg_metric_axis_get_value(const MgMetricAxis *axis, double share)
{
    return axis->is_log ? axis->least * pow(axis->most / axis->least, share)
                        : axis->least + share * (axis->most - axis->least);
}

static int64_t round_value(const MgMetricAxis *axis, double share)
{
    const double value = mg_metric_axis_get_value(axis, share);
    const double step =
        pow(10, floor(log10(MAX(mg_metric_axis_get_value(axis, share + BRUSH_STEP) - value, 1))));
    return llround(MIN(round(value / step) * step, (double)MG_TIME_MAX / 2));
}

void mg_filter_brush(MgFilter *filter, MgMetric metric, const MgMetricAxis *axis, double from,
                     double to)
{
    filter->sort = MG_FILTER_RANGES;
    if (metric == MG_METRIC_RUN) {
        filter->least[metric] = (int64_t)(CLAMP(from, 0, 0.99) * axis->n_bins);
        filter->most[metric] = (int64_t)(CLAMP(to, 0, 0.99) * axis->n_bins);
        return;
    }
    filter->least[metric] = from > 0 ? round_value(axis, MIN(from, 1)) : to < 1 ? 0 : INT64_MIN;
    filter->most[metric] =
        to < 1 ? MAX(round_value(axis, MAX(to, 0)) - 1, filter->least[metric]) : INT64_MAX;
}

static MgMetricAxis choose_axis(const MgExecutions *executions, MgMetric metric)
{
    if (metric == MG_METRIC_RUN)
        return (MgMetricAxis){executions->sides == NULL && executions->n_runs > 1 &&
                                  executions->n_runs <= MG_DENSITY_BINS,
                              false, MIN(executions->n_runs, MG_DENSITY_BINS), 0,
                              executions->n_runs};
    g_autofree MgTime *values = g_new0(MgTime, executions->list.length + 1);
    size_t count = 0;
    MgTime least = INT64_MAX;
    MgTime least_positive = INT64_MAX;
    MgTime most = 0;
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgTime value = mg_execution_get_metric(&executions->list.items[i], metric);
        if (value < 0 || !mg_execution_counts(executions, &executions->list.items[i]))
            continue;
        values[count++] = value;
        least = MIN(least, value);
        least_positive = value > 0 ? MIN(least_positive, value) : least_positive;
        most = MAX(most, value);
    }
    if (count == 0 || metric > MG_METRIC_RUN)
        return (MgMetricAxis){false, false, MG_DENSITY_BINS, 0, 1};
    const bool is_log = metric < MG_METRIC_START && most / 4 > least_positive &&
                        (double)(mg_select_quantile(values, count, 50) - least) <
                            CROWDED_SHARE * (double)(most - least);
    /* A little beyond the values, so that a single one lies inside. */
    const double margin = MAX(least < most ? 0.01 * (double)(most - least) : 0.5 * (double)most,
                              1 + 1e-9 * (double)most);
    return (MgMetricAxis){true, is_log, MG_DENSITY_BINS,
                          is_log ? 0.97 * (double)least_positive : MAX((double)least - margin, 0),
                          is_log ? 1.03 * (double)most : (double)most + margin};
}

static int compare_durations(const void *first, const void *second, void *list)
{
    const MgExecution *a = (const MgExecution *)list + *(const size_t *)first;
    const MgExecution *b = (const MgExecution *)list + *(const size_t *)second;
    return a->duration != b->duration ? (a->duration > b->duration ? -1 : 1) : a < b ? -1 : 1;
}

MgBinning *mg_binning_new(MgExecutions *executions)
{
    const size_t count = executions->list.length;
    MgBinning *binning = g_atomic_rc_box_new0(MgBinning);
    binning->executions = mg_executions_ref(executions);
    binning->bins = g_malloc_n(count + 1, sizeof *binning->bins);
    for (MgMetric metric = 0; metric < MG_N_METRICS; metric++) {
        const MgMetricAxis axis = binning->axes[metric] = choose_axis(executions, metric);
        for (size_t i = 0; i < count; i++) {
            const int64_t value = mg_execution_get_metric(&executions->list.items[i], metric);
            binning->bins[i][metric] =
                value < 0 ? MG_DENSITY_BINS
                          : (uint8_t)MIN(mg_metric_axis_locate(&axis, (double)value) * axis.n_bins,
                                         axis.n_bins - 1);
        }
    }
    binning->longest_first = g_new(size_t, count + 1);
    for (size_t i = 0; i < count; i++)
        binning->longest_first[i] = i;
    qsort_r(binning->longest_first, count, sizeof(size_t), compare_durations,
            executions->list.items);
    return binning;
}

static void binning_clear(void *data)
{
    MgBinning *binning = data;
    mg_executions_unref(binning->executions);
    g_free(binning->bins);
    g_free(binning->longest_first);
}

MgBinning *mg_binning_ref(MgBinning *binning)
{
    return g_atomic_rc_box_acquire(binning);
}

void mg_binning_unref(MgBinning *binning)
{
    g_atomic_rc_box_release_full(binning, binning_clear);
}

static void count_group(MgDensity *density, const MgBinning *binning, const MgGroups *groups,
                        MgGroup group)
{
    const MgExecutions *executions = groups->executions;

    for (size_t i = 0; i < executions->list.length; i++) {
        if (!mg_execution_counts(executions, &executions->list.items[i]))
            continue;
        const uint32_t misses =
            mg_filter_find_misses(&groups->filters[group], &executions->list.items[i]);
        for (MgMetric metric = 0; metric < MG_N_METRICS; metric++) {
            density->members[metric][binning->bins[i][metric]] += groups->members[group][i];
            density->candidates[metric][binning->bins[i][metric]] +=
                (misses & ~(1U << metric)) == 0;
        }
    }
}

static void find_points(MgRunPoints *points, const MgExecutions *executions, const bool *members)
{
    const MgExecution *list = executions->list.items;
    for (size_t i = 0; i < executions->list.length;) {
        MgRunPoint point = {list[i].run};
        size_t counts[MG_METRIC_RUN] = {0};
        for (; i < executions->list.length && list[i].run == point.run; i++) {
            for (MgMetric metric = 0; metric < MG_METRIC_RUN && members[i]; metric++) {
                const int64_t value = mg_execution_get_metric(&list[i], metric);
                point.means[metric] += (double)MAX(value, 0);
                counts[metric] += value >= 0;
            }
        }
        for (MgMetric metric = 0; metric < MG_METRIC_RUN; metric++)
            point.means[metric] =
                counts[metric] > 0 ? point.means[metric] / (double)counts[metric] : NAN;
        if (counts[MG_METRIC_DURATION] > 0)
            mg_vector_push(points, point);
    }
}

MgGrouping *mg_grouping_new(MgBinning *binning, MgGroups *groups)
{
    MgGrouping *grouping = g_new0(MgGrouping, 1);
    grouping->binning = mg_binning_ref(binning);
    grouping->groups = mg_groups_ref(groups);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        count_group(&grouping->densities[group], binning, groups, group);
        if (groups->executions->n_runs > 2)
            find_points(&grouping->points[group], groups->executions, groups->members[group]);
        size_t *next = grouping->longest_first[group] = g_new(size_t, groups->counts[group] + 1);
        for (size_t i = 0; i < binning->executions->list.length; i++) {
            *next = binning->longest_first[i];
            next += groups->members[group][*next];
        }
    }
    return grouping;
}

void mg_grouping_free(MgGrouping *grouping)
{
    mg_binning_unref(grouping->binning);
    mg_groups_unref(grouping->groups);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        g_free(grouping->longest_first[group]);
        g_free(grouping->points[group].items);
    }
    g_free(grouping);
}

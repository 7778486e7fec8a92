#include "report/mg-stats-report.h"

#include "base/mg-i18n.h"

#include <math.h>

MgName mg_stat_get_name(MgMeasure measure, MgStatsTable table, MgStat stat)
{
    static const MgName names[MG_N_STATS] = {
        {"name", N_("Kind")},   {"total_ns", N_("Total")}, {"self_ns", N_("Self")},
        {"share", N_("Share")}, {"count", N_("Count")},    {"median_ns", N_("Median")},
        {"p95_ns", N_("p95")},  {"p99_ns", N_("p99")},     {"max_ns", N_("Longest")}};
    if (stat == MG_STAT_NAME)
        return table == MG_BY_KIND ? names[stat] : (MgName){"resource", N_("Resource")};
    if (measure == MG_MEASURE_STATE || stat == MG_STAT_SHARE)
        return names[stat];
    if (stat != MG_STAT_SELF)
        return (MgName){NULL};
    return measure == MG_MEASURE_EVENTS     ? names[MG_STAT_COUNT]
           : measure == MG_MEASURE_VARIABLE ? (MgName){"mean", N_("Mean")}
                                            : (MgName){"amount", N_("Amount")};
}

MgValue mg_stat_get_value(const MgStats *stats, const MgStatsRow *row, MgStat stat)
{
    switch (stat) {
    case MG_STAT_NAME:
        return MG_TEXT(row->name);
    case MG_STAT_TOTAL:
        return MG_TIME(row->total);
    case MG_STAT_SELF:
        return stats->measure == MG_MEASURE_STATE    ? MG_TIME(llround(row->self))
               : stats->measure == MG_MEASURE_EVENTS ? MG_INTEGER(row->self)
                                                     : MG_REAL(row->self);
    case MG_STAT_SHARE:
        return MG_SHARE(stats->self > 0 ? row->self / stats->self : 0);
    case MG_STAT_COUNT:
        return MG_INTEGER(row->count);
    default:
        return MG_TIME(row->lengths[stat - MG_STAT_MEDIAN]);
    }
}

bool mg_stat_parse(const char *name, MgStat *stat)
{
    static const char *const names[MG_N_STATS] = {"name",   "total", "self", "share", "count",
                                                  "median", "p95",   "p99",  "max"};
    for (*stat = 0; *stat < MG_N_STATS; ++*stat) {
        if (strcmp(name, names[*stat]) == 0)
            return true;
    }
    return false;
}

void mg_report_stats(MgWriter *writer, const MgStats *stats, MgStatsTable table, MgStat order,
                     bool is_reversed)
{
    MgName columns[MG_N_STATS];
    MgStat shown[MG_N_STATS];
    size_t n_columns = 0;
    for (MgStat stat = 0; stat < MG_N_STATS; stat++) {
        columns[n_columns] = mg_stat_get_name(stats->measure, table, stat);
        shown[n_columns] = stat;
        n_columns += columns[n_columns].label != NULL;
    }
    const size_t count = stats->tables[table].length;
    g_autofree const MgStatsRow **rows = mg_stats_dup_order(stats, table, order, is_reversed);

    mg_writer_begin_table(writer, table == MG_BY_KIND ? "kinds" : "resources", columns, n_columns);
    for (size_t i = 0; i < count; i++) {
        MgValue values[MG_N_STATS];
        for (size_t column = 0; column < n_columns; column++)
            values[column] = mg_stat_get_value(stats, rows[i], shown[column]);
        mg_writer_add_row(writer, values);
    }
    mg_writer_end_table(writer);
}

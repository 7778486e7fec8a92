#include "report/tables/mg-stats-tables.h"

MgValue mg_stat_get_value(const MgStats *stats, const MgStatsRow *row, MgStat stat)
{
    switch (stat) {
    case MG_STAT_NAME:
        return MG_TEXT(row->name);
    case MG_STAT_TOTAL:
        return mg_value_from_amount(row->total, MG_WEIGHT_TIME);
    case MG_STAT_SELF:
        return stats->measure == MG_MEASURE_STATE ? mg_value_from_amount(row->self, MG_WEIGHT_TIME)
               : stats->measure == MG_MEASURE_EVENTS ? MG_INTEGER(row->self)
               : stats->unit != MG_WEIGHT_COUNT      ? mg_value_from_amount(row->self, stats->unit)
                                                     : MG_REAL(row->self);
    case MG_STAT_SHARE:
        return MG_SHARE(stats->self > 0 ? row->self / stats->self : 0);
    case MG_STAT_COUNT:
        return MG_INTEGER(row->count);
    default:
        return MG_TIME(row->lengths[stat - MG_STAT_MEDIAN]);
    }
}

static MgStatsTable get_subject(const MgTable *table)
{
    return table->type == &mg_kind_stats_table ? MG_BY_KIND : MG_BY_RESOURCE;
}

/* Only states have more than a name, an amount and a share. */
static size_t count_rows(MgTable *table)
{
    const MgStats *stats = table->value;
    MgColumn *columns = table->columns;
    if (stats->measure != MG_MEASURE_STATE) {
        columns[MG_STAT_SELF] =
            stats->measure == MG_MEASURE_EVENTS ? columns[MG_STAT_COUNT]
            : stats->measure == MG_MEASURE_VARIABLE
                ? (MgColumn){"mean", MG_VALUE_REAL, N_("Mean")}
                : (MgColumn){"amount",
                             stats->unit != MG_WEIGHT_COUNT ? mg_weight_unit_get_type(stats->unit)
                                                            : MG_VALUE_REAL,
                             N_("Amount")};
        columns[MG_STAT_TOTAL] = (MgColumn){NULL};
        columns[MG_STAT_SHARE].label = N_("Of the sum");
        for (MgStat stat = MG_STAT_COUNT; stat < MG_N_STATS; stat++)
            columns[stat] = (MgColumn){NULL};
    }
    return stats->tables[get_subject(table)].length;
}

static bool fill_row(MgTable *table, size_t row)
{
    const MgStats *stats = table->value;
    for (MgStat stat = 0; stat < MG_N_STATS; stat++)
        table->cells[stat] =
            mg_stat_get_value(stats, &stats->tables[get_subject(table)].items[row], stat);
    return true;
}

#define SHARE                                                                                      \
    {                                                                                              \
        "share", MG_VALUE_SHARE, N_("Of all self"), 72, N_("Its share of the sum of all the rows") \
    }
#define FIGURES                                                                                    \
    {"total_ns", MG_VALUE_TIME, N_("Total"), 60}, {"self_ns", MG_VALUE_TIME, N_("Self"), 60},      \
        SHARE, {"count", MG_VALUE_INTEGER, N_("Count"), 62},                                       \
        {"median_ns", MG_VALUE_TIME, N_("Median"), 62}, {"p95_ns", MG_VALUE_TIME, N_("p95"), 58},  \
        {"p99_ns", MG_VALUE_TIME, N_("p99"), 58},                                                  \
    {                                                                                              \
        "max_ns", MG_VALUE_TIME, N_("Longest"), 66                                                 \
    }

const MgTableType mg_kind_stats_table = {
    .name = "kinds",
    .key = "kinds",
    .result = &mg_stats_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Kind")}, FIGURES},
    .prepare = count_rows,
    .fill = fill_row,
};

const MgTableType mg_resource_stats_table = {
    .name = "resources",
    .key = "resources",
    .result = &mg_stats_result,
    .columns = {{"resource", MG_VALUE_TEXT, N_("Resource")}, FIGURES},
    .prepare = count_rows,
    .fill = fill_row,
};

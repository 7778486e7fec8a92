#include "report/tables/mg-latency-tables.h"

#include "report/tables/mg-execution-tables.h"

#include <stdlib.h>

static int compare_totals(const void *first, const void *second, void *means)
{
    const MgPathMean *a = (const MgPathMean *)means + *(const MgPathId *)first;
    const MgPathMean *b = (const MgPathMean *)means + *(const MgPathId *)second;
    return a->means[MG_COST_TOTAL] != b->means[MG_COST_TOTAL]
               ? (a->means[MG_COST_TOTAL] > b->means[MG_COST_TOTAL] ? -1 : 1)
           : a < b ? -1
                   : 1;
}

static void put_latency(MgWriter *writer, const void *bounds)
{
    mg_writer_put(writer, (MgName){"note", N_("Note")},
                  MG_TEXT(_("These times are estimates, from the stacks on kernel events.")));
    mg_writer_put(writer, (MgName){"origin_ns"},
                  MG_TIME(((const MgDifference *)bounds)->executions->runs[0].trace->origin));
}

static size_t rank_paths(MgTable *table)
{
    const MgDifference *bounds = table->value;
    const size_t count = bounds->ranking.length;
    table->state = g_memdup2(bounds->ranking.items, count * sizeof(MgPathId));
    if (count > 1)
        qsort_r(table->state, count, sizeof(MgPathId), compare_totals, bounds->means[MG_GROUP_B]);
    return count;
}

static bool fill_path(MgTable *table, size_t row)
{
    const MgDifference *bounds = table->value;
    const MgPathId path = ((const MgPathId *)table->state)[row];
    const MgPathMean *least = &bounds->means[MG_GROUP_A][path];
    const MgPathMean *most = &bounds->means[MG_GROUP_B][path];
    return MG_SET_CELLS(table, mg_table_put_path(table, bounds->executions, path),
                        mg_value_from_amount(least->means[MG_COST_TOTAL], MG_WEIGHT_TIME),
                        mg_value_from_amount(most->means[MG_COST_TOTAL], MG_WEIGHT_TIME),
                        mg_value_from_amount(least->means[MG_COST_SELF], MG_WEIGHT_TIME),
                        mg_value_from_amount(most->means[MG_COST_SELF], MG_WEIGHT_TIME),
                        MG_INTEGER(most->n_calls),
                        mg_table_put_path_label(table, bounds->executions, path));
}

const MgTableType mg_latency_table = {
    .key = "paths",
    .result = &mg_latency_result,
    .columns = {{"path", MG_VALUE_JSON},
                {"conservative_ns", MG_VALUE_TIME, N_("At least")},
                {"aggressive_ns", MG_VALUE_TIME, N_("At most")},
                {"conservative_self_ns", MG_VALUE_TIME, N_("Self")},
                {"aggressive_self_ns", MG_VALUE_TIME},
                {"calls", MG_VALUE_INTEGER, N_("Calls seen")},
                {"label", MG_VALUE_TEXT, N_("Path")}},
    .prepare = rank_paths,
    .fill = fill_path,
    .put_facts = put_latency,
    .free_state = g_free,
};

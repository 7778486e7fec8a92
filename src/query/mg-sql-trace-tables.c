/* What a trace holds besides records. */
#include "query/mg-sql.h"

#include "study/results/mg-trace-results.h"
#include "trace/mg-labels.h"

static MgValue take_path(MgTable *table, MgResourceId resource)
{
    return resource != MG_NONE
               ? mg_table_take_text(table, mg_trace_dup_path(table->value, resource))
               : MG_NOTHING;
}

static size_t count_resources(MgTable *table)
{
    return ((const MgTrace *)table->value)->n_resources;
}

static bool fill_resource(MgTable *table, size_t row)
{
    const MgTrace *trace = table->value;
    const MgResource *resource = &trace->resources[row];
    return MG_SET_CELLS(table, take_path(table, (MgResourceId)row),
                        MG_TEXT(mg_strings_get(&trace->strings, resource->name)),
                        MG_TEXT(mg_trace_get_label(trace, (MgResourceId)row)),
                        MG_TEXT(mg_strings_get(&trace->strings, resource->type)),
                        take_path(table, resource->parent));
}

const MgTableType mg_sql_resources_table = {
    .result = &mg_trace_result,
    .columns = {{"resource", MG_VALUE_TEXT},
                {"name", MG_VALUE_TEXT},
                {"label", MG_VALUE_TEXT},
                {"type", MG_VALUE_TEXT},
                {"parent", MG_VALUE_TEXT}},
    .prepare = count_resources,
    .fill = fill_resource,
};

static size_t count_gaps(MgTable *table)
{
    return ((const MgTrace *)table->value)->n_gaps;
}

static bool fill_gap(MgTable *table, size_t row)
{
    const MgGap *gap = &((const MgTrace *)table->value)->gaps[row];
    return MG_SET_CELLS(table, take_path(table, gap->resource), MG_TIME(gap->start),
                        MG_TIME(gap->end), gap->count > 0 ? MG_INTEGER(gap->count) : MG_NOTHING);
}

const MgTableType mg_sql_gaps_table = {
    .result = &mg_trace_result,
    .columns = {{"resource", MG_VALUE_TEXT},
                {"start_ns", MG_VALUE_TIME},
                {"end_ns", MG_VALUE_TIME},
                {"lost", MG_VALUE_INTEGER}},
    .prepare = count_gaps,
    .fill = fill_gap,
};

static size_t count_cells(MgTable *table)
{
    return ((const MgTrace *)table->value)->table.n_cells;
}

/* A cell of a model table reads as a variable that holds for its slice. */
static bool fill_cell(MgTable *table, size_t row)
{
    const MgTrace *trace = table->value;
    const MgTableCell *cell = &trace->table.cells[row];
    return MG_SET_CELLS(table, take_path(table, cell->resource), MG_TEXT(""),
                        MG_TEXT(mg_strings_get(&trace->kinds, cell->kind)), MG_TIME(cell->slice),
                        MG_TIME(cell->slice + 1), MG_TIME(1), MG_REAL(cell->value), MG_NOTHING);
}

const MgTableType mg_sql_cells_table = {
    .result = &mg_trace_result,
    .columns = {{"resource", MG_VALUE_TEXT},
                {"track", MG_VALUE_TEXT},
                {"name", MG_VALUE_TEXT},
                {"start_ns", MG_VALUE_TIME},
                {"end_ns", MG_VALUE_TIME},
                {"duration_ns", MG_VALUE_TIME},
                {"value", MG_VALUE_REAL},
                {"fields", MG_VALUE_JSON}},
    .prepare = count_cells,
    .fill = fill_cell,
};

/* Any declared table as a virtual one. */
#include "query/mg-sql.h"

#include "report/tables/mg-cause-tables.h"
#include "report/tables/mg-change-tables.h"
#include "report/tables/mg-execution-tables.h"
#include "report/tables/mg-finding-tables.h"
#include "report/tables/mg-function-tables.h"
#include "report/tables/mg-latency-tables.h"
#include "report/tables/mg-message-tables.h"
#include "report/tables/mg-model-tables.h"
#include "report/tables/mg-pattern-tables.h"
#include "report/tables/mg-phase-tables.h"
#include "report/tables/mg-process-tables.h"
#include "report/tables/mg-record-tables.h"
#include "report/tables/mg-request-tables.h"
#include "report/tables/mg-series-tables.h"
#include "report/tables/mg-stats-tables.h"
#include "study/results/mg-trace-results.h"

typedef struct {
    const char *name;
    const MgTableType *type;
} NamedTable;

static const MgTableType catalogue_table;

static const NamedTable tables[] = {
    {"resources", &mg_sql_resources_table},
    {"gaps", &mg_sql_gaps_table},
    {"warnings", &mg_repairs_table},
    {"model", &mg_model_table},
    {"aggregates", &mg_aggregates_table},
    {"levels", &mg_levels_table},
    {"findings", &mg_findings_table},
    {"kind_stats", &mg_kind_stats_table},
    {"resource_stats", &mg_resource_stats_table},
    {"waits", &mg_waits_table},
    {"delay_costs", &mg_delay_costs_table},
    {"critical_path", &mg_run_path_table},
    {"messages", &mg_matrix_table},
    {"processes", &mg_processes_table},
    {"executions", &mg_executions_table},
    {"paths", &mg_paths_table},
    {"functions", &mg_functions_table},
    {"latency", &mg_latency_table},
    {"changes", &mg_kind_changes_table},
    {"runs", &mg_series_table},
    {"requests", &mg_requests_table},
    {"routes", &mg_request_clusters_table},
    {"odd_groups", &mg_odd_groups_table},
    {"patterns", &mg_patterns_table},
    {"pattern_clusters", &mg_pattern_clusters_table},
    {"phases", &mg_phases_table},
    {"phase_windows", &mg_phase_windows_table},
    {"tables", &catalogue_table},
};

/* Its state is each table's name, and then its columns. */
static size_t list_tables(MgTable *table)
{
    GPtrArray *texts = table->state = g_ptr_array_new_with_free_func(g_free);
    const char *name = NULL;
    for (size_t i = 0;; i++) {
        g_auto(GStrv) columns = mg_sql_dup_record_columns(i, &name);
        if (columns == NULL)
            break;
        g_ptr_array_add(texts, g_strdup(name));
        g_ptr_array_add(texts, g_strjoinv(", ", columns));
    }
    for (const NamedTable *named = tables; named < tables + G_N_ELEMENTS(tables); named++) {
        GString *keys = g_string_new(NULL);
        for (const MgColumn *column = named->type->columns; column->key != NULL; column++)
            g_string_append_printf(keys, "%s%s", keys->len > 0 ? ", " : "", column->key);
        g_ptr_array_add(texts, g_strdup(named->name));
        g_ptr_array_add(texts, g_string_free(keys, FALSE));
    }
    return texts->len / 2;
}

static bool fill_table(MgTable *table, size_t row)
{
    const GPtrArray *texts = table->state;
    return MG_SET_CELLS(table, MG_TEXT(texts->pdata[2 * row]), MG_TEXT(texts->pdata[2 * row + 1]));
}

static const MgTableType catalogue_table = {
    .result = &mg_trace_result,
    .columns = {{"name", MG_VALUE_TEXT}, {"columns", MG_VALUE_TEXT}},
    .prepare = list_tables,
    .fill = fill_table,
    .free_state = (GDestroyNotify)g_ptr_array_unref,
};

typedef struct {
    sqlite3_vtab base;
    const MgTableType *type;
    const void *value; /* NULL for a result that is none, which has no rows */
    size_t n_rows;
    size_t columns[MG_MAX_COLUMNS]; /* of the table, by their numbers in SQL */
} AnalysisSource;

typedef struct {
    sqlite3_vtab_cursor base;
    MgTable *table; /* or NULL */
    size_t row;
    const MgValue *cells; /* NULL at the end */
} AnalysisCursor;

static const char *get_affinity(MgValueType type)
{
    return type == MG_VALUE_TEXT || type == MG_VALUE_JSON    ? "TEXT"
           : type == MG_VALUE_REAL || type == MG_VALUE_SHARE ? "REAL"
                                                             : "INTEGER";
}

static int connect_analysis(sqlite3 *database, void *data, int count, const char *const *words,
                            sqlite3_vtab **made, char **message)
{
    MgSqlContext *context = data;
    AnalysisSource source = {.type = &mg_sql_cells_table};
    for (const NamedTable *named = tables; named < tables + G_N_ELEMENTS(tables); named++)
        source.type = strcmp(named->name, *words) == 0 ? named->type : source.type;
    g_clear_error(&context->failure);
    source.value = mg_inputs_need(&context->inputs, source.type->result, &context->failure);
    if (context->failure != NULL)
        return SQLITE_ERROR;
    g_autoptr(MgTable) table =
        source.value != NULL ? mg_table_new(source.type, source.value, false) : NULL;
    g_autoptr(GString) schema = g_string_new("CREATE TABLE x(");
    for (size_t i = 0, n_declared = 0; source.type->columns[i].key != NULL; i++) {
        const MgColumn *column = table != NULL ? &table->columns[i] : &source.type->columns[i];
        if (column->key == NULL)
            continue;
        g_string_append_printf(schema, "%s\"%s\" %s", n_declared > 0 ? ", " : "", column->key,
                               get_affinity(column->type));
        source.columns[n_declared++] = i;
    }
    source.n_rows = table != NULL ? table->n_rows : 0;
    const int status = sqlite3_declare_vtab(database, g_string_append_c(schema, ')')->str);
    if (status == SQLITE_OK)
        *made = g_memdup2(&source, sizeof source);
    return status;
}

static int disconnect_analysis(sqlite3_vtab *source)
{
    g_free(source);
    return SQLITE_OK;
}

static int plan_full_scan(sqlite3_vtab *source, sqlite3_index_info *plan)
{
    plan->estimatedRows = (sqlite3_int64)((AnalysisSource *)source)->n_rows + 1;
    plan->estimatedCost = (double)plan->estimatedRows;
    return SQLITE_OK;
}

static int open_table(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    const AnalysisSource *source = (AnalysisSource *)base;
    *made = &MG_BOX(AnalysisCursor, .table = source->value != NULL
                                                 ? mg_table_new(source->type, source->value, false)
                                                 : NULL)
                 ->base;
    return SQLITE_OK;
}

static int close_table(sqlite3_vtab_cursor *base)
{
    g_clear_pointer(&((AnalysisCursor *)base)->table, mg_table_free);
    g_free(base);
    return SQLITE_OK;
}

static int read_next(sqlite3_vtab_cursor *base)
{
    AnalysisCursor *cursor = (AnalysisCursor *)base;
    cursor->cells = NULL;
    while (cursor->cells == NULL && cursor->table != NULL && cursor->row < cursor->table->n_rows)
        cursor->cells = mg_table_read(cursor->table, cursor->row++);
    return SQLITE_OK;
}

static int read_first(sqlite3_vtab_cursor *base, int number, const char *conditions, int count,
                      sqlite3_value **values)
{
    ((AnalysisCursor *)base)->row = 0;
    return read_next(base);
}

static int has_ended(sqlite3_vtab_cursor *base)
{
    return ((AnalysisCursor *)base)->cells == NULL;
}

static int give_cell(sqlite3_vtab_cursor *base, sqlite3_context *result, int number)
{
    const MgValue value =
        ((AnalysisCursor *)base)->cells[((AnalysisSource *)base->pVtab)->columns[number]];
    if (mg_value_is_text(value))
        sqlite3_result_text(result, value.text, -1, SQLITE_TRANSIENT);
    else if (value.type == MG_VALUE_REAL || value.type == MG_VALUE_SHARE || value.is_huge)
        sqlite3_result_double(result, value.real);
    else if (value.type != MG_VALUE_NONE)
        sqlite3_result_int64(result, value.integer);
    return SQLITE_OK;
}

static int give_number(sqlite3_vtab_cursor *base, sqlite3_int64 *row)
{
    *row = (sqlite3_int64)((AnalysisCursor *)base)->row;
    return SQLITE_OK;
}

void mg_sql_add_analyses(sqlite3 *database, MgSqlContext *context)
{
    static const sqlite3_module module = {.xConnect = connect_analysis,
                                          .xBestIndex = plan_full_scan,
                                          .xDisconnect = disconnect_analysis,
                                          .xOpen = open_table,
                                          .xClose = close_table,
                                          .xFilter = read_first,
                                          .xNext = read_next,
                                          .xEof = has_ended,
                                          .xColumn = give_cell,
                                          .xRowid = give_number};
    for (const NamedTable *named = tables; named < tables + G_N_ELEMENTS(tables); named++)
        sqlite3_create_module(database, named->name, &module, context);
    if (mg_trace_has_cells(context->trace))
        sqlite3_create_module(database, "variables", &module, context);
}

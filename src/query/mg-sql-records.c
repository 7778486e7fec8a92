/* The virtual tables of states, events, samples, variables and links. */
#include "query/mg-sql.h"

#include "query/mg-sql-plan.h"

#include "report/mg-fields-json.h"

static const char *const declarations[MG_N_SQL_COLUMNS] = {
    "resource TEXT",       "track TEXT",      "name TEXT",     "start_ns INTEGER", "end_ns INTEGER",
    "duration_ns INTEGER", "self_ns INTEGER", "depth INTEGER", "value REAL",       "target TEXT",
    "weight REAL",         "stack TEXT",      "fields TEXT"};

#define SHARED_COLUMNS MG_SQL_RESOURCE, MG_SQL_TRACK, MG_SQL_NAME, MG_SQL_START, MG_SQL_END

static const MgRecordTable tables[] = {
    {"states",
     MG_ITEM_STATE,
     false,
     {SHARED_COLUMNS, MG_SQL_DURATION, MG_SQL_SELF, MG_SQL_DEPTH, MG_SQL_FIELDS}},
    {"events", MG_ITEM_EVENT, false, {SHARED_COLUMNS, MG_SQL_FIELDS}},
    {"samples", MG_ITEM_EVENT, true, {SHARED_COLUMNS, MG_SQL_WEIGHT, MG_SQL_STACK, MG_SQL_FIELDS}},
    {"variables",
     MG_ITEM_VARIABLE,
     false,
     {SHARED_COLUMNS, MG_SQL_DURATION, MG_SQL_VALUE, MG_SQL_FIELDS}},
    {"links", MG_ITEM_LINK, false, {SHARED_COLUMNS, MG_SQL_DURATION, MG_SQL_TARGET, MG_SQL_FIELDS}},
};

typedef struct {
    sqlite3_vtab base;
    MgSqlContext *context;
    const MgRecordTable *table;
} RecordSource;

typedef struct {
    sqlite3_vtab_cursor base;
    MgScan scan;
    GString *buffer;
} RecordCursor;

/* `words` are the module's name, and two more. */
static int connect_source(sqlite3 *database, void *context, int count, const char *const *words,
                          sqlite3_vtab **made, char **message)
{
    const MgRecordTable *table = tables;
    while (strcmp(table->name, *words) != 0)
        table++;
    g_autoptr(GString) schema = g_string_new("CREATE TABLE x(");
    for (const MgSqlColumn *column = table->columns; *column != MG_SQL_FIELDS; column++)
        g_string_append_printf(schema, "%s, ", declarations[*column]);
    g_string_append_printf(schema, "%s)", declarations[MG_SQL_FIELDS]);
    const int status = sqlite3_declare_vtab(database, schema->str);
    if (status == SQLITE_OK)
        *made = &MG_BOX(RecordSource, .context = context, table)->base;
    return status;
}

static int disconnect_source(sqlite3_vtab *source)
{
    g_free(source);
    return SQLITE_OK;
}

static int make_plan(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    const RecordSource *source = (RecordSource *)base;
    const MgTrace *trace = source->context->trace;
    const MgItemType type = source->table->type;
    return mg_sql_make_plan(source->table,
                            (double)(type == MG_ITEM_LINK
                                         ? trace->links.n_rows
                                         : trace->records[type - MG_ITEM_STATE].n_rows),
                            plan);
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    const RecordSource *source = (RecordSource *)base;
    *made =
        &MG_BOX(RecordCursor,
                .scan = {source->context, source->table->type, source->table->takes_samples_only},
                g_string_new(NULL))
             ->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    RecordCursor *cursor = (RecordCursor *)base;
    mg_scan_clear(&cursor->scan);
    g_string_free(cursor->buffer, TRUE);
    g_free(cursor);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int number, const char *conditions, int count,
                 sqlite3_value **values)
{
    MgScan *scan = &((RecordCursor *)base)->scan;
    if (mg_progress_is_cancelled(scan->context->inputs.progress))
        return SQLITE_INTERRUPT;
    return mg_scan_start(scan, mg_sql_read_plan(scan->context, number, conditions, values))
               ? SQLITE_OK
               : SQLITE_ERROR;
}

static int advance(sqlite3_vtab_cursor *base)
{
    mg_scan_advance(&((RecordCursor *)base)->scan);
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((RecordCursor *)base)->scan.item.type == MG_ITEM_NONE;
}

static MgTime measure_self(const MgRecords *states, MgItem item)
{
    const MgRow end = states->lanes[item.lane].end_row;
    const uint16_t depth = states->depth[item.row];
    MgTime self = states->end[item.row] - states->start[item.row];
    for (MgRow row = item.row + 1; row < end && states->depth[row] > depth; row++)
        self -= states->depth[row] == depth + 1 ? states->end[row] - states->start[row] : 0;
    return self;
}

/* Leaves the result null where the record lacks what is asked for. */
static void give_fields(RecordCursor *cursor, sqlite3_context *result, MgSqlColumn column,
                        MgFieldsId fields)
{
    const MgTrace *trace = cursor->scan.context->trace;
    const MgFieldsId field =
        column == MG_SQL_FIELDS
            ? fields
            : mg_fields_find(trace, fields,
                             mg_trace_find_string(trace, column == MG_SQL_WEIGHT ? MG_WEIGHT_FIELD
                                                                                 : MG_STACK_FIELD));
    if (field == MG_NO_FIELDS)
        return;
    GString *json = g_string_truncate(cursor->buffer, 0);
    if (column == MG_SQL_FIELDS)
        mg_fields_append_json(json, trace, field);
    else if (trace->field_keys[field].type == MG_FIELD_STACK)
        mg_stack_append_json(json, trace, trace->field_values[field].stack);
    else if (trace->field_keys[field].type == MG_FIELD_REAL)
        sqlite3_result_double(result, trace->field_values[field].real);
    if (json->len > 0)
        sqlite3_result_text64(result, json->str, json->len, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void give_string(sqlite3_context *result, const MgStrings *strings, MgStringId id)
{
    const MgSpan text = mg_strings_get_span(strings, id);
    sqlite3_result_text64(result, text.data, text.length, SQLITE_STATIC, SQLITE_UTF8);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int number)
{
    RecordCursor *cursor = (RecordCursor *)base;
    MgSqlContext *context = cursor->scan.context;
    const MgTrace *trace = context->trace;
    const MgSqlColumn column = ((RecordSource *)base->pVtab)->table->columns[number];
    const MgItem item = mg_scan_get_item(&cursor->scan);
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    if (column == MG_SQL_RESOURCE || column == MG_SQL_TARGET)
        sqlite3_result_text(result,
                            mg_path_book_get(&context->paths, column == MG_SQL_TARGET
                                                                  ? trace->links.target[item.row]
                                                                  : facts.resource),
                            -1, SQLITE_STATIC);
    else if (column == MG_SQL_TRACK)
        give_string(result, &trace->strings, facts.track);
    else if (column == MG_SQL_NAME)
        give_string(result, &trace->kinds, facts.kind);
    else if (column <= MG_SQL_DURATION)
        sqlite3_result_int64(result, column == MG_SQL_START
                                         ? facts.start
                                         : facts.end - (column == MG_SQL_END ? 0 : facts.start));
    else if (column == MG_SQL_SELF)
        sqlite3_result_int64(result, measure_self(&trace->records[MG_RECORD_STATE], item));
    else if (column == MG_SQL_DEPTH)
        sqlite3_result_int(result, trace->records[MG_RECORD_STATE].depth[item.row]);
    else if (column == MG_SQL_VALUE)
        sqlite3_result_double(result, trace->records[MG_RECORD_VARIABLE].value[item.row]);
    else
        give_fields(cursor, result, column, facts.fields);
    return SQLITE_OK;
}

static int give_row(sqlite3_vtab_cursor *base, sqlite3_int64 *row)
{
    *row = (sqlite3_int64)((RecordCursor *)base)->scan.item.row;
    return SQLITE_OK;
}

void mg_sql_add_records(sqlite3 *database, MgSqlContext *context)
{
    static const sqlite3_module module = {.xConnect = connect_source,
                                          .xBestIndex = make_plan,
                                          .xDisconnect = disconnect_source,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start,
                                          .xNext = advance,
                                          .xEof = is_at_end,
                                          .xColumn = give_column,
                                          .xRowid = give_row};
    for (const MgRecordTable *table = tables; table < tables + G_N_ELEMENTS(tables); table++)
        sqlite3_create_module(database, table->name, &module, context);
}

GStrv mg_sql_dup_record_columns(size_t number, const char **name)
{
    if (number >= G_N_ELEMENTS(tables))
        return NULL;
    *name = tables[number].name;
    GStrv names = g_new0(char *, MG_N_SQL_COLUMNS + 1);
    for (size_t i = 0; i == 0 || tables[number].columns[i - 1] != MG_SQL_FIELDS; i++) {
        const char *declaration = declarations[tables[number].columns[i]];
        names[i] = g_strndup(declaration, strcspn(declaration, " "));
    }
    return names;
}

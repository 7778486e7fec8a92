#include "query/mg-query.h"

#include "base/mg-error.h"
#include "base/mg-text.h"
#include "query/mg-sql.h"
#include "study/results/mg-trace-results.h"

/* Of SQLite's machine, between two looks at whether the query is cancelled. */
#define STEPS_PER_CHECK 10000
#define MAX_VALUE_BYTES (64 << 20)

struct MgQuery {
    MgSqlContext context;
    sqlite3 *database;
    sqlite3_stmt *statement;
    bool was_refused;
    size_t n_columns;
    MgName *names;
    bool *are_times;
    MgValue *cells;
    GPtrArray *texts; /* that the cells borrow */
};

/* A statement that would write is refused once it is prepared. These others pass for reading. */
static int authorise(void *query, int action, const char *first, const char *second,
                     const char *database, const char *trigger)
{
    const bool is_refused =
        action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA ||
        action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT ||
        (action == SQLITE_FUNCTION && (g_ascii_strcasecmp(second, "load_extension") == 0 ||
                                       g_ascii_strcasecmp(second, "fts3_tokenizer") == 0));
    ((MgQuery *)query)->was_refused |= is_refused;
    return is_refused ? SQLITE_DENY : SQLITE_OK;
}

static int is_cancelled(void *progress)
{
    return mg_progress_is_cancelled(progress);
}

static bool refuse(GError **error)
{
    return mg_fail(error, MG_ERROR_USAGE,
                   _("A query is one statement that only reads, such as SELECT."));
}

static bool explain_failure(MgQuery *query, const char *sql, GError **error)
{
    if (!mg_progress_check(query->context.inputs.progress, error))
        return false;
    if (query->context.failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&query->context.failure));
        return false;
    }
    if (query->was_refused)
        return refuse(error);
    const int offset = sql != NULL ? sqlite3_error_offset(query->database) : -1;
    g_autofree char *message = mg_text_dup_utf8(mg_span(sqlite3_errmsg(query->database)));
    g_autofree char *place =
        offset >= 0 && (size_t)offset <= strlen(sql)
            ? g_strdup_printf(_(", at character %ld"), g_utf8_strlen(sql, offset) + 1)
            : g_strdup("");
    return mg_fail(error, MG_ERROR_USAGE,
                   _("The query fails%s: %s. “SELECT * FROM tables” lists what there is."), place,
                   message);
}

static bool open_database(MgQuery *query, GError **error)
{
    if (sqlite3_open_v2(":memory:", &query->database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return explain_failure(query, NULL, error);
    sqlite3 *database = query->database;
    sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    mg_sql_add_records(database, &query->context);
    mg_sql_add_analyses(database, &query->context);
    sqlite3_set_authorizer(database, authorise, query);
    sqlite3_progress_handler(database, STEPS_PER_CHECK, is_cancelled,
                             query->context.inputs.progress);
    return true;
}

static bool prepare(MgQuery *query, const char *sql, GError **error)
{
    const char *rest = NULL;
    if (sqlite3_prepare_v2(query->database, sql, -1, &query->statement, &rest) != SQLITE_OK)
        return explain_failure(query, sql, error);
    sqlite3_stmt *next = NULL;
    const bool has_more =
        sqlite3_prepare_v2(query->database, rest, -1, &next, NULL) != SQLITE_OK || next != NULL;
    sqlite3_finalize(next);
    return (!has_more && query->statement != NULL && sqlite3_stmt_readonly(query->statement) &&
            sqlite3_column_count(query->statement) > 0) ||
           refuse(error);
}

MgQuery *mg_query_new(const MgInputs *inputs, const char *sql, GError **error)
{
    g_return_val_if_fail(inputs != NULL && sql != NULL, NULL);
    const MgTrace *trace = mg_inputs_need(inputs, &mg_trace_result, error);
    if (trace == NULL)
        return NULL;
    g_autoptr(MgQuery) query = MG_BOX(MgQuery, {*inputs, trace, mg_get_range(inputs), {trace}},
                                      .texts = g_ptr_array_new_with_free_func(g_free));
    g_autofree char *text = mg_text_dup_utf8(mg_span(sql));
    if (!open_database(query, error) || !prepare(query, text, error))
        return NULL;
    query->n_columns = (size_t)sqlite3_column_count(query->statement);
    query->names = g_new(MgName, query->n_columns);
    query->are_times = g_new(bool, query->n_columns);
    query->cells = g_new(MgValue, query->n_columns);
    for (size_t i = 0; i < query->n_columns; i++) {
        const char *name = g_strdup(sqlite3_column_name(query->statement, (int)i));
        query->names[i] = (MgName){name, name};
        query->are_times[i] = g_str_has_suffix(name, "_ns");
    }
    mg_progress_begin(inputs->progress, _("Running the query"));
    return g_steal_pointer(&query);
}

void mg_query_free(MgQuery *query)
{
    g_return_if_fail(query != NULL);
    sqlite3_finalize(query->statement);
    sqlite3_close(query->database);
    mg_path_book_clear(&query->context.paths);
    g_clear_error(&query->context.failure);
    for (size_t i = 0; i < query->n_columns; i++)
        g_free((char *)query->names[i].key);
    g_free(query->names);
    g_free(query->are_times);
    g_free(query->cells);
    g_ptr_array_unref(query->texts);
    g_free(query);
}

size_t mg_query_count_columns(const MgQuery *query)
{
    g_return_val_if_fail(query != NULL, 0);
    return query->n_columns;
}

const char *mg_query_get_column_name(const MgQuery *query, size_t column)
{
    g_return_val_if_fail(query != NULL && column < query->n_columns, NULL);
    return query->names[column].key;
}

/* SQL can make any bytes. */
static MgValue read_text(const MgQuery *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query->statement, column);
    const int length = sqlite3_column_bytes(query->statement, column);
    if (text == NULL || g_utf8_validate(text, length, NULL))
        return mg_value_from_text(text);
    char *valid = g_utf8_make_valid(text, length);
    g_ptr_array_add(query->texts, valid);
    return MG_TEXT(valid);
}

const MgValue *mg_query_read(MgQuery *query, GError **error)
{
    g_return_val_if_fail(query != NULL, NULL);
    const int status = sqlite3_step(query->statement);
    if (status != SQLITE_ROW) {
        if (status != SQLITE_DONE)
            explain_failure(query, NULL, error);
        return NULL;
    }
    g_ptr_array_set_size(query->texts, 0);
    for (int i = 0; i < (int)query->n_columns; i++) {
        const int type = sqlite3_column_type(query->statement, i);
        if (type == SQLITE_INTEGER)
            query->cells[i] = (MgValue){query->are_times[i] ? MG_VALUE_TIME : MG_VALUE_INTEGER,
                                        .integer = sqlite3_column_int64(query->statement, i)};
        else if (type == SQLITE_FLOAT)
            query->cells[i] = MG_REAL(sqlite3_column_double(query->statement, i));
        else
            query->cells[i] = read_text(query, i);
    }
    return query->cells;
}

bool mg_query_write(MgQuery *query, MgWriter *writer, GError **error)
{
    g_return_val_if_fail(query != NULL && writer != NULL, false);
    g_autoptr(GError) failure = NULL;
    mg_writer_begin_rows(writer, query->names, query->n_columns);
    const MgValue *cells = mg_query_read(query, &failure);
    while (cells != NULL && mg_writer_add_row(writer, cells))
        cells = mg_query_read(query, &failure);
    mg_writer_end_table(writer);
    const bool is_whole = failure == NULL;
    if (!is_whole)
        g_propagate_error(error, g_steal_pointer(&failure));
    return is_whole;
}

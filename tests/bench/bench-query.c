/* Times two queries over a trace's states, and the first on SQLite's own table of the same rows. */
#include "query/mg-query.h"
#include "study/mg-study.h"
#include "study/results/mg-trace-results.h"

#include <sqlite3.h>
#include <stdio.h>

#define GROUPED "SELECT name, count(*), sum(duration_ns) FROM states GROUP BY name"
#define NARROW                                                                                     \
    "SELECT count(*), sum(duration_ns) FROM states WHERE resource = '/host-3/rank-27' AND end_ns " \
    "> 5e9 AND start_ns < 5.1e9"

/* In milliseconds. `sum` gets that of the last column. */
static double time_ours(const MgInputs *inputs, const char *sql, int64_t *sum)
{
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MgQuery) query = mg_query_new(inputs, sql, NULL);
    for (const MgValue *cells; (cells = mg_query_read(query, NULL)) != NULL;)
        *sum += cells[mg_query_count_columns(query) - 1].integer;
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static void copy_states(const MgInputs *inputs, sqlite3 *database)
{
    sqlite3_stmt *insert = NULL;
    sqlite3_exec(database,
                 "CREATE TABLE states(resource, name, start_ns, end_ns, duration_ns); BEGIN", NULL,
                 NULL, NULL);
    sqlite3_prepare_v2(database, "INSERT INTO states VALUES (?, ?, ?, ?, ?)", -1, &insert, NULL);
    g_autoptr(MgQuery) query = mg_query_new(
        inputs, "SELECT resource, name, start_ns, end_ns, duration_ns FROM states", NULL);
    for (const MgValue *cells; (cells = mg_query_read(query, NULL)) != NULL;) {
        for (int i = 0; i < (int)mg_query_count_columns(query); i++) {
            if (mg_value_is_text(cells[i]))
                sqlite3_bind_text(insert, i + 1, cells[i].text, -1, SQLITE_STATIC);
            else
                sqlite3_bind_int64(insert, i + 1, cells[i].integer);
        }
        sqlite3_step(insert);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    sqlite3_exec(database, "COMMIT", NULL, NULL, NULL);
}

static double time_theirs(sqlite3 *database, const char *sql, int64_t *sum)
{
    const int64_t start = g_get_monotonic_time();
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    while (sqlite3_step(statement) == SQLITE_ROW)
        *sum += sqlite3_column_int64(statement, sqlite3_column_count(statement) - 1);
    sqlite3_finalize(statement);
    return (double)(g_get_monotonic_time() - start) / 1000;
}

int main(int argc, char **argv)
{
    g_autoptr(MgStudy) study = mg_study_new();
    mg_study_add_run(study, (const char *const *)argv + 1);
    const MgInputs *inputs = MG_AT(study, 0);
    sqlite3 *database = NULL;
    if (argc != 2 || mg_inputs_need(inputs, &mg_index_result, NULL) == NULL ||
        sqlite3_open(":memory:", &database) != SQLITE_OK)
        return 1;
    copy_states(inputs, database);
    int64_t ours = 0;
    int64_t theirs = 0;
    printf("grouped %.3f\n", time_ours(inputs, GROUPED, &ours));
    printf("narrow %.3f\n", time_ours(inputs, NARROW, &ours));
    printf("own-grouped %.3f\n", time_theirs(database, GROUPED, &theirs));
    printf("own-narrow %.3f\n", time_theirs(database, NARROW, &theirs));
    sqlite3_close(database);
    return ours != theirs;
}

#include "query/mg-query-rows.h"

#include "query/mg-query.h"
#include "query/mg-sql-paths.h"
#include "report/mg-describe-items.h"
#include "study/results/mg-trace-results.h"

#define MAX_CELLS 10000000
#define MAX_TEXT_BYTES ((size_t)512 << 20)
#define TEXT_CHUNK_BYTES 65536
/* A column is about as wide as what its first rows hold. */
#define ROWS_MEASURED 50
#define CHARACTER_WIDTH 8
#define WIDEST_COLUMN 240

const MgResultType mg_query_rows_result = {"rows of the query", .reads.results = {&mg_trace_result},
                                           .free = (GDestroyNotify)mg_query_rows_free,
                                           .is_quick = true};

static MgValue get_named(const MgQueryRows *rows, const MgValue *cells, const char *name,
                         MgValueType type)
{
    for (size_t i = 0; i < rows->n_columns; i++) {
        if (cells[i].type == type && strcmp(rows->names[i], name) == 0)
            return cells[i];
    }
    return MG_NOTHING;
}

/* Of those that start together, the one that ends as the row does, or else the first. */
static MgItem find_record(const MgIndex *index, const MgRowPlace *place, MgValue name)
{
    const MgTrace *trace = index->trace;
    MgItem found = {0};
    for (size_t i = index->lane_starts[place->resource];
         i < index->lane_starts[place->resource + 1]; i++) {
        const MgIndexedLane *lane = &index->lanes[i];
        const MgRecords *records = &trace->records[lane->type];
        for (MgRow row = mg_lane_find_row(records, lane->lane, place->start);
             row < lane->lane->end_row && records->start[row] == place->start; row++) {
            if (name.type == MG_VALUE_TEXT &&
                strcmp(name.text, mg_strings_get(&trace->kinds, records->kind[row])) != 0)
                continue;
            if (records->end[row] == place->end)
                return mg_item_in_lane(lane->type, lane->number, row);
            if (found.type == MG_ITEM_NONE && place->end == place->start)
                found = mg_item_in_lane(lane->type, lane->number, row);
        }
    }
    return found;
}

static MgRowPlace locate(const MgQueryRows *rows, const MgValue *cells, const MgIndex *index,
                         MgPathBook *paths)
{
    const MgValue path = get_named(rows, cells, "resource", MG_VALUE_TEXT);
    const MgValue start = get_named(rows, cells, "start_ns", MG_VALUE_TIME);
    const MgValue end = get_named(rows, cells, "end_ns", MG_VALUE_TIME);
    const MgTime duration = rows->trace->duration;
    MgRowPlace place = {.start = CLAMP(start.integer, 0, duration),
                        .resource = path.type == MG_VALUE_TEXT ? mg_path_book_find(paths, path.text)
                                                               : MG_NONE,
                        start.type == MG_VALUE_TIME && !mg_trace_is_table(rows->trace)};
    place.end =
        end.type == MG_VALUE_TIME
            ? CLAMP(end.integer, place.start, duration)
            : place.start + CLAMP(get_named(rows, cells, "duration_ns", MG_VALUE_TIME).integer, 0,
                                  duration - place.start);
    if (place.has_time && place.resource != MG_NONE)
        place.item = find_record(index, &place, get_named(rows, cells, "name", MG_VALUE_TEXT));
    return place;
}

/* Returns the bytes of its texts. */
static size_t keep_row(MgQueryRows *rows, const MgValue *cells, MgRowPlace place)
{
    size_t n_bytes = 0;
    for (size_t i = 0; i < rows->n_columns; i++) {
        MgValue cell = cells[i];
        if (mg_value_is_text(cell)) {
            n_bytes += strlen(cell.text);
            cell.text = g_string_chunk_insert(rows->texts, cell.text);
        }
        mg_vector_push(&rows->cells, cell);
    }
    mg_vector_push(&rows->places, place);
    rows->n_records += place.item.type != MG_ITEM_NONE;
    rows->n_rows++;
    return n_bytes;
}

MgQueryRows *mg_query_rows_new(const MgInputs *inputs, const char *sql, GError **error)
{
    const MgIndex *index = mg_inputs_need(inputs, &mg_index_result, error);
    g_autoptr(MgQuery) query = index != NULL ? mg_query_new(inputs, sql, error) : NULL;
    if (query == NULL)
        return NULL;
    const size_t n_columns = MIN(mg_query_count_columns(query), MG_MAX_COLUMNS);
    g_autoptr(MgQueryRows) rows =
        MG_BOX(MgQueryRows, mg_trace_ref(index->trace), g_new0(char *, n_columns + 1), n_columns,
               .is_cut_short = n_columns < mg_query_count_columns(query),
               .texts = g_string_chunk_new(TEXT_CHUNK_BYTES));
    for (size_t i = 0; i < n_columns; i++)
        rows->names[i] = g_strdup(mg_query_get_column_name(query, i));
    g_auto(MgPathBook) paths = {index->trace};
    g_autoptr(GError) failure = NULL;
    size_t n_bytes = 0;
    for (const MgValue *cells; (cells = mg_query_read(query, &failure)) != NULL;) {
        if (rows->cells.length >= MAX_CELLS || n_bytes > MAX_TEXT_BYTES) {
            rows->is_cut_short = true;
            break;
        }
        n_bytes += keep_row(rows, cells, locate(rows, cells, index, &paths));
    }
    if (failure == NULL)
        return g_steal_pointer(&rows);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

void mg_query_rows_free(MgQueryRows *rows)
{
    g_return_if_fail(rows != NULL);
    mg_trace_unref(rows->trace);
    g_strfreev(rows->names);
    g_free(rows->cells.items);
    g_string_chunk_free(rows->texts);
    g_free(rows->places.items);
    g_free(rows);
}

MgSearch *mg_query_rows_make_search(const MgQueryRows *rows)
{
    g_return_val_if_fail(rows != NULL, NULL);
    MgSearch *search = mg_search_new_empty(rows->trace);
    for (size_t row = 0; row < rows->n_rows; row++)
        mg_search_add(search, rows->places.items[row].item);
    return search;
}

static MgValue show_cell(MgTable *table, size_t row, size_t column)
{
    const MgQueryRows *rows = table->value;
    const MgValue cell = rows->cells.items[row * rows->n_columns + column];
    const bool is_instant =
        strcmp(rows->names[column], "start_ns") == 0 || strcmp(rows->names[column], "end_ns") == 0;
    return cell.type == MG_VALUE_TIME && is_instant
               ? mg_table_show_as(table, cell, mg_item_format_time(cell.integer))
               : cell;
}

static size_t make_columns(MgTable *table)
{
    const MgQueryRows *rows = table->value;
    table->n_columns = rows->n_columns;
    for (size_t i = 0; i < rows->n_columns; i++) {
        long length = g_utf8_strlen(rows->names[i], -1) + 2;
        bool is_text = false;
        for (size_t row = 0; row < MIN(rows->n_rows, ROWS_MEASURED); row++) {
            const MgValue cell = show_cell(table, row, i);
            g_autofree char *text = mg_value_format(cell);
            length = MAX(length, g_utf8_strlen(text, -1));
            is_text |= mg_value_is_text(cell);
        }
        const int width = (int)MIN(CHARACTER_WIDTH * length, WIDEST_COLUMN);
        table->columns[i] =
            (MgColumn){rows->names[i], MG_VALUE_NONE, rows->names[i], is_text ? -width : width};
    }
    return rows->n_rows;
}

static bool fill_row(MgTable *table, size_t row)
{
    for (size_t i = 0; i < table->n_columns; i++)
        table->cells[i] = show_cell(table, row, i);
    return true;
}

static MgValue get_cell(MgTable *table, size_t row, size_t column)
{
    return ((const MgQueryRows *)table->value)->cells.items[row * table->n_columns + column];
}

const MgTableType mg_query_rows_table = {
    .key = "rows",
    .result = &mg_query_rows_result,
    .prepare = make_columns,
    .fill = fill_row,
    .get_cell = get_cell,
};

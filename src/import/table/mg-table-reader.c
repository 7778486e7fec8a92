/* The model table: rows of resource, kind, slice and value, as Margay writes them or as they come
 * back from a spreadsheet. */
#include "import/mg-reader.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/table/mg-csv.h"
#include "import/table/mg-slice-order.h"
#include "import/table/mg-spelling.h"
#include "trace/mg-path.h"

#include <math.h>

#define MAX_TITLE_LINES 50
/* Sums of many such values, times their logarithm, stay far from overflow. */
#define MAX_VALUE 1e200

static const MgRepairSort repeated_cell = {
    "repeated-cell", N_("Several rows give the same cell; their values were added.")};
static const MgRepairSort missing_value = {"missing-value",
                                           N_("A row has no value; it counts as 0.")};
static const MgRepairSort note_row = {
    "note-row", N_("A row is a note or a total, not a cell; it was skipped.")};

typedef enum {
    RESOURCE,
    KIND,
    SLICE,
    VALUE,
    N_COLUMNS,
} ColumnId;

static const char *const column_names[N_COLUMNS] = {"resource", "kind", "slice", "value"};

typedef struct {
    char delimiter;
    size_t positions[N_COLUMNS];
    size_t n_cells;
    int n_found;
} Header;

/* The first value that could be read in only one way, or in both with different results. */
typedef struct {
    uint64_t line;
    char *text;
} Witness;

typedef struct {
    MgBuilder *builder;
    MgTextInput *input;
    Header header;
    MgCsvRow row;
    GString *name;
    GString *last_path;
    MgResourceId last_resource;
    MgStrings slice_names;
    MG_VECTOR(uint64_t) slice_lines;
    MG_VECTOR(MgTableCell) cells; /* values as read with a decimal point */
    MG_VECTOR(double) comma_values;
    Witness needs_point;
    Witness needs_comma;
    Witness ambiguous;
} TableReader;

/* Tries each delimiter on `line`, and keeps the one that finds the most column names. */
static Header match_header(MgSpan line)
{
    g_auto(MgCsvRow) row = {0};
    Header best = {0};
    if (mg_span_starts_with(line, "#"))
        line = mg_span_skip(line, 1);
    for (const char *delimiter = ",;\t| "; *delimiter != '\0'; delimiter++) {
        Header header = {*delimiter, {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}, 0, 0};
        header.n_cells = mg_csv_split(&row, line, *delimiter) ? row.cells.length : 0;
        for (size_t i = 0; i < header.n_cells; i++) {
            for (int column = 0; column < N_COLUMNS; column++) {
                if (header.positions[column] == SIZE_MAX &&
                    mg_span_is_caseless(mg_span_trim(row.cells.items[i]), column_names[column])) {
                    header.positions[column] = i;
                    header.n_found++;
                }
            }
        }
        /* A title may well hold the four column names, so a header split by spaces must hold
         * nothing else. */
        if (header.n_found > best.n_found && (*delimiter != ' ' || header.n_cells == N_COLUMNS))
            best = header;
    }
    return best;
}

/* Three column names are enough, so that a misspelt fourth gets a message of its own. */
static bool recognise_table(MgHead head)
{
    const char ending = mg_span_contains(head.text, "\n") ? '\n' : '\r';
    for (int i = 0; i < MAX_TITLE_LINES && head.text.length > 0; i++) {
        if (match_header(mg_span_cut(&head.text, ending)).n_found >= N_COLUMNS - 1)
            return true;
    }
    return false;
}

static bool read_header(TableReader *reader, GError **error)
{
    Header nearest = {.positions = {SIZE_MAX}};
    uint64_t nearest_line = 1;
    MgSpan line;
    for (int i = 0; i < MAX_TITLE_LINES && mg_text_input_next_line(reader->input, &line); i++) {
        reader->header = match_header(line);
        if (reader->header.n_found == N_COLUMNS)
            return true;
        if (reader->header.n_found > nearest.n_found) {
            nearest = reader->header;
            nearest_line = mg_text_input_get_line_number(reader->input);
        }
    }
    int missing = 0;
    while (missing < VALUE && nearest.positions[missing] != SIZE_MAX)
        missing++;
    return mg_text_input_finish(reader->input, error) &&
           mg_text_input_fail(reader->input, nearest_line, error,
                              _("the header has no “%s” column. A model table needs the columns "
                                "resource, kind, slice and value."),
                              column_names[missing]);
}

static MgSpan get_cell(const TableReader *reader, ColumnId column)
{
    const size_t position = reader->header.positions[column];
    const MgSpan cell =
        position < reader->row.cells.length ? reader->row.cells.items[position] : mg_span("");
    /* Undoes the apostrophe that keeps a spreadsheet from running a name. */
    return mg_span_skip(cell, mg_span_starts_with(cell, "'") && mg_text_is_formula(cell));
}

static MgResourceId find_resource(TableReader *reader, MgSpan path)
{
    if (mg_span_is(path, reader->last_path->str))
        return reader->last_resource;
    g_string_append_len(g_string_truncate(reader->last_path, 0), path.data, (gssize)path.length);
    reader->last_resource = MG_ROOT;
    while (mg_path_next(&path, reader->name))
        reader->last_resource =
            mg_builder_ensure_resource(reader->builder, reader->last_resource,
                                       (MgSpan){reader->name->str, reader->name->len}, mg_span(""));
    return reader->last_resource;
}

static void witness(Witness *first, uint64_t line, MgSpan text)
{
    if (first->text == NULL)
        *first = (Witness){line, mg_text_dup_excerpt(text)};
}

static bool is_missing(MgSpan text)
{
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "None", "-"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (mg_span_is_caseless(text, words[i]))
            return true;
    }
    return false;
}

static bool read_value(TableReader *reader, double *with_point, double *with_comma, GError **error)
{
    const MgSpan text = get_cell(reader, VALUE);
    const uint64_t line = reader->row.line;
    *with_point = mg_parse_spelled_number(text, '.');
    *with_comma = mg_parse_spelled_number(text, ',');
    const double value = isnan(*with_point) ? *with_comma : *with_point;
    if (isnan(value) && is_missing(text)) {
        mg_builder_repair(reader->builder, &missing_value, 1, (MgPlace){NULL, line});
        *with_point = *with_comma = 0;
    } else if (!(value >= 0 && value <= MAX_VALUE)) {
        g_autofree char *excerpt = mg_text_dup_excerpt(text);
        return mg_text_input_fail(reader->input, line, error,
                                  value < 0
                                      ? _("the value %s is negative. A model holds amounts of 0 or "
                                          "more: give negative ones a kind of their own.")
                                      : _("the value “%s” is not a number from 0 to 1e200. Write "
                                          "it in digits, without a unit."),
                                  excerpt);
    } else if (isnan(*with_comma)) {
        witness(&reader->needs_point, line, text);
    } else if (isnan(*with_point)) {
        witness(&reader->needs_comma, line, text);
    } else if (*with_point != *with_comma &&
               (reader->header.delimiter == ';' || mg_span_contains(text, ","))) {
        /* Only tables with semicolons are likely to mean a thousand by 1.000. */
        witness(&reader->ambiguous, line, text);
    }
    return true;
}

static bool check_width(const TableReader *reader, GError **error)
{
    for (size_t i = reader->header.n_cells; i < reader->row.cells.length; i++) {
        if (reader->row.cells.items[i].length > 0)
            return mg_text_input_fail(reader->input, reader->row.line, error,
                                      _("the row has more cells than the header. Put quotes around "
                                        "names and numbers that hold a “%c”."),
                                      reader->header.delimiter);
    }
    return true;
}

/* A spreadsheet's total row sums every column of numbers, the slices too. */
static bool is_total_row(const TableReader *reader)
{
    const MgSpan name = get_cell(reader, RESOURCE);
    return get_cell(reader, KIND).length == 0 &&
           (mg_span_is_caseless(name, "total") || mg_span_is_caseless(name, "grand total") ||
            mg_span_is_caseless(name, "sum"));
}

static bool read_row(TableReader *reader, GError **error)
{
    const MgSpan slice = get_cell(reader, SLICE);
    const MgPlace place = {NULL, reader->row.line};
    const bool repeats_header = mg_span_is_caseless(slice, "slice") &&
                                mg_span_is_caseless(get_cell(reader, VALUE), "value");
    const bool is_short = reader->row.cells.length < reader->header.n_cells;
    if (!mg_builder_check(reader->builder, error))
        return false;
    if (repeats_header || (is_short && mg_span_starts_with(reader->row.cells.items[0], "#")))
        return true;
    if (is_short && mg_text_input_line_is_open(reader->input) &&
        get_cell(reader, VALUE).length == 0) {
        mg_builder_repair(reader->builder, &mg_repair_cut_record, 1, place);
        return true;
    }
    if (slice.length == 0 || is_total_row(reader)) {
        mg_builder_repair(reader->builder, &note_row, 1, place);
        return true;
    }
    if (get_cell(reader, RESOURCE).length == 0)
        return mg_text_input_fail(
            reader->input, place.line, error,
            _("the row names no resource. Repeat the resource on each of its rows."));

    MgTableCell cell = {.slice = mg_strings_intern(&reader->slice_names, slice)};
    if (cell.slice == MG_MAX_SLICES)
        return mg_text_input_fail(
            reader->input, place.line, error,
            _("the table has more than %d slices, which is Margay’s limit. Merge "
              "slices before you export it."),
            MG_MAX_SLICES);
    double with_comma = 0;
    if (!check_width(reader, error) || !read_value(reader, &cell.value, &with_comma, error))
        return false;
    g_autofree char *path = mg_text_dup_unspelled(get_cell(reader, RESOURCE));
    g_autofree char *kind = mg_text_dup_unspelled(get_cell(reader, KIND));
    cell.resource =
        find_resource(reader, path != NULL ? mg_span(path) : get_cell(reader, RESOURCE));
    cell.kind = mg_builder_intern_kind(reader->builder,
                                       kind != NULL ? mg_span(kind) : get_cell(reader, KIND));
    mg_vector_cover(&reader->slice_lines, cell.slice, place.line);
    mg_vector_push(&reader->cells, cell);
    mg_vector_push(&reader->comma_values, with_comma);
    return true;
}

static bool settle_decimal_mark(TableReader *reader, GError **error)
{
    const Witness *point = &reader->needs_point;
    const Witness *comma = &reader->needs_comma;
    if (point->text != NULL && comma->text != NULL)
        return mg_text_input_fail(
            reader->input, MAX(point->line, comma->line), error,
            _("the table has both “%s” and “%s”. Use one decimal mark throughout."), point->text,
            comma->text);
    if (point->text == NULL && comma->text == NULL && reader->ambiguous.text != NULL)
        return mg_text_input_fail(
            reader->input, reader->ambiguous.line, error,
            _("the mark in “%s” could be a decimal mark or group thousands. Save "
              "the table with commas between cells, a decimal point and no "
              "grouping."),
            reader->ambiguous.text);
    for (size_t i = 0; i < reader->cells.length && comma->text != NULL; i++)
        reader->cells.items[i].value = reader->comma_values.items[i];
    return true;
}

static void count_repeated_cells(TableReader *reader)
{
    g_auto(MgIntMap) series = {0};
    g_auto(MgIntMap) seen = {0};
    uint64_t repeated = 0;
    for (size_t i = 0; i < reader->cells.length; i++) {
        const MgTableCell *cell = &reader->cells.items[i];
        const uint64_t series_key = mg_pair_key(cell->resource, cell->kind);
        if (mg_int_map_get(&series, series_key) == MG_NONE)
            mg_int_map_set(&series, series_key, (uint32_t)series.length);
        /* One bit a slice, 31 to an entry, which leaves MG_NONE free. */
        const uint64_t key = mg_pair_key(mg_int_map_get(&series, series_key), cell->slice / 31);
        const uint32_t bits =
            mg_int_map_get(&seen, key) == MG_NONE ? 0 : mg_int_map_get(&seen, key);
        repeated += bits >> cell->slice % 31 & 1;
        mg_int_map_set(&seen, key, bits | 1U << cell->slice % 31);
    }
    mg_builder_repair(reader->builder, &repeated_cell, repeated, MG_NOWHERE);
}

static bool hand_over_table(TableReader *reader, GError **error)
{
    if (reader->cells.length == 0)
        return mg_text_input_fail(reader->input, mg_text_input_get_line_number(reader->input),
                                  error, _("the table has a header but no rows. Export it again."));
    MgSliceOrder order = {0};
    const bool is_ordered = mg_order_slices(&reader->slice_names, reader->slice_lines.items,
                                            reader->input, &order, error);
    g_autofree uint32_t *slices = order.slices;
    if (!is_ordered)
        return false;
    for (size_t i = 0; i < reader->cells.length; i++)
        reader->cells.items[i].slice = slices[reader->cells.items[i].slice];
    count_repeated_cells(reader);
    mg_builder_count_records(reader->builder, reader->cells.length);
    mg_builder_take_table(reader->builder,
                          (MgModelTable){order.n_slices, order.labels, reader->cells.length,
                                         g_steal_pointer(&reader->cells.items)});
    return true;
}

static void reader_clear(TableReader *reader)
{
    mg_csv_row_clear(&reader->row);
    g_string_free(reader->name, TRUE);
    g_string_free(reader->last_path, TRUE);
    mg_strings_clear(&reader->slice_names);
    g_free(reader->slice_lines.items);
    g_free(reader->cells.items);
    g_free(reader->comma_values.items);
    g_free(reader->needs_point.text);
    g_free(reader->needs_comma.text);
    g_free(reader->ambiguous.text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableReader, reader_clear)

static bool read_table(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_auto(TableReader) reader = {.builder = job->builder,
                                  .input = input,
                                  .name = g_string_new(NULL),
                                  .last_path = g_string_new(NULL)};
    if (!read_header(&reader, error))
        return false;
    GError *failure = NULL;
    while (failure == NULL &&
           mg_csv_next_row(&reader.row, input, reader.header.delimiter, &failure))
        read_row(&reader, &failure);
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return false;
    }
    return settle_decimal_mark(&reader, error) && hand_over_table(&reader, error);
}

const MgReader mg_model_table_reader = {"model-table", recognise_table, read_table,
                                        .has_no_clock = true};

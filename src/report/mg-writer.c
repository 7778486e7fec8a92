#include "report/mg-writer.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "base/mg-vector.h"

#include <math.h>

#define FLUSH_BYTES ((size_t)64 << 10)

typedef struct {
    char *text;
    bool is_right_aligned;
} TextCell;

struct MgWriter {
    MgOutput *output;
    MgWriteFormat format;
    size_t max_text_rows;
    GString *pending;
    const MgProgress *progress; /* or NULL */
    bool has_failed;
    bool has_content;

    const MgName *columns;
    size_t n_columns;
    size_t n_rows;
    bool has_free_names;
    /* Text waits here until the width of its columns is known. */
    MG_VECTOR(TextCell) cells;
};

MgWriter *mg_writer_new(MgOutput *output, MgWriteFormat format, size_t max_text_rows)
{
    MgWriter *writer = g_new(MgWriter, 1);
    *writer = (MgWriter){output, format, max_text_rows > 0 ? max_text_rows : SIZE_MAX,
                         g_string_new(format == MG_WRITE_JSON ? "{" : "")};
    return writer;
}

void mg_writer_free(MgWriter *writer)
{
    for (size_t i = 0; i < writer->cells.length; i++)
        g_free(writer->cells.items[i].text);
    g_free(writer->cells.items);
    g_string_free(writer->pending, TRUE);
    g_free(writer);
}

void mg_writer_heed(MgWriter *writer, const MgProgress *progress)
{
    writer->progress = progress;
}

static void flush(MgWriter *writer)
{
    writer->has_failed =
        !mg_output_write(writer->output, (MgSpan){writer->pending->str, writer->pending->len});
    g_string_truncate(writer->pending, 0);
}

MgValueType mg_weight_unit_get_type(MgWeightUnit unit)
{
    return unit == MG_WEIGHT_TIME    ? MG_VALUE_TIME
           : unit == MG_WEIGHT_BYTES ? MG_VALUE_BYTES
                                     : MG_VALUE_INTEGER;
}

const char *mg_weight_unit_get_name(MgWeightUnit unit)
{
    return unit == MG_WEIGHT_TIME ? "ns" : unit == MG_WEIGHT_BYTES ? "bytes" : "weight";
}

MgValue mg_value_from_amount(long double amount, MgWeightUnit unit)
{
    const MgValueType type = mg_weight_unit_get_type(unit);
    return fabsl(amount) < (long double)INT64_MAX
               ? (MgValue){type, .integer = llroundl(amount)}
               : (MgValue){type, .real = (double)amount, .is_huge = true};
}

static bool holds_real(MgValue value)
{
    return value.type == MG_VALUE_REAL || value.type == MG_VALUE_SHARE || value.is_huge;
}

long double mg_value_get_number(MgValue value)
{
    return holds_real(value) ? (long double)value.real : (long double)value.integer;
}

static void append_integer(GString *out, int64_t value)
{
    char digits[24];
    g_string_append_len(out, digits, g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, value));
}

static void append_json_text(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        if (c == '"' || c == '\\')
            g_string_append_c(out, '\\');
        if (c >= ' ' && c <= '~')
            g_string_append_c(out, (char)c);
        else if (g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202E))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
    }
    g_string_append_c(out, '"');
}

void mg_value_append_json(GString *out, MgValue value)
{
    const bool is_real = holds_real(value);
    if (value.type == MG_VALUE_NONE || (is_real && !isfinite(value.real)))
        g_string_append(out, "null");
    else if (value.is_huge)
        g_string_append_printf(out, "%.0f", value.real);
    else if (is_real)
        mg_text_append_double(out, value.real);
    else if (value.type == MG_VALUE_TEXT)
        append_json_text(out, value.text);
    else if (value.type == MG_VALUE_JSON)
        g_string_append(out, value.text);
    else if (value.type == MG_VALUE_TRUTH)
        g_string_append(out, value.integer ? "true" : "false");
    else
        append_integer(out, value.integer);
}

void mg_json_append_object(GString *out, const char *const *keys, const MgValue *values)
{
    g_string_append_c(out, '{');
    for (size_t i = 0; keys[i] != NULL; i++) {
        g_string_append(out, i > 0 ? ", \"" : "\"");
        g_string_append(out, keys[i]);
        mg_value_append_json(g_string_append(out, "\": "), values[i]);
    }
    g_string_append_c(out, '}');
}

/* From the end, so that each byte moves once. */
static void double_quotes(GString *out, size_t start)
{
    size_t count = 0;
    size_t at = out->len;
    for (size_t i = start; i < at; i++)
        count += out->str[i] == '"';
    g_string_set_size(out, at + count);
    while (count > 0) {
        const char c = out->str[--at];
        out->str[at + count] = c;
        if (c == '"')
            out->str[at + --count] = c;
    }
}

static void append_csv(GString *out, MgValue value)
{
    if (value.type == MG_VALUE_NONE)
        return;
    if (!mg_value_is_text(value)) {
        mg_value_append_json(out, value);
        return;
    }
    const MgSpan text = mg_span(value.text);
    const bool needs_quotes =
        strpbrk(value.text, ",\"\n\t;#") != NULL || mg_span_trim(text).length != text.length;
    if (needs_quotes)
        g_string_append_c(out, '"');
    if (mg_text_is_formula(text))
        g_string_append_c(out, '\'');
    const size_t start = out->len;
    if (value.type == MG_VALUE_JSON)
        mg_text_append_printable(out, value.text, "\n\t");
    else
        mg_text_append_spelled(out, value.text, "\n\t");
    double_quotes(out, start);
    if (needs_quotes)
        g_string_append_c(out, '"');
}

static char *format_bytes(long double bytes)
{
    g_autofree char *size = g_format_size((guint64)MIN(fabsl(bytes), 0x1p63L));
    return g_strconcat(bytes < 0 ? "−" : "", size, NULL);
}

char *mg_value_format(MgValue value)
{
    if (value.shown != NULL)
        return mg_text_dup_printable(value.shown);
    if (value.is_huge)
        return value.type == MG_VALUE_TIME ? g_strdup_printf(_("%.4g s"), value.real / 1e9)
                                           : g_strdup_printf("%.4g", value.real);
    switch (value.type) {
    case MG_VALUE_TEXT:
    case MG_VALUE_JSON:
        return mg_text_dup_printable(value.text);
    case MG_VALUE_BYTES:
        return format_bytes(mg_value_get_number(value));
    case MG_VALUE_INTEGER:
        return value.integer >= 0 ? mg_text_format_count((uint64_t)value.integer)
                                  : g_strdup_printf("%" G_GINT64_FORMAT, value.integer);
    case MG_VALUE_REAL:
        return g_strdup_printf("%.6g", value.real);
    case MG_VALUE_SHARE:
        return mg_text_format_percent(value.real);
    case MG_VALUE_TIME:
        return mg_time_format(value.integer);
    case MG_VALUE_TRUTH:
        return g_strdup(value.integer ? _("yes") : _("no"));
    default:
        return g_strdup("–");
    }
}

static size_t measure_width(const char *text)
{
    size_t width = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

/* Prints the waiting cells as a block of aligned columns. */
static void align_cells(MgWriter *writer, size_t n_columns)
{
    if (writer->cells.length == 0)
        return;
    g_autofree size_t *widths = g_new0(size_t, n_columns);
    g_autofree bool *is_right_aligned = g_new0(bool, n_columns);
    for (size_t i = 0; i < writer->cells.length; i++) {
        widths[i % n_columns] =
            MAX(widths[i % n_columns], measure_width(writer->cells.items[i].text));
        is_right_aligned[i % n_columns] |= writer->cells.items[i].is_right_aligned;
    }
    if (writer->has_content)
        g_string_append_c(writer->pending, '\n');
    for (size_t i = 0; i < writer->cells.length; i++) {
        g_autofree char *text = writer->cells.items[i].text;
        const size_t column = i % n_columns;
        const bool is_last = column + 1 == n_columns;
        const int padding = (int)(widths[column] - measure_width(text));
        g_string_append_printf(
            writer->pending, "%*s%s%*s%s", is_right_aligned[column] ? padding : 0, "", text,
            is_right_aligned[column] || is_last ? 0 : padding, "", is_last ? "\n" : "  ");
    }
    writer->cells.length = 0;
    writer->has_content = true;
}

static void begin_json_member(MgWriter *writer, const char *key)
{
    g_string_append_printf(writer->pending, "%s\n  \"%s\": ", writer->has_content ? "," : "", key);
    writer->has_content = true;
}

MgWriteFormat mg_writer_get_format(const MgWriter *writer)
{
    return writer->format;
}

void mg_writer_put(MgWriter *writer, MgName name, MgValue value)
{
    if (writer->format == MG_WRITE_JSON) {
        begin_json_member(writer, name.key);
        mg_value_append_json(writer->pending, value);
    } else if (writer->format == MG_WRITE_TEXT && name.label != NULL) {
        mg_vector_push(&writer->cells, (TextCell){g_strdup(_(name.label)), false});
        mg_vector_push(&writer->cells, (TextCell){mg_value_format(value), false});
    }
}

void mg_writer_begin_table(MgWriter *writer, const char *key, const MgName *columns,
                           size_t n_columns)
{
    align_cells(writer, 2);
    writer->columns = columns;
    writer->n_columns = n_columns;
    writer->n_rows = 0;
    writer->has_free_names = false;
    if (writer->format == MG_WRITE_JSON) {
        begin_json_member(writer, key);
        g_string_append_c(writer->pending, '[');
    }
    for (size_t i = 0; i < n_columns && writer->format == MG_WRITE_CSV; i++) {
        append_csv(writer->pending, MG_TEXT(columns[i].key));
        g_string_append_c(writer->pending, i + 1 < n_columns ? ',' : '\n');
    }
}

void mg_writer_begin_rows(MgWriter *writer, const MgName *columns, size_t n_columns)
{
    g_autoptr(GString) names = g_string_new("[");
    for (size_t i = 0; i < n_columns; i++)
        append_json_text(g_string_append(names, i > 0 ? ", " : ""), columns[i].key);
    mg_writer_put(writer, (MgName){"columns"}, MG_JSON(g_string_append_c(names, ']')->str));
    mg_writer_begin_table(writer, "rows", columns, n_columns);
    writer->has_free_names = true;
}

static void add_text_row(MgWriter *writer, const MgValue *values)
{
    for (size_t i = 0; i < writer->n_columns && writer->n_rows == 0; i++) {
        if (writer->columns[i].label != NULL)
            mg_vector_push(&writer->cells,
                           (TextCell){writer->has_free_names
                                          ? mg_text_dup_printable(writer->columns[i].label)
                                          : g_strdup(_(writer->columns[i].label)),
                                      false});
    }
    for (size_t i = 0; i < writer->n_columns && writer->n_rows < writer->max_text_rows; i++) {
        const bool is_number =
            values[i].type >= MG_VALUE_INTEGER && values[i].type <= MG_VALUE_TIME;
        if (writer->columns[i].label != NULL)
            mg_vector_push(&writer->cells, (TextCell){mg_value_format(values[i]), is_number});
    }
}

static void add_json_row(const MgWriter *writer, const MgValue *values)
{
    GString *out = g_string_append(writer->pending, writer->n_rows > 0 ? ",\n    " : "\n    ");
    g_string_append_c(out, writer->has_free_names ? '[' : '{');
    for (size_t i = 0; i < writer->n_columns; i++) {
        g_string_append(out, i > 0 ? ", " : "");
        if (!writer->has_free_names)
            g_string_append(g_string_append(g_string_append_c(out, '"'), writer->columns[i].key),
                            "\": ");
        mg_value_append_json(out, values[i]);
    }
    g_string_append_c(out, writer->has_free_names ? ']' : '}');
}

bool mg_writer_add_row(MgWriter *writer, const MgValue *values)
{
    GString *out = writer->pending;
    if (writer->format == MG_WRITE_TEXT)
        add_text_row(writer, values);
    for (size_t i = 0; i < writer->n_columns && writer->format == MG_WRITE_CSV; i++) {
        append_csv(out, values[i]);
        g_string_append_c(out, i + 1 < writer->n_columns ? ',' : '\n');
    }
    if (writer->format == MG_WRITE_JSON)
        add_json_row(writer, values);
    writer->n_rows++;
    if (out->len >= FLUSH_BYTES)
        flush(writer);
    return !writer->has_failed && !mg_progress_is_cancelled(writer->progress);
}

void mg_writer_end_table(MgWriter *writer)
{
    if (writer->format == MG_WRITE_JSON)
        g_string_append(writer->pending, writer->n_rows > 0 ? "\n  ]" : "]");
    if (writer->format != MG_WRITE_TEXT)
        return;
    size_t n_shown = 0;
    for (size_t i = 0; i < writer->n_columns; i++)
        n_shown += writer->columns[i].label != NULL;
    align_cells(writer, MAX(n_shown, 1));
    if (writer->n_rows > writer->max_text_rows) {
        const size_t hidden = writer->n_rows - writer->max_text_rows;
        g_autofree char *count = mg_text_format_count(hidden);
        g_string_append_printf(writer->pending,
                               ngettext("… and %s more row; --all, --csv or --json shows it.\n",
                                        "… and %s more rows; --all, --csv or --json shows them.\n",
                                        hidden),
                               count);
    }
}

bool mg_writer_finish(MgWriter *writer, GError **error)
{
    align_cells(writer, 2);
    if (writer->format == MG_WRITE_JSON)
        g_string_append(writer->pending, "\n}\n");
    flush(writer);
    return mg_output_commit(writer->output, error);
}

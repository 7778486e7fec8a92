#include "import/table/mg-csv.h"

#include "base/mg-i18n.h"

#define MAX_QUOTED_LINES 100

void mg_csv_row_clear(MgCsvRow *row)
{
    g_free(row->cells.items);
    g_free(row->text.items);
    *row = (MgCsvRow){0};
}

/* Spreadsheets pad with no-break spaces too. */
static MgSpan trim_cell(MgSpan cell)
{
    for (cell = mg_span_trim(cell); mg_span_starts_with(cell, "\u00A0");)
        cell = mg_span_trim(mg_span_skip(cell, 2));
    while (cell.length >= 2 && mg_span_is(mg_span_skip(cell, cell.length - 2), "\u00A0"))
        cell = mg_span_trim((MgSpan){cell.data, cell.length - 2});
    return cell;
}

/* Copies a quoted cell's text to `out`, and returns what follows its closing quote, or NULL. */
static const char *unquote(const char *at, const char *end, char **out)
{
    for (; at < end; at++) {
        if (*at == '"' && (++at == end || *at != '"'))
            return at;
        *(*out)++ = *at;
    }
    return NULL;
}

bool mg_csv_split(MgCsvRow *row, MgSpan line, char delimiter)
{
    mg_vector_reserve(&row->text, line.length + 1);
    row->cells.length = 0;
    char *out = row->text.items;
    const char *end = line.data + line.length;
    for (const char *at = line.data;; at++) {
        while (at < end && *at == ' ' && delimiter != ' ')
            at++;
        const char *cell = out;
        const bool is_quoted = at < end && *at == '"';
        if (is_quoted)
            at = unquote(at + 1, end, &out);
        if (at == NULL)
            return false;
        while (is_quoted && at < end && *at == ' ' && delimiter != ' ')
            at++;
        while (at < end && *at != delimiter)
            *out++ = *at++;
        const MgSpan text = mg_span_between(cell, out);
        mg_vector_push(&row->cells, is_quoted ? text : trim_cell(text));
        if (at == end)
            return true;
    }
}

static bool split_across_lines(MgCsvRow *row, MgSpan line, MgTextInput *input, char delimiter,
                               GError **error)
{
    g_autoptr(GString) joined = g_string_new_len(line.data, (gssize)line.length);
    for (int count = 0; count < MAX_QUOTED_LINES && mg_text_input_next_line(input, &line);
         count++) {
        g_string_append_c(joined, '\n');
        g_string_append_len(joined, line.data, (gssize)line.length);
        if (mg_csv_split(row, (MgSpan){joined->str, joined->len}, delimiter))
            return true;
    }
    return mg_text_input_finish(input, error) &&
           mg_text_input_fail(input, row->line, error,
                              _("a quote opens here and never closes. Close it, or double it if it "
                                "is part of a name."));
}

bool mg_csv_next_row(MgCsvRow *row, MgTextInput *input, char delimiter, GError **error)
{
    MgSpan line;
    while (mg_text_input_next_line(input, &line)) {
        row->line = mg_text_input_get_line_number(input);
        if (!mg_csv_split(row, line, delimiter) &&
            !split_across_lines(row, line, input, delimiter, error))
            return false;
        for (size_t i = 0; i < row->cells.length; i++) {
            if (row->cells.items[i].length > 0 && !mg_span_is(row->cells.items[i], "\x1A"))
                return true;
        }
    }
    mg_text_input_finish(input, error);
    return false;
}
